#include "runner/provision/slices.h"

#include "db/db.h"
#include "gpu/mig.h"
#include "model/clusters/provisioning.h"
#include "model/nodes/gpu_slice.h"
#include "model/nodes/worker_action.h"
#include "providers/providers.h"
#include "remote/step_script.h"

// kit/slices.sh points these at the devices.
#define LINKS "/run/drover/gpus"

enum {
    STEP_SECONDS = 600, // nvidia-smi is asked several times, and is slow without persistence mode
};

static const char *minors_of(Context *ctx, const Blueprint *blueprint, const Node *worker) {
    return provider_of(blueprint)->simulates_hardware
               ? ""
               : text_join(ctx->arena, provisioning_devices(ctx, worker->id).gpu_numbers, " ");
}

static bool record_layout(Run *run, const ScriptCall *call) {
    Arena *arena = run->ctx->arena;
    const char *reported = script_reported(arena, call, "slices");
    if (!reported)
        return true;
    const char *text = text_equal(reported, "none") ? "" : text_join(arena, text_words(arena, reported), " ");
    MigLayout layout;
    if (!mig_layout_parse(arena, text, &layout)) {
        TextList culprits = {0};
        text_list_add(arena, &culprits, call->node->name);
        return run_blame(run, culprits, "Its MIG slices cannot be understood", NULL);
    }
    if (text_equal(text, gpu_slice_layout(run->ctx, call->node->id)))
        return true;
    const char *kept = script_reported(arena, call, "kept");
    if (script_reported(arena, call, "slurmd"))
        gpu_slices_renew_worker(run->ctx, call->node->id,
                                kept ? step_log_printable(arena, bytes_of(kept), DRAIN_REASON_LIMIT) : NULL);
    return gpu_slice_layout_set(run->ctx, call->node->id, text);
}

bool slices_discover(Run *run, TextList unsliced) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    NodeList workers = {0};
    FOR_EACH (target, blueprint->targets)
        if (target->roles & NODE_WORKER && !text_list_has(unsliced, target->name) &&
            (!target->joined_at || text_equal(run->operation->kind, "reconfigure")))
            *LIST_PUSH(ctx->arena, &workers) = *target;
    if (!blueprint->plan->gpus || !workers.count)
        return true;
    Script script = step_script(run, "steps/slices.sh", STEP_SECONDS);
    ScriptCalls calls = script_calls(ctx->arena, workers);
    FOR_EACH (call, calls) {
        bundle_add_value(&call->files, "name", "%s", call->node->name);
        bundle_add_value(&call->files, "minors", "%s", minors_of(ctx, blueprint, call->node));
        bundle_add_flag(&call->files, "is-joined", call->node->joined_at);
    }
    if (!step_script_run(run, &script, calls))
        return false;
    db_begin(ctx);
    for (size_t i = 0; i < calls.count && !failed(ctx); i++)
        record_layout(run, &calls.items[i]);
    return db_end(ctx);
}

static MigLayout layout_of(Context *ctx, const Node *worker) {
    MigLayout layout;
    return mig_layout_parse(ctx->arena, gpu_slice_layout(ctx, worker->id), &layout) ? layout : (MigLayout){0};
}

// Slurm wants a type for all of a node's GPUs or for none.
static const char *type_of(const Plan *plan, const MigDevice *device) {
    return text_or(device->profile, text_or(plan->gpu_type, "whole"));
}

const char *slices_gres(Context *ctx, const Blueprint *blueprint, const Node *worker) {
    const Plan *plan = blueprint->plan;
    MigLayout layout = layout_of(ctx, worker);
    if (!layout.count)
        return text_format(ctx->arena, "gpu:%s%s%d", text_or(plan->gpu_type, ""), plan->gpu_type ? ":" : "",
                           plan->gpus);
    TextList kinds = {0};
    for (size_t first = 0, next = 1; first < layout.count; next++) {
        const char *type = type_of(plan, &layout.items[first]);
        if (next < layout.count && text_equal(type, type_of(plan, &layout.items[next])))
            continue;
        text_list_format(ctx->arena, &kinds, "gpu:%s:%zu", type, next - first);
        first = next;
    }
    return text_join(ctx->arena, kinds, ",");
}

int slices_gpu_count(Context *ctx, const Blueprint *blueprint, const Node *worker) {
    size_t count = blueprint->plan->gpus ? layout_of(ctx, worker).count : 0;
    return count ? (int)count : blueprint->plan->gpus;
}

bool slices_describe(Context *ctx, View *view, const Blueprint *blueprint, const Node *worker) {
    MigLayout layout = layout_of(ctx, worker);
    for (size_t place = 0; place < layout.count; place++) {
        const MigDevice *device = &layout.items[place];
        View *line = view_append(view, "gpus");
        view_set(line, "node", worker->name);
        view_set(line, "type", type_of(blueprint->plan, device));
        view_set_flag(line, "is_slice", device->profile);
        if (device->profile)
            view_format(line, "devices", LINKS "/%zu," LINKS "/instance%d,/dev/nvidia%d", place, device->first,
                        device->minor);
        else
            view_format(line, "devices", LINKS "/%zu", place);
    }
    return layout.count > 0;
}
