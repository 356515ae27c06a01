// Hostlists, time limits, dates and Slurm's release numbers.
#include <inttypes.h>

#include "slurm/duration.h"
#include "slurm/hostlist.h"
#include "slurm/release.h"
#include "support/fuzz.h"

enum {
    NAMES_MOST = 64
};

static void check_hostlist(Context *ctx, const char *text) {
    TextList names;
    TextList again;
    if (!accepted(ctx, hostlist_expand(ctx, "nodes", text, NAMES_MOST, &names))) {
        CHECK(names.count == 0);
        return;
    }
    CHECK(names.count <= NAMES_MOST);
    for (size_t i = 0; i < names.count; i++)
        CHECK(*names.items[i] && strlen(names.items[i]) <= HOSTLIST_NAME_LIMIT && !strpbrk(names.items[i], "[], \n"));
    CHECK(hostlist_expand(ctx, "nodes", hostlist_compress(ctx->arena, names), NAMES_MOST, &again));
    CHECK(same_texts(names, again));
}

static void check_duration(Arena *arena, const char *text) {
    int64_t minutes;
    int64_t again;
    if (!duration_parse(arena, text, &minutes))
        return;
    CHECK((minutes > 0 || minutes == DURATION_UNLIMITED) && *duration_in_words(arena, minutes));
    if (minutes > 0 && minutes <= DURATION_MOST)
        CHECK(duration_parse(arena, text_format(arena, "%" PRId64, minutes), &again) && again == minutes);
}

// A date that is accepted is the day that it says: 31 February is not 3 March.
static void check_date(Arena *arena, const char *text) {
    static const Time YEAR_10000 = INT64_C(253402300800000);
    Time time;
    Time again;
    if (!clock_parse(text, &time) || time <= 0 || time >= YEAR_10000)
        return;
    const char *written = clock_iso(arena, time);
    CHECK(clock_parse(written, &again) && again == time);
    if (strlen(text) == strlen(written) && text[4] == '-' && text[7] == '-' && text[19] == '.' && text[23] == 'Z' &&
        text[10] == 'T' && !strchr(text, ' ') && !unicode_has_control(text) && text[17] < '6')
        CHECK(strncmp(text, written, strlen("2026-02-28")) == 0);
}

static void check_release(Arena *arena, const char *text) {
    CHECK(!slurm_upgrade_obstacle(arena, text, text));
    if (!slurm_upgrade_obstacle(arena, text, "24.11") && !slurm_upgrade_obstacle(arena, "24.11", text))
        CHECK(strstr(text, "24.") && strstr(text, "11"));
}

void fuzz(Context *ctx, Bytes input) {
    const char *text = as_typed(ctx->arena, input);
    check_hostlist(ctx, text);
    check_duration(ctx->arena, text);
    check_date(ctx->arena, text);
    check_release(ctx->arena, text);
}
