#include "model/repair/turn_phases.h"

#include "db/db.h"
#include "model/checks/check.h"
#include "model/nodes/worker_guard.h"
#include "model/repair/repair_limits.h"
#include "model/repair/repair_operation.h"
#include "model/repair/turn_look.h"

enum {
    JOIN_PATIENCE_MS = START_GRACE_MS + 3 * MINUTE_MS,
    REBOOTS_FORGIVEN = 2, // where it cannot be replaced
    JOBS_NAMED = 10,
};

// The worker is drained first, so that it takes no job when it has booted.
static bool cut_power(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    turn->is_cutting_power = true;
    bool is_drained = turn_look(turn);
    if (!is_drained || !repair_save(ctx, repair, NULL))
        return !failed(ctx);
    Time ordered_at = clock_now();
    const char *fault = NULL;
    PowerOutcome power = turn->hands->cut_power(ctx, repair, &fault);
    repair->power_cut_at = ordered_at;
    if (power == POWER_NO_SWITCH || power == POWER_IN_DOUBT)
        return turn_note_step(turn, text_format(ctx->arena, "%s. Slurm's own time-out decides about its jobs",
                                                power == POWER_IN_DOUBT
                                                    ? text_format(ctx->arena, "Its power could not be cut: %s", fault)
                                                    : "Its site has no power command"));
    repair->cleared_at = clock_now();
    turn_enter(turn, PHASE_BOOT, "Its power was cut and given back, so nothing of its jobs runs there any more");
    if (power == POWER_STAYS_OFF) {
        repair_add_evidence(ctx, repair, fault);
        turn_enter(turn, PHASE_REPLACE, "It does not boot");
    }
    turn_look(turn);
    return !failed(ctx);
}

static bool must_wait_for_jobs(Turn *turn) {
    TextList jobs = turn->jobs.occupying;
    Arena *arena = turn->ctx->arena;
    return jobs.count && turn_wait_for(turn, text_format(arena, "It waits for job%s %s", jobs.count > 1 ? "s" : "",
                                                         text_name_some(arena, jobs, JOBS_NAMED)));
}

static bool must_wait_for_others(Turn *turn) {
    const char *title = repair_other_operation(turn->ctx, turn->repair);
    return title && turn_wait_for(turn, text_format(turn->ctx->arena, "It waits for \"%s\"", title));
}

// Whether a machine that has been repaired before goes to replacement, or to a person, and not back into service.
static bool has_failed_too_often(Turn *turn) {
    Context *ctx = turn->ctx;
    int64_t reboots = repair_earlier_reboots(ctx, turn->repair);
    if (!reboots)
        return false;
    const char *obstacle = repair_obstacle_to_replacing(ctx, turn->repair);
    const char *story = text_format(ctx->arena, "It has failed %s times in three days", DB_INT(reboots + 1));
    if (!obstacle)
        return turn_enter(turn, PHASE_REPLACE, story);
    return reboots >= REBOOTS_FORGIVEN && !turn->repair->approved_at &&
           turn_give_up(turn, text_format(ctx->arena, "%s, and %s", story, obstacle));
}

static bool reboot_when_empty(Turn *turn) {
    Repair *repair = turn->repair;
    if (turn->jobs.only_stuck && !repair->power_cut_at)
        return repair_log(turn->ctx, repair, "The jobs that it hit cannot be killed") && cut_power(turn);
    // A replacement would wait for ever for jobs that cannot be killed, so it comes after the reboot.
    if (must_wait_for_others(turn) ||
        (!turn->jobs.only_stuck && (must_wait_for_jobs(turn) || has_failed_too_often(turn))))
        return !failed(turn->ctx);
    repair->phase = PHASE_REBOOT;
    if (!turn_look(turn)) {
        repair->phase = PHASE_RESCUE;
        return !failed(turn->ctx);
    }
    repair->boot = turn->worker->boot;
    repair->power_cut_at = 0;
    db_begin(turn->ctx);
    if ((repair->operation_id = repair_queue_reboot(turn->ctx, repair)))
        turn_enter(turn, PHASE_REBOOT, "Rebooting it");
    return db_end(turn->ctx);
}

// An idle worker gets the time of a boot, in case root has rebooted it. Without a power switch there is no telling
// whether its jobs still run, so they are left to Slurm, and the machine is replaced once it is clearly not booting.
static bool rescue_from_silence(Turn *turn) {
    Repair *repair = turn->repair;
    bool is_overdue = turn->ctx->now - turn->silent_since >= turn->hands->boot_ms;
    if (!turn->silent_since)
        return turn->worker->fresh && turn_worker_is_down(turn) ? reboot_when_empty(turn)
                                                                : turn_wait_for(turn, "It waits for its next answer");
    if (!repair->power_cut_at)
        return turn->jobs.lost || is_overdue ? cut_power(turn)
                                             : turn_wait_for(turn, "It has no jobs, and may be booting");
    if (!is_overdue || !turn_worker_is_down(turn))
        return turn_wait_for(turn, "It waits for Slurm's time-out, or for the worker to answer");
    return turn_enter(turn, PHASE_REPLACE, "It has not come back");
}

static bool rescue(Turn *turn) {
    Repair *repair = turn->repair;
    if (!turn->may_act || turn_needs_persons_leave(turn))
        return true;
    if (repair->kind == FAULT_SILENCE && turn_worker_has_booted(turn))
        return turn_enter(turn, PHASE_BOOT, NULL);
    if (repair->kind == FAULT_SILENCE)
        return rescue_from_silence(turn);
    return turn->worker->fresh ? reboot_when_empty(turn) : turn_wait_for(turn, "It waits for its next answer");
}

static bool follow_reboot(Turn *turn) {
    const Operation *operation = repair_operation(turn->ctx, turn->repair);
    if (operation && !operation_is_finished(operation))
        return true;
    if (operation && operation->state != OPERATION_SUCCEEDED &&
        (turn->worker->fresh || operation->state == OPERATION_CANCELLED))
        return turn_give_up(turn, text_or(operation->error, "Its reboot was cancelled"));
    turn->repair->operation_id = 0;
    // Without an operation, the turn that was to queue it was cut short.
    return turn_enter(turn, operation ? PHASE_BOOT : PHASE_RESCUE, NULL);
}

static bool fail_again(Turn *turn, const char *cause, const char *evidence) {
    repair_add_evidence(turn->ctx, turn->repair, text_format(turn->ctx->arena, "After the reboot: %s", cause));
    repair_add_evidence(turn->ctx, turn->repair, evidence);
    turn->repair->operation_id = 0;
    turn->repair->boot = turn->worker->boot;
    return turn_enter(turn, PHASE_REPLACE, text_format(turn->ctx->arena, "The reboot did not mend it. %s", cause));
}

// A driver that has lost a GPU often hangs the shutdown too.
static bool await_boot(Turn *turn) {
    const Repair *repair = turn->repair;
    int64_t waited = turn->ctx->now - repair->phase_at;
    if (waited < turn->hands->boot_ms || (!turn->silent_since && !turn->worker->fresh))
        return turn_wait_for(turn, "It waits for the boot");
    if (turn->worker->fresh && !turn->jobs.only_stuck && must_wait_for_jobs(turn))
        return true;
    if (!repair->power_cut_at)
        return repair_log(turn->ctx, repair, "It has not booted") && cut_power(turn);
    if (turn->worker->fresh)
        return turn_give_up(
            turn, "It still answers from the same boot, so neither the reboot nor a power command has worked");
    return waited < 2 * turn->hands->boot_ms || turn_enter(turn, PHASE_REPLACE, "It has not come back");
}

static bool follow_boot(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    if (!turn_worker_has_booted(turn) && !(turn->worker->fresh && !repair->boot))
        return await_boot(turn);
    if (turn->symptom && turn->symptom->kind != FAULT_CHECK)
        return fail_again(turn, turn->symptom->cause, turn->symptom->evidence);
    if (!turn_worker_is_sound(turn))
        return ctx->now - turn->worker->booted_at < JOIN_PATIENCE_MS
                   ? turn_wait_for(turn, "It has booted, and waits for its GPUs and for Slurm")
                   : turn_give_up(turn, "It has booted, but has not joined Slurm");
    if (must_wait_for_jobs(turn) || has_failed_too_often(turn) || !turn_look(turn))
        return !failed(ctx);
    if (turn_worker_is_set_aside(turn) || repair_other_operation(ctx, repair))
        return turn_enter(turn, PHASE_RETURN, "It has booted, and shows no fault");
    db_begin(ctx);
    const Cluster *cluster = cluster_get(ctx, repair->cluster_id);
    if (cluster && (repair->operation_id = checks_queue_after_repair(ctx, cluster, repair->node)))
        turn_enter(turn, PHASE_CHECK, "It has booted, and shows no fault. Checking it");
    return db_end(ctx);
}

// A check that could not run is no reason to keep a worker out of service, unless the worker had failed it.
static bool follow_check(Turn *turn) {
    const Operation *operation = repair_operation(turn->ctx, turn->repair);
    if (operation && !operation_is_finished(operation))
        return true;
    const CheckFailure *failure = checks_failure_since(turn->ctx, turn->repair->node_id, turn->repair->phase_at);
    if (failure)
        return fail_again(turn, failure->cause, failure->evidence);
    if (turn->symptom)
        return fail_again(turn, turn->symptom->cause, turn->symptom->evidence);
    if (turn->repair->kind == FAULT_CHECK &&
        checks_failure_since(turn->ctx, turn->repair->node_id, turn->repair->began_at - DAY_MS))
        return turn_give_up(turn, "The check that it had failed could not be run again");
    bool has_run = checks_have_run_since(turn->ctx, turn->repair->node_id, turn->repair->phase_at);
    turn_enter(turn, PHASE_RETURN, has_run ? "The check has found no fault" : "No active check could be run on it");
    turn->repair->operation_id = 0;
    return !failed(turn->ctx);
}

// The guard in model/nodes/worker_guard.h lifts the drain.
static bool follow_return(Turn *turn) {
    const SlurmNode *node = turn->worker->slurm;
    if (turn->symptom || turn->silent_since)
        return repair_resolve(turn->ctx, turn->repair, "rebooted", "It has failed anew");
    if (turn->snapshot_at < turn->repair->phase_at || !node || text_starts_with(node->reason, REASON_REPAIR))
        return true;
    return repair_resolve(turn->ctx, turn->repair, "rebooted",
                          node->reason ? "It is repaired, and stays out of service for another reason"
                                       : "It is back in service");
}

static bool replace(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    const Operation *operation = repair_operation(ctx, repair);
    if (operation)
        return !operation_is_finished(operation) ||
               turn_give_up(turn, text_or(operation->error, "Its replacement was cancelled"));
    if (!turn->may_act || turn_needs_persons_leave(turn) || must_wait_for_jobs(turn) || must_wait_for_others(turn))
        return true;
    db_begin(ctx);
    const char *obstacle = repair_obstacle_to_replacing(ctx, repair);
    if (obstacle)
        turn_give_up(turn, text_format(ctx->arena, "It needs another machine, but %s", obstacle));
    else if ((repair->operation_id = repair_queue_replacement(ctx, repair)))
        turn_enter(turn, PHASE_REPLACE, "Replacing it");
    return db_end(ctx);
}

static bool follow_successor(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    const Node *successor = node_named(nodes_of_cluster(ctx, repair->cluster_id), repair->node);
    if (repair_other_operation(ctx, repair) || failed(ctx))
        return !failed(ctx);
    if (!successor)
        return repair_resolve(ctx, repair, "removed", "The worker was removed from the cluster");
    if (successor->joined_at)
        return repair_resolve(ctx, repair, "replaced", "Another machine has taken its place, and is in service");
    return repair->course != COURSE_REPAIRING || replace(turn);
}

bool turn_advance(Turn *turn) {
    static bool (*const PHASES[])(Turn *) = {
        [PHASE_RESCUE] = rescue,      [PHASE_REBOOT] = follow_reboot, [PHASE_BOOT] = follow_boot,
        [PHASE_CHECK] = follow_check, [PHASE_RETURN] = follow_return, [PHASE_REPLACE] = replace,
    };
    if (turn->repair->course == COURSE_RESOLVED)
        return true;
    return turn->worker ? PHASES[turn->repair->phase](turn) : follow_successor(turn);
}
