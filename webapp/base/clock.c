#include "base/clock.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "base/text.h"

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND_MS + now.tv_nsec / 1000000;
}

Time clock_now(void) {
    return read_clock(CLOCK_REALTIME);
}

int64_t clock_ticks_ms(void) {
    return read_clock(CLOCK_MONOTONIC);
}

void clock_sleep(int64_t milliseconds) {
    nanosleep(&(struct timespec){milliseconds / SECOND_MS, milliseconds % SECOND_MS * 1000000}, NULL);
}

char *clock_iso_into(char text[CLOCK_ISO_SIZE], Time time) {
    struct tm parts;
    if (time <= 0 || !gmtime_r(&(time_t){time / SECOND_MS}, &parts))
        return NULL;
    size_t length = strftime(text, CLOCK_ISO_SIZE, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(text + length, CLOCK_ISO_SIZE - length, ".%03dZ", (int)(time % SECOND_MS));
    return text;
}

char *clock_iso(Arena *arena, Time time) {
    char text[CLOCK_ISO_SIZE];
    return text_copy(arena, clock_iso_into(text, time));
}

bool clock_parse(const char *text, Time *time) {
    GTimeZone *utc = g_time_zone_new_utc();
    GDateTime *parsed = text ? g_date_time_new_from_iso8601(text, utc) : NULL;
    g_time_zone_unref(utc);
    if (!parsed)
        return false;
    *time = g_date_time_to_unix(parsed) * SECOND_MS + g_date_time_get_microsecond(parsed) / 1000;
    g_date_time_unref(parsed);
    return true;
}

char *clock_duration(Arena *arena, int64_t milliseconds) {
    static const struct {
        int64_t size;
        const char *name;
    } UNITS[] = {{DAY_MS, "d"}, {HOUR_MS, "h"}, {MINUTE_MS, "min"}, {SECOND_MS, "s"}};
    milliseconds = milliseconds < 0 ? 0 : milliseconds;
    for (size_t i = 0; i + 1 < COUNT_OF(UNITS); i++) {
        int64_t whole = milliseconds / UNITS[i].size;
        int64_t rest = milliseconds % UNITS[i].size / UNITS[i + 1].size;
        if (whole && rest)
            return text_format(arena, "%" PRId64 " %s %" PRId64 " %s", whole, UNITS[i].name, rest, UNITS[i + 1].name);
        if (whole)
            return text_format(arena, "%" PRId64 " %s", whole, UNITS[i].name);
    }
    int seconds = (int)(milliseconds / SECOND_MS);
    int tenths = (int)(milliseconds % SECOND_MS / 100);
    return seconds < 10 && tenths ? text_format(arena, "%d.%d s", seconds, tenths)
                                  : text_format(arena, "%d s", seconds);
}
