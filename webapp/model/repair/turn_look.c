#include "model/repair/turn_look.h"

#include "model/checks/check.h"
#include "model/nodes/worker_guard.h"

enum {
    CALM_LOOK_MS = 30 * SECOND_MS
};

// The worker's own checks forget such a fault when they find it resumed, and a new drain would hide that from them.
static bool yields_to_resume(const Turn *turn) {
    const Repair *repair = turn->repair;
    return repair->drained_at && repair->course != COURSE_REPAIRING && turn->symptom &&
           turn->symptom->kind == FAULT_HARDWARE && !node_faults_lasting(turn->worker->node_faults);
}

// NULL where Drover leaves the drain alone. Until the reboot, a fault's drain is lifted as soon as the fault has gone.
static const char *drain_reason(const Turn *turn) {
    const Repair *repair = turn->repair;
    Arena *arena = turn->ctx->arena;
    const char *for_repair = text_format(arena, REASON_REPAIR ": %s", repair->cause);
    if (turn->is_cutting_power)
        return for_repair;
    if (!turn->worker || repair->course == COURSE_RESOLVED || repair->course == COURSE_WATCHING ||
        repair->phase == PHASE_CHECK || repair->phase == PHASE_RETURN || yields_to_resume(turn) ||
        checks_are_under_way(turn->ctx, repair->cluster_id, repair->node))
        return NULL;
    if (repair->phase != PHASE_RESCUE || repair->kind == FAULT_SILENCE)
        return for_repair;
    if (repair->kind == FAULT_GPU || repair->kind == FAULT_HARDWARE)
        return text_format(arena, "%s%s", repair->kind == FAULT_GPU ? REASON_GPU_FAULT : REASON_HEALTH, repair->cause);
    return repair->kind == FAULT_BOOT && repair->course == COURSE_ATTENTION ? for_repair : NULL;
}

bool turn_look(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    RescueOrder order =
        repair_jobs_order(ctx, repair, turn->worker ? symptom_reach(ctx->arena, turn->worker) : (Reach){0});
    order.may_act = turn->may_act;
    order.is_cleared = order.is_cleared && turn->worker;
    order.drain_reason = drain_reason(turn);
    order.takes_over_drain = text_starts_with(order.drain_reason, REASON_REPAIR);
    // The write proves that this turn is still the newest.
    repair->looked_at = clock_now();
    const char *output = repair_save(ctx, repair, NULL) ? turn->hands->rescue(ctx, repair, &order) : NULL;
    if (!output) {
        if (!failed_fatally(ctx))
            turn_set_note(turn,
                          text_format(ctx->arena, "The controller could not be asked: %s", error_take(ctx).message));
        return false;
    }
    if (!repair->drained_at && turn->worker && text_list_has(text_split(ctx->arena, output, '\n'), "drained: yes") &&
        repair->course != COURSE_RESOLVED) {
        repair->drained_at = clock_now();
        turn_note_step(turn, "Drained: it gets no new jobs");
    }
    repair_jobs_record(ctx, repair, output);
    turn->jobs = repair_jobs_tally(ctx, repair);
    return !failed(ctx);
}

bool turn_is_look_due(const Turn *turn, int64_t new_jobs) {
    const Repair *repair = turn->repair;
    const SlurmNode *node = turn->worker ? turn->worker->slurm : NULL;
    Time last_change = repair->approved_at > repair->phase_at ? repair->approved_at : repair->phase_at;
    bool is_hurried = turn->may_act && turn->ctx->now - last_change < BRISK_FOR_MS;
    bool lacks_drain = drain_reason(turn) && (!repair->drained_at || (node && node->state.schedulable));
    bool awaits_first_act = turn->may_act && turn->ctx->now - last_change < 3 * GATHERING_MS;
    int64_t pause = lacks_drain || (is_hurried && turn->jobs.urgent) ? BRISK_MS
                    : awaits_first_act                               ? CALM_MS
                                                                     : CALM_LOOK_MS;
    return new_jobs || ((lacks_drain || turn->jobs.unsettled) && turn->ctx->now - repair->looked_at >= pause);
}
