#include "slurm/hardware.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *key;
    bool required;
} COUNTS[] = {
    {"CPUs=", true},
    {"Boards=", false},
    {"SocketsPerBoard=", false},
    {"CoresPerSocket=", false},
    {"ThreadsPerCore=", false},
    {"RealMemory=", true},
};

static const char *value_of(TextList words, const char *key) {
    FOR_EACH_TEXT (word, words)
        if (text_starts_with(word, key))
            return word + strlen(key);
    return NULL;
}

const char *slurm_hardware_from_report(Arena *arena, const char *line) {
    TextList words = text_words(arena, line);
    TextList kept = {0};
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        const char *value = value_of(words, COUNTS[i].key);
        int64_t count;
        if (!value && !COUNTS[i].required)
            continue;
        if (!text_to_int(value, 1, INT32_MAX, &count))
            return NULL;
        text_list_format(arena, &kept, "%s%" PRId64, COUNTS[i].key, count);
    }
    return text_join(arena, kept, " ");
}
