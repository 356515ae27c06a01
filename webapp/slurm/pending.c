#include "slurm/pending.h"

#include <string.h>

#include "slurm/job_state.h"
#include "slurm/pending_limit.h"

// Slurm plans as if a job without a time limit ended after a year, and rounds that a little.
#define ENDLESS_MS (364 * (Time)DAY_MS)

enum {
    STEPS_MOST = 500000
};

// What a chain of dependencies comes to.
typedef struct {
    Waiting waiting;
    const Job *blocker; // the job at its far end that needs somebody's help
} Outlook;

typedef struct {
    Arena *arena;
    const Policy *policy;
    Outlook *outlooks; // of each awaited job. One that is still being worked out is unknown, which ends a circle
    bool *visited;
    int64_t steps_left; // a controller may send any tangle of jobs
} Chain;

bool pending_needs_policy(const Job *job) {
    if (!text_equal(job->state, "PENDING"))
        return false;
    Reason reason = pending_reason(job->reason);
    return reason.waiting != WAITING_IN_VAIN || reason.setting;
}

static Outlook outlook_of(Chain *chain, const Job *job);

// NOLINTBEGIN(misc-no-recursion): each awaited job is visited once, and their number is bounded
static Outlook outlook_of_target(Chain *chain, const char *target) {
    Outlook outlook = {WAITING_HELPS, NULL};
    bool found = false;
    chain->steps_left -= (int64_t)chain->policy->awaited.count;
    if (chain->steps_left < 0)
        return (Outlook){0};
    for (size_t i = 0; i < chain->policy->awaited.count && outlook.waiting != WAITING_IN_VAIN; i++) {
        const AwaitedJob *awaited = &chain->policy->awaited.items[i];
        if (!text_equal(awaited->target, target))
            continue;
        found = true;
        if (!chain->visited[i]) {
            chain->visited[i] = true;
            chain->steps_left -= (int64_t)chain->policy->limits.count;
            chain->outlooks[i] = outlook_of(chain, &awaited->job);
        }
        if (chain->outlooks[i].waiting != WAITING_HELPS)
            outlook = chain->outlooks[i];
    }
    return found ? outlook : (Outlook){0};
}

// "afterok:812_*+10(unfulfilled)". "singleton" names no job, so nothing is known of it.
static Outlook outlook_of_condition(Chain *chain, const Job *job, const char *condition) {
    const char *colon = strchr(condition, ':');
    if (text_ends_with(condition, "(failed)"))
        return (Outlook){WAITING_IN_VAIN, job};
    Outlook outlook =
        colon ? outlook_of_target(chain, text_slice(chain->arena, colon + 1, strcspn(colon + 1, "+("))) : (Outlook){0};
    bool needs_failure = text_starts_with(condition, "afternotok") && outlook.waiting == WAITING_HELPS;
    bool needs_one_task = text_starts_with(condition, "aftercorr") && outlook.waiting == WAITING_IN_VAIN;
    return needs_failure || needs_one_task ? (Outlook){0} : outlook;
}

// Conditions are parted by "," where all must hold, and by "?" where one is enough.
static Outlook outlook_of_dependency(Chain *chain, const Job *job) {
    bool needs_all = !strchr(job->dependency, '?');
    TextList conditions = text_split(chain->arena, job->dependency, needs_all ? ',' : '?');
    Outlook outlook = {0};
    bool all_known = true;
    FOR_EACH_TEXT (condition, conditions) {
        outlook = outlook_of_condition(chain, job, condition);
        if (outlook.waiting == (needs_all ? WAITING_IN_VAIN : WAITING_HELPS))
            return outlook;
        all_known = all_known && outlook.waiting != WAITING_UNKNOWN;
    }
    return all_known ? outlook : (Outlook){0};
}
// NOLINTEND(misc-no-recursion)

static bool has_real_estimate(const Job *job, const Policy *policy) {
    Time earliest = policy->now;
    FOR_EACH (endless, policy->endless)
        earliest = endless->started_at < earliest ? endless->started_at : earliest;
    return job->expected_at > policy->now && job->expected_at < earliest + ENDLESS_MS;
}

static bool shares_with_endless_job(Arena *arena, const Job *job, const Policy *policy) {
    TextList partitions = text_split(arena, job->partition, ',');
    FOR_EACH (endless, policy->endless)
        if (text_list_has(partitions, endless->partition))
            return true;
    return false;
}

static Explanation explain_reason(Arena *arena, const Job *job, const Policy *policy) {
    if (!text_equal(job->state, "PENDING")) {
        bool is_held = strstr(job->state, "_HOLD") || text_equal(job->state, "SPECIAL_EXIT");
        const char *meaning = job_state_meaning(job->state);
        return (Explanation){.text = meaning ? meaning : text_format(arena, "Slurm's state is %s", job->state),
                             .waiting = is_held ? WAITING_IN_VAIN : WAITING_UNKNOWN};
    }
    Reason reason = pending_reason(job->reason);
    if (reason.kind == REASON_PARTITION)
        return pending_limit_of_partition(arena, job, policy, reason);
    if (reason.setting)
        return pending_limit_of_accounting(arena, job, policy, reason);
    Explanation why = {.text = reason.text, .waiting = reason.waiting};
    if (!reason.text)
        why.text = text_format(arena, "Slurm's reason is %s", job->reason);
    else if (reason.kind == REASON_DEPENDENCY && job->dependency)
        why.text = text_format(arena, "%s: %s", reason.text, job->dependency);
    else if (reason.kind == REASON_BEGIN && job->expected_at > policy->now)
        why.text = text_format(arena, "It may not start before %.10s %.5s UTC", clock_iso(arena, job->expected_at),
                               strchr(clock_iso(arena, job->expected_at), 'T') + 1);
    else if (reason.kind == REASON_PLANNED && has_real_estimate(job, policy))
        why.waiting = WAITING_HELPS;
    return why;
}

// A job may have a dependency and show another reason, such as its earliest start.
// NOLINTNEXTLINE(misc-no-recursion)
static Explanation explain(Chain *chain, const Job *job, const Job **blocker) {
    Arena *arena = chain->arena;
    Explanation why = explain_reason(arena, job, chain->policy);
    *blocker = job;
    if (why.waiting == WAITING_IN_VAIN || !text_equal(job->state, "PENDING"))
        return why;
    if (job->dependency) {
        Outlook outlook = outlook_of_dependency(chain, job);
        if (outlook.waiting != WAITING_HELPS || pending_reason(job->reason).kind == REASON_DEPENDENCY)
            why.waiting = outlook.waiting;
        *blocker = outlook.blocker;
    }
    const char *ahead = why.waiting == WAITING_HELPS ? pending_limit_ahead(arena, job, chain->policy) : NULL;
    return ahead ? (Explanation){.text =
                                     text_format(arena, "%s. It may be kept back after that too: %s", why.text, ahead)}
                 : why;
}

// NOLINTNEXTLINE(misc-no-recursion)
static Outlook outlook_of(Chain *chain, const Job *job) {
    static const char *const PROCEEDING[] = {"RUNNING", "CONFIGURING", "COMPLETING", "SIGNALING", "RESIZING"};
    Outlook outlook = {WAITING_HELPS, NULL};
    if (text_index(job->state, PROCEEDING, COUNT_OF(PROCEEDING)) < 0)
        outlook.waiting = explain(chain, job, &outlook.blocker).waiting;
    return outlook;
}

Explanation pending_explain(Arena *arena, const Job *job, const Policy *policy) {
    static const char *const OUTLOOKS[] = {
        [WAITING_UNKNOWN] = "", [WAITING_HELPS] = " Waiting helps.", [WAITING_IN_VAIN] = " Waiting will not help."};
    if (job->ended_at || text_equal(job->state, "RUNNING"))
        return (Explanation){0};
    size_t awaited = job->dependency ? policy->awaited.count : 0;
    Chain chain = {arena, policy, ARENA_ARRAY(arena, Outlook, awaited), ARENA_ARRAY(arena, bool, awaited), STEPS_MOST};
    const Job *blocker;
    Explanation why = explain(&chain, job, &blocker);
    if (why.waiting == WAITING_IN_VAIN && blocker != job)
        why.text = text_format(arena, "%s. That needs job %s, which cannot start. %s", why.text, blocker->id,
                               explain_reason(arena, blocker, policy).text);

    ReasonKind kind = pending_reason(job->reason).kind;
    bool meets_endless = shares_with_endless_job(arena, job, policy);
    bool is_real = has_real_estimate(job, policy) && !(kind == REASON_BEGIN && meets_endless);
    bool blames_endless = why.waiting == WAITING_HELPS && kind == REASON_TURN && !is_real &&
                          (meets_endless || job->expected_at > policy->now);
    why.expected_at = why.waiting == WAITING_HELPS && is_real ? job->expected_at : 0;
    why.text =
        text_format(arena, "%s.%s%s", why.text, OUTLOOKS[why.waiting],
                    blames_endless ? " There is no start estimate, since jobs ahead of it have no time limit." : "");
    return why;
}
