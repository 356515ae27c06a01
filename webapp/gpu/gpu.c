#include "gpu/gpu.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"

enum {
    LABEL_BYTES = 100
};

Gpu *gpu_at(Arena *arena, GpuList *gpus, const char *index) {
    int64_t number;
    if (!text_to_int(index, 0, GPU_LIMIT - 1, &number))
        return NULL;
    for (size_t i = 0; i < gpus->count; i++)
        if (gpus->items[i].index == number)
            return &gpus->items[i];
    Gpu *gpu = LIST_PUSH(arena, gpus);
    gpu->index = (int)number;
    gpu->slurm_index = GPU_NO_DATA;
    gpu->utilisation = gpu->memory_used_mib = gpu->memory_total_mib = gpu->temperature = gpu->power_watts = GPU_NO_DATA;
    return gpu;
}

const char *gpu_bus(Arena *arena, const char *text) {
    unsigned long parts[3];
    text = text_or(text, "");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        size_t digits = strspn(text, "0123456789abcdefABCDEF");
        bool last = i + 1 == COUNT_OF(parts);
        if (!digits || digits > (i ? 2 : 8) || (last ? text[digits] && text[digits] != '.' : text[digits] != ':'))
            return NULL;
        parts[i] = strtoul(text, NULL, 16);
        text += digits + !last;
    }
    return text_format(arena, "%04lx:%02lx:%02lx", parts[0], parts[1], parts[2]);
}

int gpu_number(const char *text, int most) {
    if (!text || !isdigit((unsigned char)*text))
        return GPU_NO_DATA;
    char *end;
    double value = strtod(text, &end);
    return !*end && value <= most ? (int)(value + 0.5) : GPU_NO_DATA;
}

const char *gpu_label(Arena *arena, const char *text) {
    if (text_is_empty(text) || *text == '[')
        return NULL;
    return unicode_scrub(arena, (Bytes){text, strnlen(text, LABEL_BYTES)});
}
