#include "model/repair/turn.h"

#include "model/monitoring/watch.h"
#include "model/repair/repair_limits.h"
#include "model/repair/repair_mode.h"

void turn_set_note(Turn *turn, const char *note) {
    if (turn->repair->course == COURSE_REPAIRING)
        turn->repair->note = note;
}

bool turn_note_step(Turn *turn, const char *text) {
    turn_set_note(turn, NULL);
    return repair_save(turn->ctx, turn->repair, text) && watch_ask_refresh(turn->ctx, turn->repair->cluster_id);
}

bool turn_enter(Turn *turn, RepairPhase phase, const char *text) {
    turn->repair->phase = phase;
    turn->repair->phase_at = clock_now();
    return turn_note_step(turn, text);
}

bool turn_wait_for(Turn *turn, const char *note) {
    turn->repair->note = note;
    return true;
}

bool turn_give_up(Turn *turn, const char *why) {
    Repair *repair = turn->repair;
    repair_log(turn->ctx, repair, text_format(turn->ctx->arena, "Left to a person: %s", why));
    repair->course = COURSE_ATTENTION;
    repair->note = why;
    repair->phase = PHASE_RESCUE;
    repair->phase_at = clock_now();
    repair->operation_id = repair->power_cut_at = 0;
    repair->boot = turn->worker ? turn->worker->boot : repair->boot;
    return !failed(turn->ctx);
}

bool turn_worker_is_set_aside(const Turn *turn) {
    return turn->worker && slurm_node_is_set_aside(turn->worker->slurm);
}

bool turn_needs_persons_leave(const Turn *turn) {
    return turn_worker_is_set_aside(turn) && !turn->repair->approved_at;
}

bool turn_worker_is_down(const Turn *turn) {
    return turn->worker->slurm && text_equal(turn->worker->slurm->state.base, "DOWN");
}

bool turn_worker_has_booted(const Turn *turn) {
    return turn->worker->fresh && turn->repair->boot && !text_equal(turn->worker->boot, turn->repair->boot);
}

bool turn_worker_is_sound(const Turn *turn) {
    const Worker *worker = turn->worker;
    return worker->fresh && !turn->symptom && worker->gpus_are_sound && !worker->awaits_own_checks &&
           !worker->is_starting && worker->slurm && !text_list_has(worker->slurm->state.flags, "NOT_RESPONDING");
}

static bool set_course(Turn *turn, RepairCourse course, const char *note) {
    Repair *repair = turn->repair;
    bool is_news = repair->course != course;
    repair->course = course;
    if (is_news || note)
        repair->note = note;
    if (is_news)
        repair_log(turn->ctx, repair, text_or(note, "The repair goes ahead"));
    return course == COURSE_REPAIRING;
}

bool turn_may_go_on(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    RepairMode mode = repair_mode_of(ctx, repair->cluster_id);
    if (repair->course == COURSE_RESOLVED)
        return mode == REPAIR_ON || (mode == REPAIR_ASK && repair->approved_at);
    if (mode == REPAIR_OFF)
        return set_course(turn, COURSE_WATCHING, "Auto-repair is off");
    if (repair->course == COURSE_ATTENTION)
        return false;
    if (repair->approved_at)
        return set_course(turn, COURSE_REPAIRING, NULL);
    if (mode == REPAIR_ASK)
        return set_course(turn, COURSE_ASKING, "It waits for an admin's approval");
    bool is_set_aside = turn_worker_is_set_aside(turn);
    if (repair->course == COURSE_HALTED && !is_set_aside)
        return false;
    const char *breaker = repair->kind == FAULT_BOOT ? NULL : repair_breaker(ctx, repair);
    // Approve All leaves a person's worker out, so as a halted one it would keep the breaker tripped.
    if (breaker && !is_set_aside)
        return set_course(turn, COURSE_HALTED, breaker);
    // Jobs on a broken GPU are saved all the same, since that leaves the machine alone.
    if (is_set_aside && (breaker || repair->kind == FAULT_SILENCE || !turn->jobs.urgent || turn->jobs.only_stuck))
        return set_course(turn, COURSE_ASKING, "A person has taken it out of service, so it waits for an approval");
    return set_course(turn, COURSE_REPAIRING, NULL) &&
           (repair->kind == FAULT_SILENCE || ctx->now - repair->opened_at >= GATHERING_MS);
}
