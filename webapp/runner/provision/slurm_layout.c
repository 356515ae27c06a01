#include "runner/provision/slurm_layout.h"

#include <stdlib.h>

#include "model/clusters/provisioning.h"
#include "providers/providers.h"
#include "runner/provision/slices.h"

enum {
    FIRST_SLURM_WITH_TOPOLOGY = 24
};

// A worker that is in no switch could share a job with no other.
#define NO_LABEL "drover.unlabelled"

static const char *devices_of(Context *ctx, const Blueprint *blueprint, const Node *worker) {
    int gpus = blueprint->plan->gpus;
    if (provider_of(blueprint)->simulates_hardware)
        return gpus == 1 ? "/dev/nvidia0" : text_format(ctx->arena, "/dev/nvidia[0-%d]", gpus - 1);
    TextList numbers = provisioning_devices(ctx, worker->id).gpu_numbers;
    if (numbers.count == 1)
        return text_format(ctx->arena, "/dev/nvidia%s", numbers.items[0]);
    return text_format(ctx->arena, "/dev/nvidia[%s]", text_join(ctx->arena, numbers, ","));
}

static void add_whole_gpus(Context *ctx, View *view, const Blueprint *blueprint, const Node *worker, bool names_it) {
    View *line = view_append(view, "gpus");
    view_set(line, "node", names_it ? worker->name : NULL);
    view_set(line, "type", blueprint->plan->gpu_type);
    view_set(line, "devices", devices_of(ctx, blueprint, worker));
}

void layout_set_gpus(Context *ctx, View *view, const Blueprint *blueprint) {
    if (!blueprint->plan->gpus || !blueprint->workers.count)
        return;
    NodeList unsliced = {0};
    FOR_EACH (worker, blueprint->workers)
        if (!slices_describe(ctx, view, blueprint, worker))
            *LIST_PUSH(ctx->arena, &unsliced) = *worker;
    bool alike = unsliced.count == blueprint->workers.count;
    const char *first = devices_of(ctx, blueprint, blueprint->workers.items);
    FOR_EACH (worker, unsliced)
        alike = alike && text_equal(first, devices_of(ctx, blueprint, worker));
    for (size_t i = 0; i < (alike ? 1 : unsliced.count); i++)
        add_whole_gpus(ctx, view, blueprint, &unsliced.items[i], !alike);
}

const char *layout_switch_of(const Blueprint *blueprint, const Node *worker) {
    const Machine *machine = blueprint_machine(blueprint, worker);
    return machine ? machine->switch_label : NULL;
}

static TextList switch_names(Arena *arena, const Blueprint *blueprint) {
    TextList names = {0};
    for (size_t i = 0; i < blueprint->workers.count; i++) {
        const char *name = text_or(layout_switch_of(blueprint, &blueprint->workers.items[i]), NO_LABEL);
        if (!text_list_has(names, name))
            text_list_add(arena, &names, name);
    }
    return names;
}

bool layout_has_topology(Arena *arena, const Blueprint *blueprint) {
    return strtol(blueprint->image->slurm_version, NULL, 10) >= FIRST_SLURM_WITH_TOPOLOGY &&
           switch_names(arena, blueprint).count > 1;
}

void layout_set_switches(Arena *arena, View *view, const Blueprint *blueprint) {
    if (!layout_has_topology(arena, blueprint))
        return;
    TextList names = switch_names(arena, blueprint);
    view_set(view, "switch_names", text_join(arena, names, ","));
    FOR_EACH_TEXT (name, names) {
        TextList nodes = {0};
        FOR_EACH (worker, blueprint->workers)
            if (text_equal(text_or(layout_switch_of(blueprint, worker), NO_LABEL), name))
                text_list_add(arena, &nodes, worker->name);
        View *item = view_append(view, "switches");
        view_set(item, "name", name);
        view_set(item, "nodes", text_join(arena, nodes, ","));
    }
}
