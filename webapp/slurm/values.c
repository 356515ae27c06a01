#include "slurm/values.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    AMOUNT_MOST = 100000000,
    GRES_MOST = 10000,
    INDEX_MOST = 4000001,
    LISTED_MOST = 256,
};

const char *slurm_text(const char *text) {
    static const char *const NOTHING[] = {"(null)", "N/A", "n/a", "None", "Unknown", "None assigned"};
    return text_is_empty(text) || text_index(text, NOTHING, COUNT_OF(NOTHING)) >= 0 ? NULL : text;
}

int64_t slurm_number(const char *text, int64_t most) {
    int64_t value = text && isdigit((unsigned char)*text) ? strtoll(text, NULL, 10) : 0;
    return value < most ? value : most;
}

Time slurm_time(const char *text) {
    int64_t seconds;
    return text_to_int(text, 1, UINT32_MAX, &seconds) ? seconds * SECOND_MS : 0;
}

const char *slurm_setting(Arena *arena, const char *settings, const char *key) {
    size_t size = strlen(key);
    for (const char *word = text_or(settings, ""); *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (strncmp(word, key, size) == 0 && word[size] == '=')
            return slurm_text(text_slice(arena, word + size + 1, length - size - 1));
        word += length;
    }
    return NULL;
}

static int64_t amount_of(const char *text, int64_t most) {
    static const char UNITS[] = "KMGTP";
    if (!isdigit((unsigned char)*text))
        return 0;
    char *unit;
    double amount = strtod(text, &unit);
    if (*unit && strchr(UNITS, *unit))
        amount = amount * (double)(INT64_C(1) << 10 * (strchr(UNITS, *unit) - UNITS)) / 1024;
    return amount < (double)most ? (int64_t)amount : most;
}

int64_t slurm_tres(Arena *arena, const char *tres, const char *name) {
    TextList items = text_split(arena, tres, ',');
    size_t size = strlen(name);
    // In MiB, the memory of fifty large servers passes the bound on counts.
    int64_t most = text_equal(name, "mem") ? INT64_C(1) << 40 : AMOUNT_MOST;
    int64_t typed = 0;
    FOR_EACH_TEXT (item, items) {
        const char *equals = strchr(item, '=');
        if (!equals || !text_starts_with(item, name))
            continue;
        if (item[size] == '=')
            return amount_of(equals + 1, most);
        if (item[size] == ':')
            typed += amount_of(equals + 1, most);
    }
    return typed < most ? typed : most;
}

// Drops what stands in brackets, such as "(S:0,1)", whose commas and colons would split an item. It also turns "=" and
// "/" into ":", so that Slurm's several spellings of a GRES become one.
static const char *without_brackets(Arena *arena, const char *text) {
    char *bare = text_copy(arena, text_or(text, ""));
    char *end = bare;
    bool inside = false;
    for (const char *at = bare; *at; at++) {
        if (*at == '(' || *at == ')')
            inside = *at == '(';
        else if (!inside)
            *end++ = *at == '=' || *at == '/' ? (char)':' : *at;
    }
    *end = '\0';
    return bare;
}

static bool is_mig_profile(const char *type) {
    const char *size = strstr(type, "g.");
    return size && size > type && isdigit((unsigned char)size[-1]) && strstr(size, "gb");
}

GresCount slurm_gres(Arena *arena, const char *gres) {
    GresCount count = {0};
    TextList items = text_split(arena, without_brackets(arena, gres), ',');
    for (size_t i = 0; i < items.count && i < LISTED_MOST; i++) {
        const char *item = items.items[i] + (text_starts_with(items.items[i], "gres:") ? strlen("gres:") : 0);
        if (!text_equal(item, "gpu") && !text_starts_with(item, "gpu:"))
            continue;
        const char *last = strrchr(item, ':');
        int64_t amount;
        if (!last || !text_to_int(last + 1, 0, GRES_MOST, &amount))
            amount = 1;
        *(is_mig_profile(item) ? &count.mig_slices : &count.gpus) += (int)amount;
    }
    return count;
}

int slurm_indices(Arena *arena, const char *ranges, IndexList *list) {
    TextList items = text_split(arena, ranges, ',');
    int64_t count = 0;
    FOR_EACH_TEXT (item, items) {
        if (!isdigit((unsigned char)*item))
            continue;
        const char *dash = strchr(item, '-');
        const char *colon = strchr(item, ':');
        int first = (int)slurm_number(item, INDEX_MOST);
        int last = dash ? (int)slurm_number(dash + 1, INDEX_MOST) : first;
        int step = colon ? (int)slurm_number(colon + 1, INDEX_MOST) : 1;
        if (last < first || step < 1)
            continue;
        count += (last - first) / step + 1;
        for (int index = first; list && index <= last && list->count < LISTED_MOST; index += step)
            *LIST_PUSH(arena, list) = index;
    }
    return count < INDEX_MOST ? (int)count : INDEX_MOST;
}
