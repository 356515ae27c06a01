#include "slurm/duration.h"

#include <string.h>
#include <strings.h>

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    HOUR_MINUTES = 60,
    DAY_MINUTES = 24 * 60,
};

static bool add_part(const char *digits, int64_t unit, int64_t *seconds) {
    int64_t value;
    if (digits[strspn(digits, "0123456789")] || !text_to_int(digits, 0, INT32_MAX, &value))
        return false;
    *seconds += value * unit;
    return true;
}

bool duration_parse(Arena *arena, const char *text, int64_t *minutes) {
    static const int64_t UNITS[] = {HOUR, MINUTE, 1};
    *minutes = DURATION_UNLIMITED;
    text = text_or(text, "");
    if (strcasecmp(text, "UNLIMITED") == 0 || strcasecmp(text, "INFINITE") == 0)
        return true;
    int64_t seconds = 0;
    const char *dash = strchr(text, '-');
    if (dash && !add_part(text_slice(arena, text, (size_t)(dash - text)), DAY, &seconds))
        return false;
    TextList parts = text_split(arena, dash ? dash + 1 : text, ':');
    if (parts.count == 0 || parts.count > COUNT_OF(UNITS))
        return false;
    size_t first_unit = dash || parts.count == COUNT_OF(UNITS) ? 0 : 1;
    for (size_t i = 0; i < parts.count; i++)
        if (!add_part(parts.items[i], UNITS[first_unit + i], &seconds))
            return false;
    if (seconds > 0)
        *minutes = (seconds + MINUTE - 1) / MINUTE;
    return true;
}

bool duration_is_zero(const char *text) {
    return !text_is_empty(text) && !text[strspn(text, "0:-")];
}

const char *duration_in_words(Arena *arena, int64_t minutes) {
    if (minutes == DURATION_UNLIMITED)
        return "no limit";
    if (minutes < 2 * (int64_t)HOUR_MINUTES && minutes != HOUR_MINUTES)
        return text_count(arena, minutes, "minute");
    TextList parts = {0};
    if (minutes >= 3 * (int64_t)DAY_MINUTES) {
        text_list_add(arena, &parts, text_count(arena, minutes / DAY_MINUTES, "day"));
        minutes %= DAY_MINUTES;
    }
    if (minutes >= HOUR_MINUTES)
        text_list_add(arena, &parts, text_count(arena, minutes / HOUR_MINUTES, "hour"));
    if (minutes % HOUR_MINUTES)
        text_list_add(arena, &parts, text_count(arena, minutes % HOUR_MINUTES, "minute"));
    return text_join(arena, parts, " ");
}
