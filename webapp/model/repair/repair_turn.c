#include "model/repair/repair_turn.h"

#include "db/db.h"
#include "model/checks/check.h"
#include "model/monitoring/snapshot.h"
#include "model/monitoring/watch.h"
#include "model/nodes/worker_guard.h"
#include "model/repair/repair_limits.h"
#include "model/repair/repair_silence.h"
#include "model/repair/turn_look.h"
#include "model/repair/turn_phases.h"

enum {
    FOLLOW_JOBS_MS = 7 * DAY_MS,
    BOOTS_FORGIVEN = 2,
};

// Whether it can do without a repair. A worker that Slurm has taken jobs from may be running them still, until it
// boots.
static bool has_recovered(const Turn *turn) {
    const Repair *repair = turn->repair;
    if (!turn_worker_is_sound(turn) || worker_hold(turn->ctx, turn->worker) || turn->snapshot_at < repair->opened_at ||
        checks_are_under_way(turn->ctx, repair->cluster_id, repair->node))
        return false;
    bool was_resumed = turn->worker->slurm->state.schedulable && turn->snapshot_at > repair->looked_at;
    if (was_resumed || repair->kind == FAULT_GPU || repair->kind == FAULT_HARDWARE)
        return was_resumed || !checks_failure_since(turn->ctx, repair->node_id, repair->opened_at);
    if (repair->kind == FAULT_SILENCE && !turn_worker_has_booted(turn))
        return !turn_worker_is_down(turn) || !turn->jobs.lost;
    return turn_worker_has_booted(turn) && !checks_failure_since(turn->ctx, repair->node_id, repair->began_at - DAY_MS);
}

// A faulty worker without jobs gets the time of a boot, since somebody may be rebooting it.
static bool has_fallen_silent(const Turn *turn) {
    return turn->silent_since && turn->worker->health != HEALTH_REBOOTING &&
           (turn->jobs.occupying.count || turn->ctx->now - turn->silent_since >= turn->hands->boot_ms);
}

static bool is_back_with_a_fault(const Turn *turn) {
    const Worker *worker = turn->worker;
    return turn->symptom && worker->fresh && !turn_worker_has_booted(turn) && worker->slurm &&
           !turn_worker_is_down(turn) && !text_list_has(worker->slurm->state.flags, "NOT_RESPONDING");
}

// What the worker has done by itself since the last turn.
static void take_news(Turn *turn) {
    Repair *repair = turn->repair;
    if (!repair->cleared_at && (repair->kind == FAULT_BOOT || turn_worker_has_booted(turn)))
        repair->cleared_at = turn->worker->booted_at;
    if (repair->phase != PHASE_RESCUE)
        return;
    if (repair->kind != FAULT_SILENCE && has_fallen_silent(turn)) {
        // An approval was for the jobs that the fault hit, and a power cut would end the others too.
        repair_drop_approval(turn->ctx, repair);
        repair->kind = FAULT_SILENCE;
        turn_enter(turn, PHASE_RESCUE, "Now it answers neither the console nor the controller");
    } else if (repair->kind == FAULT_SILENCE && is_back_with_a_fault(turn)) {
        repair_jobs_spare(turn->ctx, repair, false);
        repair->kind = turn->symptom->kind;
        repair->power_cut_at = repair->looked_at = 0;
        turn_enter(turn, PHASE_RESCUE, text_format(turn->ctx->arena, "It answers again. %s", turn->symptom->cause));
    }
}

// It has come back by itself, so only its jobs need care, unless that keeps happening.
static bool close_after_boot(Turn *turn) {
    Context *ctx = turn->ctx;
    int64_t boots = repair_earlier_boots(ctx, turn->repair);
    if (boots >= BOOTS_FORGIVEN && auto_drain_is_on(ctx, turn->repair->cluster_id))
        return turn_give_up(
            turn, text_format(ctx->arena, "It has booted under its jobs %s times in three days", DB_INT(boots + 1)));
    return repair_resolve(ctx, turn->repair, "recovered", "It is back in service");
}

static bool recover(Turn *turn) {
    Repair *repair = turn->repair;
    if (!turn_worker_has_booted(turn))
        repair_jobs_spare(turn->ctx, repair, true);
    return repair_resolve(turn->ctx, repair, "recovered",
                          turn_worker_has_booted(turn) ? "It has booted, and shows no fault"
                                                       : "It shows no fault any more") &&
           watch_ask_refresh(turn->ctx, repair->cluster_id);
}

// A silent worker that Drover may repair is checked after its boot, and so does not simply recover.
static void close_if_well(Turn *turn) {
    Repair *repair = turn->repair;
    bool awaits_replacing = repair->phase == PHASE_REPLACE && repair->course != COURSE_REPAIRING;
    if (!turn->worker || repair->course == COURSE_RESOLVED || (repair->phase != PHASE_RESCUE && !awaits_replacing))
        return;
    bool is_due_a_check =
        repair->kind == FAULT_SILENCE && repair->course == COURSE_REPAIRING && turn_worker_has_booted(turn);
    if (repair->kind == FAULT_BOOT && repair->course != COURSE_ATTENTION && !repair->approved_at)
        close_after_boot(turn);
    else if (!is_due_a_check && has_recovered(turn))
        recover(turn);
}

static int64_t pause_after(const Turn *turn) {
    const Repair *repair = turn->repair;
    int64_t age = turn->ctx->now - repair->phase_at;
    bool is_new = turn->ctx->now - repair->opened_at < MINUTE_MS;
    if (repair->course == COURSE_RESOLVED && !is_new && (!turn->jobs.unsettled || age > FOLLOW_JOBS_MS))
        return 0;
    bool is_busy = repair->course == COURSE_REPAIRING || (turn->may_act && turn->jobs.urgent);
    return is_busy && age < BRISK_FOR_MS ? BRISK_MS : CALM_MS;
}

static void see_to_jobs(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    int64_t new_jobs = 0;
    if (turn->worker && (repair->course != COURSE_RESOLVED || repair->kind == FAULT_BOOT))
        new_jobs = repair_jobs_note(ctx, repair, symptom_reach(ctx->arena, turn->worker));
    turn->jobs = repair_jobs_tally(ctx, repair);
    bool is_at_a_choice = repair->phase == PHASE_RESCUE || (repair->phase == PHASE_REPLACE && !repair->operation_id);
    turn->may_act = (!is_at_a_choice && repair->course == COURSE_REPAIRING) || turn_may_go_on(turn);
    if (turn_is_look_due(turn, new_jobs) && !turn_look(turn))
        turn->may_act = false;
}

bool repair_perform_turn(Context *ctx, Repair *repair, const RepairHands *hands) {
    Turn turn = {.ctx = ctx, .hands = hands, .repair = repair};
    Snapshot snapshot = snapshot_get(ctx, repair->cluster_id, SOURCE_CONTROLLER);
    if (snapshot.trouble || !snapshot.taken_at)
        return repair_end_turn(ctx, repair, CALM_MS);
    turn.snapshot_at = snapshot.taken_at;
    turn.jobs = repair_jobs_tally(ctx, repair);
    const Node *node = node_named(nodes_of_cluster(ctx, repair->cluster_id), repair->node);
    if (node && node->id == repair->node_id && (turn.worker = worker_find(ctx, repair->cluster_id, repair->node))) {
        turn.symptom = symptom_of(ctx, turn.worker);
        turn.silent_since = silence_since(ctx, repair->node_id);
        if (repair->course != COURSE_RESOLVED)
            take_news(&turn);
    }
    close_if_well(&turn);
    see_to_jobs(&turn);
    int64_t pause = turn_advance(&turn) ? pause_after(&turn) : CALM_MS;
    if (pause == BRISK_MS)
        watch_note_viewer(ctx, repair->cluster_id);
    return repair_save(ctx, repair, NULL) && repair_end_turn(ctx, repair, pause);
}
