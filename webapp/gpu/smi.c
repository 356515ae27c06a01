#include "gpu/smi.h"

#include <string.h>

enum {
    INDEX,
    BUS,
    UUID,
    UTILISATION,
    MEMORY_USED,
    MEMORY_TOTAL,
    TEMPERATURE,
    POWER,
    NAME,
    FIELD_COUNT
};

static bool split_fields(Arena *arena, const char *line, const char *fields[FIELD_COUNT]) {
    for (size_t i = 0; i < NAME; i++) {
        const char *comma = strchr(line, ',');
        if (!comma)
            return false;
        fields[i] = text_trim(arena, text_slice(arena, line, (size_t)(comma - line)));
        line = comma + 1;
    }
    fields[NAME] = text_trim(arena, line);
    return true;
}

static const char *fault_in(const char *line) {
    if (strstr(line, "GPU requires reset"))
        return "requires a reset";
    return strstr(line, "GPU is lost") ? "is lost" : NULL;
}

GpuList smi_parse(Arena *arena, TextList lines, TextList *complaints) {
    GpuList gpus = {0};
    FOR_EACH_TEXT (line, lines) {
        const char *fields[FIELD_COUNT];
        Gpu *gpu = split_fields(arena, line, fields) ? gpu_at(arena, &gpus, fields[INDEX]) : NULL;
        if (!gpu) {
            if (*text_trim(arena, line))
                text_list_add(arena, complaints, line);
            continue;
        }
        gpu->bus = gpu_bus(arena, fields[BUS]);
        gpu->uuid = gpu_label(arena, fields[UUID]);
        gpu->model = gpu_label(arena, fields[NAME]);
        gpu->utilisation = gpu_number(fields[UTILISATION], GPU_MOST_PERCENT);
        gpu->memory_used_mib = gpu_number(fields[MEMORY_USED], GPU_MOST_MIB);
        gpu->memory_total_mib = gpu_number(fields[MEMORY_TOTAL], GPU_MOST_MIB);
        gpu->temperature = gpu_number(fields[TEMPERATURE], GPU_MOST_CELSIUS);
        gpu->power_watts = gpu_number(fields[POWER], GPU_MOST_WATTS);
        gpu->fault = fault_in(line);
    }
    return gpus;
}
