#include "slurm/release.h"

enum {
    FIRST_HALF_YEARLY = 2311,    // from here on there is a release each May and November
    FIRST_WITH_THREE_BACK = 2411 // earlier ones read two releases back
};

// "24.11" and "24.11.5" give 2411; anything else 0.
static int64_t number_of(Arena *arena, const char *release) {
    TextList parts = text_split(arena, release, '.');
    int64_t year;
    int64_t month;
    return parts.count >= 2 && text_to_int(parts.items[0], 1, 99, &year) && text_to_int(parts.items[1], 1, 12, &month)
               ? year * 100 + month
               : 0;
}

// Numbers the releases in order, since Slurm limits an upgrade by how many it skips. -1 for one that is not known.
static int64_t place_of(int64_t number) {
    static const int64_t EARLY[] = {1905, 2002, 2011, 2108, 2205, 2302};
    for (size_t i = 0; i < COUNT_OF(EARLY); i++)
        if (EARLY[i] == number)
            return (int64_t)i;
    if (number < FIRST_HALF_YEARLY || (number % 100 != 5 && number % 100 != 11))
        return -1;
    return (int64_t)COUNT_OF(EARLY) + 2 * (number / 100 - FIRST_HALF_YEARLY / 100) - (number % 100 == 5);
}

bool slurm_release_is_before(Arena *arena, const char *release, const char *other) {
    int64_t number = number_of(arena, text_or(release, ""));
    return number && number < number_of(arena, text_or(other, ""));
}

const char *slurm_upgrade_obstacle(Arena *arena, const char *from, const char *to) {
    int64_t old = number_of(arena, from);
    int64_t new = number_of(arena, to);
    if (text_equal(from, to) || (old && old == new))
        return NULL;
    if (new &&new < old)
        return text_format(
            arena, "Slurm cannot be downgraded from %s to %s: it would lose its queue and its accounting", from, to);
    if (place_of(old) < 0 || place_of(new) < 0)
        return text_format(arena, "Drover does not know whether Slurm can go from %s to %s", from, to);
    int reach = new < FIRST_WITH_THREE_BACK ? 2 : 3;
    int distance = (int)(place_of(new) - place_of(old));
    return distance <= reach ? NULL
                             : text_format(arena, "Slurm %s upgrades from at most %d releases back, and %s is %d back",
                                           to, reach, from, distance);
}
