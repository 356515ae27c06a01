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

static int64_t count_of(TextList words, const char *key) {
    int64_t count;
    return text_to_int(value_of(words, key), 1, INT32_MAX, &count) ? count : 1;
}

void slurm_fit_job_defaults(Arena *arena, JobDefaults *defaults, const char *hardware, int gpus) {
    if (!hardware)
        return;
    TextList words = text_words(arena, hardware);
    int64_t cpus = count_of(words, "CPUs=");
    int64_t threads = count_of(words, "ThreadsPerCore=");
    // A machine may take over the record of one with 1% less, in steps/controller.sh.
    int64_t memory = count_of(words, "RealMemory=") * 99 / 100;
    int64_t per_cpu = memory > cpus ? memory / cpus : 1;
    int64_t per_gpu = gpus ? cpus / gpus : 0;
    // Jobs get whole cores, so with a part of one for each GPU the last would find none left.
    if (per_gpu > threads)
        per_gpu -= per_gpu % threads;
    bool is_first = !defaults->memory_per_cpu;
    if (is_first || per_cpu < defaults->memory_per_cpu)
        defaults->memory_per_cpu = per_cpu;
    if (is_first || per_gpu < defaults->cpus_per_gpu)
        defaults->cpus_per_gpu = per_gpu;
}
