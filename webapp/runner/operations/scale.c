// Scale Cluster and Replace. The parameter "nodes" names the workers that come or go.
#include "model/node_change.h"
#include "model/watch.h"
#include "model/worker_guard.h"
#include "runner/configure.h"
#include "runner/kinds.h"
#include "runner/peers.h"
#include "runner/provision_steps.h"
#include "runner/vacate.h"

#define REASON_SCALE REASON_OURS "scale down"
#define REASON_REPLACE REASON_OURS "replace"

static TextList named_workers(const Run *run) {
    return json_get_texts(run->ctx->arena, run->parameters, "nodes");
}

static bool remove_and_retire(Run *run, TextList workers) {
    Id cluster_id = run->operation->cluster_id;
    return workers_remove(run->ctx, cluster_id, workers) && (run->blueprint = blueprint_load(run->ctx, cluster_id)) &&
           peers_retire_leaving(run);
}

// Cancel may come just as they open, and a worker that has a job by then stays.
static bool take_back_new_workers(Run *run) {
    NodeList added = run->blueprint->targets;
    Vacancy vacancy = {.idle = named_workers(run)};
    if (run->blueprint->new_workers.count < added.count &&
        !(vacate_look(run, vacancy.idle, REASON_SCALE, false, &vacancy) &&
          vacate_undo(run, vacancy.busy, REASON_SCALE)))
        return false;
    return remove_and_retire(run, vacancy.idle);
}

static bool settle(Context *ctx, Id cluster_id) {
    return workers_settle_bill(ctx, cluster_id) && watch_ask_refresh(ctx, cluster_id);
}

// The preview chose by a snapshot, and a job may have started since.
static bool choose(Run *run) {
    Context *ctx = run->ctx;
    const Cluster *cluster = run->blueprint->cluster;
    Vacancy vacancy;
    if (!json_get_bool(run->parameters, "picked")) {
        if (!vacate_look(run, node_names(ctx->arena, run->blueprint->workers), NULL, false, &vacancy))
            return false;
        int64_t surplus = cluster->workers - json_get_int(run->parameters, "workers");
        TextList chosen = workers_to_remove(ctx, cluster->id, surplus, vacancy.busy, vacancy.held);
        return operation_set_parameter(ctx, run->operation->id, "nodes", json_keep(ctx->arena, json_texts(chosen))) &&
               step_log_note(ctx, run->place, text_join(ctx->arena, chosen, ", "));
    }
    return step_log_note(ctx, run->place, text_join(ctx->arena, named_workers(run), ", "));
}

static bool vacate_surplus(Run *run) {
    return vacate_workers(run, named_workers(run), REASON_SCALE, json_get_bool(run->parameters, "now"));
}

static bool mend_partitions(Run *run) {
    return run_shield(run) && configure_drop_workers(run, named_workers(run));
}

// Somebody may have resumed one of them since the wait.
static bool remove_surplus(Run *run) {
    return vacate_surplus(run) && (run->wake_at || remove_and_retire(run, named_workers(run)));
}

static bool lift_scale_drain(Run *run) {
    return vacate_undo(run, named_workers(run), REASON_SCALE);
}

// The wait and the swap are one step, so that nothing comes between them.
static bool swap_when_idle(Run *run) {
    const Node *old = run->blueprint->targets.items;
    Vacancy vacancy;
    if (!old)
        return fail(run->ctx, ERROR_CONFLICT, "The cluster no longer has this worker");
    if (old->id != json_get_int(run->parameters, "node_id"))
        return true;
    if (!vacate_look(run, named_workers(run), REASON_REPLACE, json_get_bool(run->parameters, "now"), &vacancy))
        return false;
    if (vacancy.busy.count)
        return vacate_wait(run);
    return run_shield(run) && worker_replace(run->ctx, run->operation->cluster_id, old,
                                             vacancy.held.count ? vacancy.held_reasons.items[0] : NULL);
}

static bool undo_replace(Run *run) {
    return vacate_undo(run, named_workers(run), REASON_REPLACE) && peers_shut_out(run, run->blueprint->new_workers);
}

static const Step UP_STEPS[] = {PROVISION_STEPS};

static const Step DOWN_STEPS[] = {
    {"choose", "Choose the workers to remove", choose},
    {"vacate", "Drain them and wait for their jobs", vacate_surplus},
    {"partitions", "Take them out of their partitions", mend_partitions},
    {"remove", "Give back their machines", remove_surplus},
};

static const Step REPLACE_STEPS[] = {
    {"vacate", "Drain the worker and wait for its jobs", swap_when_idle},
    {"retire", "Give back its machine", peers_retire_leaving},
    PROVISION_STEPS,
};

const Kind KIND_SCALE_UP = {
    .name = "scale-up",
    .steps = UP_STEPS,
    .step_count = COUNT_OF(UP_STEPS),
    .advice = "Read the step's output and mend the cause, then retry. Workers that were taken back cost nothing.",
    .omits = provision_omits,
    .has_targets = true,
    .undo = {"undo", "Take the new workers back", take_back_new_workers},
    .succeeded = settle,
    .stopped = settle,
};

const Kind KIND_SCALE_DOWN = {
    .name = "scale-down",
    .steps = DOWN_STEPS,
    .step_count = COUNT_OF(DOWN_STEPS),
    .advice = "Read the step's output and mend the cause, then retry.",
    .undo = {"undo", "Return the workers to service", lift_scale_drain},
    .succeeded = settle,
};

const Kind KIND_REPLACE = {
    .name = "replace",
    .steps = REPLACE_STEPS,
    .step_count = COUNT_OF(REPLACE_STEPS),
    .advice = "Read the step's output. Then retry, or replace the worker again to try another machine.",
    .omits = provision_omits,
    .has_targets = true,
    .undo = {"undo", "Lift the drain, unless the worker is untested", undo_replace},
    .succeeded = watch_ask_refresh,
};
