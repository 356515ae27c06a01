// Scale Cluster and Replace. The parameter "nodes" names the workers that come or go.
#include "db/db.h"
#include "model/machines/machine_use.h"
#include "model/monitoring/watch.h"
#include "model/nodes/node_change.h"
#include "model/nodes/worker_guard.h"
#include "model/nodes/worker_ties.h"
#include "model/slurm_config/partition_use.h"
#include "remote/step_script.h"
#include "runner/provision/configure.h"
#include "runner/provision/peers.h"
#include "runner/provision/provision_steps.h"
#include "runner/provision/vacate.h"
#include "slurm/hostlist.h"

#define REASON_SCALE REASON_OURS "scale down"
#define REASON_REPLACE REASON_OURS "replace"

enum {
    STEP_SECONDS = 120,
    TIES_REPORT_LIMIT = 1024 * 1024,
};

static TextList named_workers(const Run *run) {
    return json_get_texts(run->ctx->arena, run->parameters, "nodes");
}

static bool remove_and_retire(Run *run, TextList workers) {
    Id cluster_id = run->operation->cluster_id;
    return workers_remove(run->ctx, cluster_id, workers) && (run->blueprint = blueprint_load(run->ctx, cluster_id)) &&
           peers_retire_leaving(run);
}

// The undo of scaling up. Cancel may come just as the new workers open to jobs, so once any has passed its test they
// are drained first. A worker that has a job by then stays in the cluster, and its drain is lifted.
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

// The reservations and hand-made partitions that are there now, and that the preview did not name.
static bool read_unnamed_ties(Run *run, TieList *unnamed) {
    Arena *arena = run->ctx->arena;
    Script script = step_script(run, "steps/ties.sh", STEP_SECONDS);
    script.output_limit = TIES_REPORT_LIMIT;
    ScriptCalls calls = script_calls(arena, run->blueprint->controller);
    if (!step_script_run(run, &script, calls))
        return false;
    TieList ties = ties_from_report(run->ctx, run->operation->cluster_id,
                                    step_log_printable(arena, calls.items->output, TIES_REPORT_LIMIT));
    *unnamed = ties_except(arena, ties, json_get_texts(arena, run->parameters, "ties"));
    return !failed(run->ctx);
}

// Fails where removing the workers would shrink a reservation or partition that the preview did not name. The failure
// names it and adds it to the parameters, so a Retry counts as the admin's consent.
static bool refuse_if_tied(Run *run, TieList unnamed, TextList workers) {
    Arena *arena = run->ctx->arena;
    TextList hit = ties_on(arena, unnamed, workers);
    if (!hit.count)
        return true;
    TextList named = json_get_texts(arena, run->parameters, "ties");
    for (size_t i = 0; i < hit.count; i++)
        text_list_add(arena, &named, hit.items[i]);
    operation_set_parameter(run->ctx, run->operation->id, "ties", json_keep(arena, json_texts(named)));
    run->advice = "No worker was removed. Retry to shrink that too, or scale down again and pick other workers.";
    return fail(run->ctx, ERROR_CONFLICT, "Removing %s would shrink the %s, which the preview did not name",
                hostlist_compress(arena, workers), text_join(arena, hit, ", the "));
}

// The preview chose the workers from a snapshot, and a job may have started on one since. So this asks Slurm again, and
// swaps a chosen worker only for an idle one whose removal needs no warning that the admin has not seen.
static bool choose_again(Run *run, TieList unnamed, TextList *chosen) {
    Context *ctx = run->ctx;
    TextList all = node_names(ctx->arena, run->blueprint->workers);
    Vacancy vacancy;
    if (!vacate_look(run, all, NULL, false, &vacancy))
        return false;
    RemovalOrder order = {.spared = ties_workers(ctx->arena, unnamed), .busy = vacancy.busy};
    TextList missed = workers_that_would_be_missed(ctx, run->operation->cluster_id);
    for (size_t i = 0; i < all.count; i++) {
        if (text_list_has(*chosen, all.items[i]))
            continue;
        text_list_add(ctx->arena, &order.needed, all.items[i]);
        if (text_list_has(vacancy.busy, all.items[i]) || text_list_has(missed, all.items[i]))
            text_list_add(ctx->arena, &order.spared, all.items[i]);
    }
    order.held = vacancy.held;
    const Cluster *cluster = run->blueprint->cluster;
    *chosen = workers_to_remove(ctx, cluster->id, cluster->workers - json_get_int(run->parameters, "workers"), &order);
    return operation_set_parameter(ctx, run->operation->id, "nodes", json_keep(ctx->arena, json_texts(*chosen)));
}

static bool choose(Run *run) {
    TextList chosen = named_workers(run);
    TieList unnamed;
    return read_unnamed_ties(run, &unnamed) &&
           (json_get_bool(run->parameters, "picked") || choose_again(run, unnamed, &chosen)) &&
           refuse_if_tied(run, unnamed, chosen) &&
           step_log_note(run->ctx, run->place, text_join(run->ctx->arena, chosen, ", "));
}

// Those that an earlier attempt has not removed already.
static TextList surplus(const Run *run) {
    return node_names(run->ctx->arena, nodes_named(run->ctx->arena, run->blueprint->workers, named_workers(run)));
}

static bool vacate_surplus(Run *run) {
    return vacate_workers(run, surplus(run), REASON_SCALE, json_get_bool(run->parameters, "now"));
}

// Drains and checks the workers once more before Slurm lets go of them. The wait for their jobs may have taken days, in
// which somebody may have resumed or reserved one.
static bool remove_surplus(Run *run) {
    Context *ctx = run->ctx;
    TextList workers = surplus(run);
    TieList unnamed;
    if (!workers.count)
        return true;
    if (!vacate_surplus(run) || run->wake_at || !read_unnamed_ties(run, &unnamed) ||
        !refuse_if_tied(run, unnamed, workers) || !run_shield(run) || !peers_let_go(run, workers, (TextList){0}))
        return false;
    db_begin(ctx);
    workers_remove(ctx, run->operation->cluster_id, workers);
    partitions_drop_workers(ctx, run->operation->cluster_id, workers);
    return db_end(ctx);
}

static bool lift_scale_drain(Run *run) {
    return vacate_undo(run, surplus(run), REASON_SCALE);
}

// A machine that a repair takes out is neither cleaned nor reimaged, so that its logs and files stay as they are.
static bool hold_as_evidence(Run *run, const Node *old) {
    const Machine *machine = blueprint_machine(run->blueprint, old);
    const char *why = json_get_text(run->parameters, "why");
    return machine && why &&
           machine_hold(run->ctx, machine->id,
                        text_format(run->ctx->arena, "It was taken out, uncleaned, after %s", why));
}

// The machine may well be dead. The other nodes' firewalls shut it out in any case.
static bool silence_slurmd(Run *run, const Node *old) {
    Script script = step_script(run, "steps/halt.sh", STEP_SECONDS);
    return script_run(run->ctx, &script, script_calls(run->ctx->arena, (NodeList){.items = (Node[]){*old}, .count = 1}),
                      NULL, NULL);
}

// Finds the worker idle and replaces its record in one step, so that a resumed operation never swaps on the word of an
// old look. A node with another id under the worker's name means that the swap is done already.
static bool swap_when_idle(Run *run) {
    const Node *old = run->blueprint->targets.items;
    Vacancy vacancy;
    if (!old)
        return run_end_as_needless(run, "No longer needed: the worker has been removed");
    if (old->id != json_get_int(run->parameters, "node_id"))
        return true;
    if (!vacate_look(run, named_workers(run), REASON_REPLACE, json_get_bool(run->parameters, "now"), &vacancy))
        return false;
    if (vacancy.busy.count)
        return vacate_wait(run);
    if (!run_shield(run))
        return false;
    db_begin(run->ctx);
    bool is_held = hold_as_evidence(run, old);
    worker_replace(run->ctx, run->operation->cluster_id, old,
                   vacancy.held.count ? vacancy.held_reasons.items[0] : NULL);
    return db_end(run->ctx) && (!is_held || silence_slurmd(run, old));
}

static bool undo_replace(Run *run) {
    return peers_shut_out(run, run->blueprint->new_workers) && vacate_undo(run, named_workers(run), REASON_REPLACE);
}

static const Step UP_STEPS[] = {PROVISION_STEPS};

static const Step DOWN_STEPS[] = {
    {"choose", "Choose the workers to remove", choose},
    {"vacate", "Drain them and wait for their jobs", vacate_surplus},
    {"forget", "Take them out of Slurm", remove_surplus},
    {"partitions", "Update the partitions", configure_resend_partitions},
    {"remove", "Give back their machines", peers_retire_leaving},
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
