#include "model/repair/repair_turn.h"

#include "db/db.h"
#include "model/checks/check.h"
#include "model/monitoring/snapshot.h"
#include "model/monitoring/watch.h"
#include "model/nodes/worker_guard.h"
#include "model/repair/repair_limits.h"
#include "model/repair/repair_operation.h"
#include "model/repair/repair_silence.h"

enum {
    BRISK_MS = SECOND_MS,
    CALM_MS = 5 * SECOND_MS,
    CALM_LOOK_MS = 30 * SECOND_MS,
    BRISK_FOR_MS = 5 * MINUTE_MS,
    GATHERING_MS = 5 * SECOND_MS, // for the other workers to be read, which may have failed in the same moment
    JOIN_PATIENCE_MS = START_GRACE_MS + 3 * MINUTE_MS,
    FOLLOW_JOBS_MS = 7 * DAY_MS,
    REBOOTS_FORGIVEN = 2, // where it cannot be replaced
    BOOTS_FORGIVEN = 2,
    JOBS_NAMED = 10,
};

typedef struct {
    Context *ctx;
    const RepairHands *hands;
    Repair *repair;
    const Worker *worker;   // NULL once its machine has left the cluster
    const Symptom *symptom; // NULL where it shows none
    Time silent_since;      // 0 unless it is dead or cut off
    Time snapshot_at;
    JobTally jobs;
    bool may_act;
    bool is_cutting_power;
} Turn;

// Where the repair waits for a person, the note says why, and stays.
static void set_note(Turn *turn, const char *note) {
    if (turn->repair->course == COURSE_REPAIRING)
        turn->repair->note = note;
}

static bool step(Turn *turn, const char *text) {
    set_note(turn, NULL);
    return repair_save(turn->ctx, turn->repair, text) && watch_ask_refresh(turn->ctx, turn->repair->cluster_id);
}

static bool enter(Turn *turn, RepairPhase phase, const char *text) {
    turn->repair->phase = phase;
    turn->repair->phase_at = clock_now();
    return step(turn, text);
}

static bool wait_for(Turn *turn, const char *note) {
    turn->repair->note = note;
    return true;
}

// Leaves the repair so that an approval starts it afresh.
static bool give_up(Turn *turn, const char *why) {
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

static bool is_held_by_person(const Turn *turn) {
    const SlurmNode *node = turn->worker ? turn->worker->slurm : NULL;
    return node && (node->is_held_by_person || node_state_is_in_maintenance(&node->state));
}

static bool needs_persons_leave(const Turn *turn) {
    return is_held_by_person(turn) && !turn->repair->approved_at;
}

static bool is_down(const Turn *turn) {
    return turn->worker->slurm && text_equal(turn->worker->slurm->state.base, "DOWN");
}

static bool has_booted(const Turn *turn) {
    return turn->worker->fresh && turn->repair->boot && !text_equal(turn->worker->boot, turn->repair->boot);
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

// Asked before whatever could disturb a job or take a machine away.
static bool may_go_on(Turn *turn) {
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
    if (repair->course == COURSE_HALTED)
        return false;
    const char *breaker = repair->kind == FAULT_BOOT ? NULL : repair_breaker(ctx, repair);
    if (breaker)
        return set_course(turn, COURSE_HALTED, breaker);
    // Jobs on a broken GPU are saved all the same, since that leaves the machine alone.
    if (is_held_by_person(turn) && (repair->kind == FAULT_SILENCE || !turn->jobs.urgent || turn->jobs.only_stuck))
        return set_course(turn, COURSE_ASKING, "A person has taken it out of service, so it waits for an approval");
    return set_course(turn, COURSE_REPAIRING, NULL) &&
           (repair->kind == FAULT_SILENCE || ctx->now - repair->opened_at >= GATHERING_MS);
}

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

// Has the controller drain the worker and see to the jobs. False where that failed, which the next turn tries again.
static bool look(Turn *turn) {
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
            set_note(turn, text_format(ctx->arena, "The controller could not be asked: %s", error_take(ctx).message));
        return false;
    }
    if (!repair->drained_at && turn->worker && text_list_has(text_split(ctx->arena, output, '\n'), "drained: yes") &&
        repair->course != COURSE_RESOLVED) {
        repair->drained_at = clock_now();
        step(turn, "Drained: it gets no new jobs");
    }
    repair_jobs_record(ctx, repair, output);
    turn->jobs = repair_jobs_tally(ctx, repair);
    return !failed(ctx);
}

static bool is_look_due(const Turn *turn, int64_t new_jobs) {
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

// The worker is drained first, so that it takes no job when it has booted.
static bool cut_power(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    turn->is_cutting_power = true;
    bool is_drained = look(turn);
    if (!is_drained || !repair_save(ctx, repair, NULL))
        return !failed(ctx);
    Time ordered_at = clock_now();
    const char *fault = NULL;
    PowerOutcome power = turn->hands->cut_power(ctx, repair, &fault);
    repair->power_cut_at = ordered_at;
    if (power == POWER_NO_SWITCH || power == POWER_IN_DOUBT)
        return step(turn, text_format(ctx->arena, "%s. Slurm's own time-out decides about its jobs",
                                      power == POWER_IN_DOUBT
                                          ? text_format(ctx->arena, "Its power could not be cut: %s", fault)
                                          : "Its site has no power command"));
    repair->cleared_at = clock_now();
    enter(turn, PHASE_BOOT, "Its power was cut and given back, so nothing of its jobs runs there any more");
    if (power == POWER_STAYS_OFF) {
        repair_add_evidence(ctx, repair, fault);
        enter(turn, PHASE_REPLACE, "It does not boot");
    }
    look(turn);
    return !failed(ctx);
}

static bool must_wait_for_jobs(Turn *turn) {
    TextList jobs = turn->jobs.occupying;
    Arena *arena = turn->ctx->arena;
    return jobs.count && wait_for(turn, text_format(arena, "It waits for job%s %s", jobs.count > 1 ? "s" : "",
                                                    text_name_some(arena, jobs, JOBS_NAMED)));
}

static bool must_wait_for_others(Turn *turn) {
    const char *title = repair_other_operation(turn->ctx, turn->repair);
    return title && wait_for(turn, text_format(turn->ctx->arena, "It waits for \"%s\"", title));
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
        return enter(turn, PHASE_REPLACE, story);
    return reboots >= REBOOTS_FORGIVEN && !turn->repair->approved_at &&
           give_up(turn, text_format(ctx->arena, "%s, and %s", story, obstacle));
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
    if (!look(turn)) {
        repair->phase = PHASE_RESCUE;
        return !failed(turn->ctx);
    }
    repair->boot = turn->worker->boot;
    repair->power_cut_at = 0;
    db_begin(turn->ctx);
    if ((repair->operation_id = repair_queue_reboot(turn->ctx, repair)))
        enter(turn, PHASE_REBOOT, "Rebooting it");
    return db_end(turn->ctx);
}

// An idle worker gets the time of a boot, in case root has rebooted it. Without a power switch there is no telling
// whether its jobs still run, so they are left to Slurm, and the machine is replaced once it is clearly not booting.
static bool rescue_from_silence(Turn *turn) {
    Repair *repair = turn->repair;
    bool is_overdue = turn->ctx->now - turn->silent_since >= turn->hands->boot_ms;
    if (!turn->silent_since)
        return turn->worker->fresh && is_down(turn) ? reboot_when_empty(turn)
                                                    : wait_for(turn, "It waits for its next answer");
    if (!repair->power_cut_at)
        return turn->jobs.lost || is_overdue ? cut_power(turn) : wait_for(turn, "It has no jobs, and may be booting");
    if (!is_overdue || !is_down(turn))
        return wait_for(turn, "It waits for Slurm's time-out, or for the worker to answer");
    return enter(turn, PHASE_REPLACE, "It has not come back");
}

static bool is_sound(const Turn *turn) {
    const Worker *worker = turn->worker;
    return worker->fresh && !turn->symptom && worker->gpus_are_sound && !worker->awaits_own_checks &&
           !worker->is_starting && worker->slurm && !text_list_has(worker->slurm->state.flags, "NOT_RESPONDING");
}

// Whether it can do without a repair. A worker that Slurm has taken jobs from may be running them still, until it
// boots.
static bool has_recovered(const Turn *turn) {
    const Repair *repair = turn->repair;
    if (!is_sound(turn) || worker_hold(turn->ctx, turn->worker) || turn->snapshot_at < repair->opened_at ||
        checks_are_under_way(turn->ctx, repair->cluster_id, repair->node))
        return false;
    bool was_resumed = turn->worker->slurm->state.schedulable && turn->snapshot_at > repair->looked_at;
    if (was_resumed || repair->kind == FAULT_GPU || repair->kind == FAULT_HARDWARE)
        return was_resumed || !checks_failure_since(turn->ctx, repair->node_id, repair->opened_at);
    if (repair->kind == FAULT_SILENCE && !has_booted(turn))
        return !is_down(turn) || !turn->jobs.lost;
    return has_booted(turn) && !checks_failure_since(turn->ctx, repair->node_id, repair->began_at - DAY_MS);
}

static bool rescue(Turn *turn) {
    Repair *repair = turn->repair;
    if (!turn->may_act || needs_persons_leave(turn))
        return true;
    if (repair->kind == FAULT_SILENCE && has_booted(turn))
        return enter(turn, PHASE_BOOT, NULL);
    if (repair->kind == FAULT_SILENCE)
        return rescue_from_silence(turn);
    return turn->worker->fresh ? reboot_when_empty(turn) : wait_for(turn, "It waits for its next answer");
}

static bool follow_reboot(Turn *turn) {
    const Operation *operation = repair_operation(turn->ctx, turn->repair);
    if (operation && !operation_is_finished(operation))
        return true;
    if (operation && operation->state != OPERATION_SUCCEEDED &&
        (turn->worker->fresh || operation->state == OPERATION_CANCELLED))
        return give_up(turn, text_or(operation->error, "Its reboot was cancelled"));
    turn->repair->operation_id = 0;
    // Without an operation, the turn that was to queue it was cut short.
    return enter(turn, operation ? PHASE_BOOT : PHASE_RESCUE, NULL);
}

static bool fail_again(Turn *turn, const char *cause, const char *evidence) {
    repair_add_evidence(turn->ctx, turn->repair, text_format(turn->ctx->arena, "After the reboot: %s", cause));
    repair_add_evidence(turn->ctx, turn->repair, evidence);
    turn->repair->operation_id = 0;
    turn->repair->boot = turn->worker->boot;
    return enter(turn, PHASE_REPLACE, text_format(turn->ctx->arena, "The reboot did not mend it. %s", cause));
}

// A driver that has lost a GPU often hangs the shutdown too.
static bool await_boot(Turn *turn) {
    const Repair *repair = turn->repair;
    int64_t waited = turn->ctx->now - repair->phase_at;
    if (waited < turn->hands->boot_ms || (!turn->silent_since && !turn->worker->fresh))
        return wait_for(turn, "It waits for the boot");
    if (turn->worker->fresh && !turn->jobs.only_stuck && must_wait_for_jobs(turn))
        return true;
    if (!repair->power_cut_at)
        return repair_log(turn->ctx, repair, "It has not booted") && cut_power(turn);
    if (turn->worker->fresh)
        return give_up(turn,
                       "It still answers from the same boot, so neither the reboot nor a power command has worked");
    return waited < 2 * turn->hands->boot_ms || enter(turn, PHASE_REPLACE, "It has not come back");
}

static bool follow_boot(Turn *turn) {
    Context *ctx = turn->ctx;
    Repair *repair = turn->repair;
    if (!has_booted(turn) && !(turn->worker->fresh && !repair->boot))
        return await_boot(turn);
    if (turn->symptom && turn->symptom->kind != FAULT_CHECK)
        return fail_again(turn, turn->symptom->cause, turn->symptom->evidence);
    if (!is_sound(turn))
        return ctx->now - turn->worker->booted_at < JOIN_PATIENCE_MS
                   ? wait_for(turn, "It has booted, and waits for its GPUs and for Slurm")
                   : give_up(turn, "It has booted, but has not joined Slurm");
    if (must_wait_for_jobs(turn) || has_failed_too_often(turn) || !look(turn))
        return !failed(ctx);
    if (is_held_by_person(turn) || repair_other_operation(ctx, repair))
        return enter(turn, PHASE_RETURN, "It has booted, and shows no fault");
    db_begin(ctx);
    const Cluster *cluster = cluster_get(ctx, repair->cluster_id);
    if (cluster && (repair->operation_id = checks_queue_after_repair(ctx, cluster, repair->node)))
        enter(turn, PHASE_CHECK, "It has booted, and shows no fault. Checking it");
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
        return give_up(turn, "The check that it had failed could not be run again");
    bool has_run = checks_have_run_since(turn->ctx, turn->repair->node_id, turn->repair->phase_at);
    enter(turn, PHASE_RETURN, has_run ? "The check has found no fault" : "No active check could be run on it");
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
               give_up(turn, text_or(operation->error, "Its replacement was cancelled"));
    if (!turn->may_act || needs_persons_leave(turn) || must_wait_for_jobs(turn) || must_wait_for_others(turn))
        return true;
    db_begin(ctx);
    const char *obstacle = repair_obstacle_to_replacing(ctx, repair);
    if (obstacle)
        give_up(turn, text_format(ctx->arena, "It needs another machine, but %s", obstacle));
    else if ((repair->operation_id = repair_queue_replacement(ctx, repair)))
        enter(turn, PHASE_REPLACE, "Replacing it");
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

// A faulty worker without jobs gets the time of a boot, since somebody may be rebooting it.
static bool has_fallen_silent(const Turn *turn) {
    return turn->silent_since && turn->worker->health != HEALTH_REBOOTING &&
           (turn->jobs.occupying.count || turn->ctx->now - turn->silent_since >= turn->hands->boot_ms);
}

static bool is_back_with_a_fault(const Turn *turn) {
    const Worker *worker = turn->worker;
    return turn->symptom && worker->fresh && !has_booted(turn) && worker->slurm && !is_down(turn) &&
           !text_list_has(worker->slurm->state.flags, "NOT_RESPONDING");
}

// What the worker has done by itself since the last turn.
static void take_news(Turn *turn) {
    Repair *repair = turn->repair;
    if (!repair->cleared_at && (repair->kind == FAULT_BOOT || has_booted(turn)))
        repair->cleared_at = turn->worker->booted_at;
    if (repair->phase != PHASE_RESCUE)
        return;
    if (repair->kind != FAULT_SILENCE && has_fallen_silent(turn)) {
        // An approval was for the jobs that the fault hit, and a power cut would end the others too.
        repair_drop_approval(turn->ctx, repair);
        repair->kind = FAULT_SILENCE;
        enter(turn, PHASE_RESCUE, "Now it answers neither the console nor the controller");
    } else if (repair->kind == FAULT_SILENCE && is_back_with_a_fault(turn)) {
        repair_jobs_spare(turn->ctx, repair, false);
        repair->kind = turn->symptom->kind;
        repair->power_cut_at = repair->looked_at = 0;
        enter(turn, PHASE_RESCUE, text_format(turn->ctx->arena, "It answers again. %s", turn->symptom->cause));
    }
}

// It has come back by itself, so only its jobs need care, unless that keeps happening.
static bool close_after_boot(Turn *turn) {
    Context *ctx = turn->ctx;
    int64_t boots = repair_earlier_boots(ctx, turn->repair);
    if (boots >= BOOTS_FORGIVEN && auto_drain_is_on(ctx, turn->repair->cluster_id))
        return give_up(
            turn, text_format(ctx->arena, "It has booted under its jobs %s times in three days", DB_INT(boots + 1)));
    return repair_resolve(ctx, turn->repair, "recovered", "It is back in service");
}

static bool recover(Turn *turn) {
    Repair *repair = turn->repair;
    if (!has_booted(turn))
        repair_jobs_spare(turn->ctx, repair, true);
    return repair_resolve(turn->ctx, repair, "recovered",
                          has_booted(turn) ? "It has booted, and shows no fault" : "It shows no fault any more") &&
           watch_ask_refresh(turn->ctx, repair->cluster_id);
}

static bool advance(Turn *turn) {
    static bool (*const PHASES[])(Turn *) = {
        [PHASE_RESCUE] = rescue,      [PHASE_REBOOT] = follow_reboot, [PHASE_BOOT] = follow_boot,
        [PHASE_CHECK] = follow_check, [PHASE_RETURN] = follow_return, [PHASE_REPLACE] = replace,
    };
    if (turn->repair->course == COURSE_RESOLVED)
        return true;
    return turn->worker ? PHASES[turn->repair->phase](turn) : follow_successor(turn);
}

// A silent worker that Drover may repair is checked after its boot, and so does not simply recover.
static void close_if_well(Turn *turn) {
    Repair *repair = turn->repair;
    bool awaits_replacing = repair->phase == PHASE_REPLACE && repair->course != COURSE_REPAIRING;
    if (!turn->worker || repair->course == COURSE_RESOLVED || (repair->phase != PHASE_RESCUE && !awaits_replacing))
        return;
    bool is_due_a_check = repair->kind == FAULT_SILENCE && repair->course == COURSE_REPAIRING && has_booted(turn);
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
    turn->may_act = (!is_at_a_choice && repair->course == COURSE_REPAIRING) || may_go_on(turn);
    if (is_look_due(turn, new_jobs) && !look(turn))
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
    int64_t pause = advance(&turn) ? pause_after(&turn) : CALM_MS;
    if (pause == BRISK_MS)
        watch_note_viewer(ctx, repair->cluster_id);
    return repair_save(ctx, repair, NULL) && repair_end_turn(ctx, repair, pause);
}
