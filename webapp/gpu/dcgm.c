#include "gpu/dcgm.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

static const char PREFIX[] = "DCGM_FI_";

enum {
    UTILISATION,
    USED,
    FREE,
    RESERVED,
    TEMPERATURE,
    POWER,
    REMAP_FAILURE,
    ACTIVITY,
    METRIC_COUNT
};

static const char *const METRICS[METRIC_COUNT] = {"DEV_GPU_UTIL",          "DEV_FB_USED",          "DEV_FB_FREE",
                                                  "DEV_FB_RESERVED",       "DEV_GPU_TEMP",         "DEV_POWER_USAGE",
                                                  "DEV_ROW_REMAP_FAILURE", "PROF_GR_ENGINE_ACTIVE"};

typedef struct {
    const char *gpu;
    const char *uuid;
    const char *model;
    const char *bus;
    const char *instance;
    const char *profile;
    const char *value;
} Series;

// A GPU that several pods or jobs share has each series several times, so an instance's memory is added only once.
typedef struct {
    TextList counted;
    int memory[METRIC_COUNT];
    bool has[METRIC_COUNT];
} Sums;

static void keep_label(Series *series, const char *name, const char *value) {
    static const char *const NAMES[] = {"gpu", "UUID", "modelName", "pci_bus_id", "GPU_I_ID", "GPU_I_PROFILE"};
    const char **places[] = {&series->gpu, &series->uuid,     &series->model,
                             &series->bus, &series->instance, &series->profile};
    int index = text_index(name, NAMES, COUNT_OF(NAMES));
    if (index >= 0)
        *places[index] = value;
}

// `at` is just past the opening brace of: NAME{label="value",...} NUMBER [TIME]
static bool read_series(Arena *arena, const char *at, Series *series) {
    for (at += strspn(at, ", "); *at && *at != '}'; at += strspn(at, ", ")) {
        size_t name_length = strcspn(at, "=");
        const char *name = text_slice(arena, at, name_length);
        if (!text_starts_with(at + name_length, "=\""))
            return false;
        Buffer value = {.arena = arena};
        for (at += name_length + 2; *at && *at != '"'; at++) {
            at += *at == '\\' && at[1];
            buffer_add_char(&value, *at);
        }
        at += *at == '"';
        keep_label(series, name, buffer_text(&value));
    }
    TextList words = text_words(arena, *at ? at + 1 : "");
    series->value = words.count ? words.items[0] : NULL;
    return words.count > 0;
}

static void add_memory(Arena *arena, Sums *sums, int metric, const Series *series) {
    enum {
        COUNTED_LIMIT = 32
    }; // three metrics of at most eight instances
    const char *key = text_format(arena, "%d %s", metric, text_or(series->instance, ""));
    int mib = gpu_number(series->value, GPU_MOST_MIB);
    if (mib == GPU_NO_DATA || sums->counted.count >= COUNTED_LIMIT || text_list_has(sums->counted, key))
        return;
    text_list_add(arena, &sums->counted, key);
    sums->memory[metric] += mib;
    sums->has[metric] = true;
}

// NULL for a series of a whole GPU.
static GpuInstance *instance_of(Arena *arena, Gpu *gpu, const Series *series) {
    int id = gpu_number(series->instance, UINT8_MAX);
    FOR_EACH (instance, gpu->instances)
        if (instance->id == id)
            return instance;
    if (id == GPU_NO_DATA || gpu->instances.count == SLICES_OF_ONE_GPU)
        return NULL;
    char size = *text_or(series->profile, "1");
    GpuInstance *instance = LIST_PUSH(arena, &gpu->instances);
    *instance = (GpuInstance){id, size >= '1' && size <= '9' ? size - '0' : 1, GPU_NO_DATA};
    return instance;
}

static int percent_of(const char *ratio) {
    return gpu_number(ratio, 1) == GPU_NO_DATA ? GPU_NO_DATA : (int)(strtod(ratio, NULL) * GPU_MOST_PERCENT + 0.5);
}

static int activity_of(const Gpu *gpu) {
    int sum = 0;
    int size = 0;
    FOR_EACH (instance, gpu->instances) {
        if (instance->activity == GPU_NO_DATA)
            return GPU_NO_DATA;
        sum += instance->activity * instance->size;
        size += instance->size;
    }
    return size ? (sum + size / 2) / size : GPU_NO_DATA;
}

static void apply(Arena *arena, Gpu *gpu, Sums *sums, int metric, const Series *series) {
    gpu->bus = gpu_bus(arena, series->bus);
    gpu->uuid = gpu_label(arena, series->uuid);
    gpu->model = gpu_label(arena, series->model);
    GpuInstance *instance = instance_of(arena, gpu, series);
    if (metric == ACTIVITY && instance)
        instance->activity = percent_of(series->value);
    else if (metric == UTILISATION)
        gpu->utilisation = gpu_number(series->value, GPU_MOST_PERCENT);
    else if (metric == TEMPERATURE)
        gpu->temperature = gpu_number(series->value, GPU_MOST_CELSIUS);
    else if (metric == POWER)
        gpu->power_watts = gpu_number(series->value, GPU_MOST_WATTS);
    else if (metric == REMAP_FAILURE)
        gpu->fault = gpu_number(series->value, 1) == 1 ? "failed to remap a row of memory" : gpu->fault;
    else if (metric != ACTIVITY)
        add_memory(arena, sums, metric, series);
    gpu->memory_used_mib = sums->has[USED] ? sums->memory[USED] : GPU_NO_DATA;
    if (sums->has[USED] && sums->has[FREE])
        gpu->memory_total_mib = sums->memory[USED] + sums->memory[FREE] + sums->memory[RESERVED];
}

// The exporter prints one line for each metric of each GPU, so a GPU is put together from many lines. A line that is
// not understood is skipped, and its figure stays at "no data".
GpuList dcgm_parse(Arena *arena, const char *text) {
    GpuList gpus = {0};
    Sums *sums = ARENA_ARRAY(arena, Sums, GPU_LIMIT);
    for (const char *line = text, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        const char *brace = memchr(line, '{', (size_t)(end - line));
        if (!brace || !text_starts_with(line, PREFIX))
            continue;
        const char *name = line + strlen(PREFIX);
        int metric = text_index(text_slice(arena, name, (size_t)(brace - name)), METRICS, METRIC_COUNT);
        Series series = {0};
        if (metric < 0 || !read_series(arena, text_slice(arena, brace + 1, (size_t)(end - brace - 1)), &series))
            continue;
        Gpu *gpu = gpu_at(arena, &gpus, series.gpu);
        if (gpu)
            apply(arena, gpu, &sums[gpu->index], metric, &series);
    }
    FOR_EACH (gpu, gpus)
        if (gpu->instances.count)
            gpu->utilisation = activity_of(gpu);
    return gpus;
}
