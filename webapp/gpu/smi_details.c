#include "gpu/smi_details.h"

#include <string.h>

enum {
    SECTION_INDENT = 4,
    MEMBER_INDENT = 8,
};

// The same keys recur in other sections, so the path to a line decides.
static const char **place_of(GpuDetails *gpu, const char *path) {
    static const char *const PATHS[] = {"Persistence Mode", "MIG Mode/Current", "MIG Mode/Pending", "Fabric/State",
                                        "Fabric/Status"};
    const char **places[] = {&gpu->persistence, &gpu->mig, &gpu->pending_mig, &gpu->fabric_state, &gpu->fabric_status};
    int index = text_index(path, PATHS, COUNT_OF(PATHS));
    return index < 0 ? NULL : places[index];
}

// Gives the section that the next line is in.
static const char *read_line(Arena *arena, GpuDetails *gpu, const char *section, const char *line) {
    size_t indent = strspn(line, " ");
    const char *colon = strchr(line, ':');
    const char *key = text_trim(arena, text_slice(arena, line, strcspn(line, ":")));
    const char **place = NULL;
    if (indent == SECTION_INDENT)
        place = place_of(gpu, key);
    else if (indent == MEMBER_INDENT)
        place = place_of(gpu, text_format(arena, "%s/%s", section, key));
    const char *value = place && colon ? text_trim(arena, colon + 1) : NULL;
    if (value && !text_equal(value, "N/A") && !text_equal(value, "Not Supported"))
        *place = gpu_label(arena, value);
    return indent == SECTION_INDENT ? key : section;
}

// "GPU 0: NAME (UUID: ...)", with a line "  MIG 1g.10gb Device 0: (UUID: ...)" below it for each slice.
static void count_slices(Arena *arena, TextList list, GpuDetailsList gpus) {
    GpuDetails *gpu = NULL;
    FOR_EACH_TEXT (line, list) {
        if (gpu && text_starts_with(text_trim(arena, line), "MIG "))
            gpu->slices++;
        if (!text_starts_with(line, "GPU "))
            continue;
        const char *number = line + strlen("GPU ");
        int64_t index = 0;
        bool is_known =
            text_to_int(text_slice(arena, number, strcspn(number, ":")), 0, (int64_t)gpus.count - 1, &index);
        gpu = is_known ? &gpus.items[index] : NULL;
        if (gpu)
            gpu->slices = 0;
    }
}

GpuDetailsList smi_details_parse(Arena *arena, TextList details, TextList list) {
    GpuDetailsList gpus = {0};
    const char *section = "";
    FOR_EACH_TEXT (line, details) {
        const char *bus =
            text_starts_with(line, "GPU ") ? gpu_bus(arena, text_trim(arena, line + strlen("GPU "))) : NULL;
        if (bus && gpus.count == GPU_LIMIT)
            break;
        if (bus)
            *LIST_PUSH(arena, &gpus) = (GpuDetails){.bus = bus, .slices = GPU_NO_DATA};
        else if (gpus.count)
            section = read_line(arena, &gpus.items[gpus.count - 1], section, line);
    }
    count_slices(arena, list, gpus);
    return gpus;
}
