#include "model/catalog/slurm_support.h"

#include <string.h>
#include <time.h>

// SchedMD's Upgrade Guide gives each release 18 months from the month in its name. 23.02 got 21, when releases went
// from every nine months to every six.
enum {
    SUPPORT_MONTHS = 18,
    SUPPORT_MONTHS_OF_23_02 = 21,
    VERSION_LIMIT = 30,
};

// Counted from January 2000. Below 0 for what is no version.
static int64_t month_of(Arena *arena, const char *version) {
    TextList parts = text_split(arena, version, '.');
    int64_t year;
    int64_t month;
    if (parts.count < 2 || strlen(version) > VERSION_LIMIT || version[strspn(version, "0123456789.-rcpe")] ||
        strlen(parts.items[0]) != 2 || strlen(parts.items[1]) != 2 || !text_to_int(parts.items[0], 1, 99, &year) ||
        !text_to_int(parts.items[1], 1, 12, &month))
        return -1;
    return year * 12 + month - 1;
}

const char *slurm_release_of(Arena *arena, const char *version) {
    return month_of(arena, version) < 0 ? NULL : text_slice(arena, version, strlen("26.05"));
}

Time slurm_support_end(Arena *arena, const char *version) {
    int64_t month = month_of(arena, version);
    if (month < 0)
        return 0;
    month += text_starts_with(version, "23.02") ? SUPPORT_MONTHS_OF_23_02 : SUPPORT_MONTHS;
    return (Time)timegm(&(struct tm){.tm_year = 100, .tm_mon = (int)month + 1, .tm_mday = 1}) * SECOND_MS;
}

bool slurm_is_past_support(Arena *arena, const char *version, Time now) {
    Time end = slurm_support_end(arena, version);
    return end && now >= end;
}

const char *slurm_support_note(Arena *arena, const char *version, Time now) {
    if (!slurm_is_past_support(arena, version, now))
        return NULL;
    time_t last_second = slurm_support_end(arena, version) / SECOND_MS - 1;
    struct tm date;
    char month[sizeof "September 2099"] = "";
    if (!gmtime_r(&last_second, &date) || !strftime(month, sizeof month, "%B %Y", &date))
        return NULL;
    return text_format(arena, "Slurm %s is past upstream support, which ended in %s", slurm_release_of(arena, version),
                       month);
}
