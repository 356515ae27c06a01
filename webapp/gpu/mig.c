#include "gpu/mig.h"

#include <ctype.h>
#include <string.h>

enum {
    PROFILE_BYTES = 32,
    MINOR_MOST = 254,
    INSTANCE_MOST = 255,
};

// The words of a slice's line.
enum {
    KIND,
    INDEX,
    PLACE,
    INSTANCE,
    COMPUTE,
    PROFILE,
    UUID,
    USED,
    TOTAL,
    WORD_COUNT
};

// "1g.10gb", "1c.3g.40gb", "1g.10gb+me". It goes into Slurm's files as it is.
static bool is_profile(const char *text) {
    return isdigit((unsigned char)*text) && strlen(text) <= PROFILE_BYTES && strstr(text, "g.") && strstr(text, "gb") &&
           !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789.+-")];
}

static bool returns_to_profile(MigLayout layout, const char *profile) {
    bool seen = false;
    FOR_EACH (device, layout)
        seen = seen || text_equal(text_or(device->profile, ""), text_or(profile, ""));
    return seen && !text_equal(text_or(layout.items[layout.count - 1].profile, ""), text_or(profile, ""));
}

bool mig_layout_parse(Arena *arena, const char *text, MigLayout *layout) {
    TextList words = text_words(arena, text);
    *layout = (MigLayout){0};
    FOR_EACH_TEXT (word, words) {
        TextList parts = text_split(arena, word, ':');
        int64_t minor;
        int64_t first;
        if (layout->count == SLICE_LIMIT || parts.count != 3 || !text_to_int(parts.items[1], 0, MINOR_MOST, &minor) ||
            !text_to_int(parts.items[2], 0, (int64_t)layout->count, &first))
            return false;
        const char *profile = text_equal(parts.items[0], "whole") ? NULL : parts.items[0];
        if ((profile && !is_profile(profile)) || returns_to_profile(*layout, profile))
            return false;
        *LIST_PUSH(arena, layout) = (MigDevice){profile, (int)minor, (int)first};
    }
    return true;
}

static Gpu *gpu_named(GpuList gpus, const char *index) {
    int number = gpu_number(index, GPU_LIMIT);
    FOR_EACH (gpu, gpus)
        if (gpu->index == number)
            return gpu;
    return NULL;
}

static void add_slice(Arena *arena, Gpu *gpu, const char **words) {
    GpuSlice slice = {.slurm_index = gpu_number(words[PLACE], SLICE_LIMIT - 1),
                      .instance = gpu_number(words[INSTANCE], INSTANCE_MOST),
                      .compute = gpu_number(words[COMPUTE], INSTANCE_MOST),
                      .profile = words[PROFILE],
                      .uuid = gpu_label(arena, words[UUID]),
                      .activity = GPU_NO_DATA,
                      .memory_used_mib = gpu_number(words[USED], GPU_MOST_MIB),
                      .memory_total_mib = gpu_number(words[TOTAL], GPU_MOST_MIB)};
    if (slice.instance < 0 || slice.compute < 0 || !is_profile(slice.profile) || gpu->slices.count == SLICES_OF_ONE_GPU)
        return;
    FOR_EACH (other, gpu->slices)
        if (other->instance == slice.instance && other->compute == slice.compute)
            return;
    *LIST_PUSH(arena, &gpu->slices) = slice;
}

// The exporter measures a GPU instance as a whole, which says nothing of one slice among several in it.
static void share_out_activity(Gpu *gpu) {
    FOR_EACH (instance, gpu->instances) {
        GpuSlice *only = NULL;
        int count = 0;
        FOR_EACH (slice, gpu->slices) {
            only = slice->instance == instance->id ? slice : only;
            count += slice->instance == instance->id;
        }
        if (count == 1)
            only->activity = instance->activity;
    }
}

const char *mig_apply(Arena *arena, TextList lines, GpuList gpus) {
    if (!text_list_has(lines, "end"))
        return NULL;
    const Gpu *without_slices = NULL;
    FOR_EACH_TEXT (line, lines) {
        TextList words = text_words(arena, line);
        Gpu *gpu = words.count > INDEX ? gpu_named(gpus, words.items[INDEX]) : NULL;
        if (!gpu)
            continue;
        if (text_equal(words.items[KIND], "whole") && words.count > PLACE)
            gpu->slurm_index = gpu_number(words.items[PLACE], SLICE_LIMIT - 1);
        else if (text_equal(words.items[KIND], "slice") && words.count == WORD_COUNT)
            add_slice(arena, gpu, words.items);
        else if (text_equal(words.items[KIND], "none") && (!without_slices || gpu->index < without_slices->index))
            without_slices = gpu;
    }
    FOR_EACH (gpu, gpus) {
        gpu->slices_are_known = true;
        share_out_activity(gpu);
        if (gpu->slices.count && !gpu->instances.count)
            gpu->utilisation = GPU_NO_DATA;
    }
    if (without_slices)
        return text_format(arena, "GPU %d is in MIG mode but has no slices. Make them, or turn MIG off",
                           without_slices->index);
    return text_list_has(lines, "changed")
               ? "Its MIG slices are not those that Slurm was given. Make them again, or run Reconfigure Cluster"
               : NULL;
}
