#include "web/kit/present.h"

enum {
    MIB_PER_GIB = 1024
};

static void fill_pill(View *pill, const Look *look) {
    view_set(pill, "label", look->label);
    view_set(pill, "tone", look->tone);
    view_set(pill, "icon", look->icon);
}

void present_look(View *view, const Look *look) {
    fill_pill(view_child(view, "look"), look);
}

void present_state(View *pill, const StateLook *looks, size_t count, const char *state) {
    size_t i = 0;
    while (i < count && !text_equal(looks[i].state, state))
        i++;
    fill_pill(pill, i < count ? &looks[i].look : &(Look){state, "grey", "circle-dashed"});
}

void present_status(View *view, ClusterStatus status) {
    const StatusInfo *info = status_info(status);
    View *pill = view_child(view, "status");
    view_set(pill, "label", info->label);
    view_set(pill, "tone", info->tone);
    view_set(pill, "meaning", info->meaning);
    const char *settled = status == STATUS_TERMINATED ? "circle-stop" : "circle-check";
    view_set(pill, "icon", info->changing ? "loader-circle" : status == STATUS_FAILED ? "circle-x" : settled);
}

static void set_memory(View *view, const char *name, int64_t mib) {
    if (mib > 0)
        view_format(view, name, "%.*f GiB", mib % MIB_PER_GIB == 0 ? 0 : 1, (double)mib / MIB_PER_GIB);
}

void present_plan(Arena *arena, View *view, const Plan *plan) {
    view_set(view, "name", plan->name);
    view_set(view, "title", plan->title);
    view_set_int(view, "cpus", plan->cpus);
    set_memory(view, "memory", plan->memory_mib);
    if (plan->gpus == 0)
        return;
    view_set_int(view, "gpus", plan->gpus);
    view_set(view, "gpu_model", text_or(plan->gpu_model, text_count(arena, plan->gpus, "GPU")));
    set_memory(view, "gpu_memory", plan->gpu_memory_mib);
    view_set_flag(view, "simulated", plan->simulated);
}

const char *size_text(Arena *arena, int64_t bytes) {
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(UNITS); unit++)
        size /= 1024;
    return text_format(arena, "%.*f %s", unit ? 1 : 0, size, UNITS[unit]);
}
