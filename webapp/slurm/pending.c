#include "slurm/pending.h"

#include <fnmatch.h>
#include <string.h>

#include "slurm/duration.h"

enum {
    ACCOUNT_DEPTH_MOST = 16
};

typedef struct {
    const char *pattern;
    Waiting waiting;
    const char *text;
    const char *limit; // the setting that was hit
} Reason;

// clang-format off
static const Reason PLAIN[] = {
    {"Resources", WAITING_HELPS, "The resources that it needs are in use", NULL},
    {"Priority", WAITING_HELPS, "Jobs of higher priority are ahead of it", NULL},
    {"BeginTime", WAITING_HELPS, "Its earliest start time has not come", NULL},
    {"Dependency", WAITING_HELPS, "It depends on another job", NULL},
    {"DependencyNeverSatisfied", WAITING_IN_VAIN, "It depends on a job that ended in another way than it requires", NULL},
    {"JobHeldUser", WAITING_IN_VAIN, "It is held until its owner or an admin releases it", NULL},
    {"JobHeldAdmin", WAITING_IN_VAIN, "It is held until an admin releases it", NULL},
    {"JobHoldMaxRequeue", WAITING_IN_VAIN, "It was requeued too often, and is held until it is released", NULL},
    {"*requeued[ _]held*", WAITING_IN_VAIN, "It could not be launched, and is held until it is released", NULL},
    {"job requeued in held state", WAITING_IN_VAIN, "It was requeued, and is held until it is released", NULL},
    {"JobArrayTaskLimit", WAITING_HELPS, "As many tasks of its array run as the array allows at once", NULL},
    {"Cleaning", WAITING_HELPS, "It was requeued, and its last run is being cleaned up", NULL},
    {"Prolog", WAITING_HELPS, "The controller's prolog is running", NULL},
    {"Reservation", WAITING_HELPS, "Its reservation has not begun, or is full", NULL},
    {"ReservationDeleted", WAITING_IN_VAIN, "Its reservation was deleted", NULL},
    {"Licenses", WAITING_HELPS, "The licences that it needs are in use", NULL},
    {"ReqNodeNotAvail*eserved*", WAITING_HELPS, "The nodes that it needs are reserved", NULL},
    {"ReqNodeNotAvail*", WAITING_UNKNOWN, "A node that it needs is down, drained or reserved, and must return first", NULL},
    {"Nodes required for job are DOWN*", WAITING_UNKNOWN, "The nodes that it needs are down, drained, or kept for another partition, and must return first", NULL},
    {"NodeDown", WAITING_UNKNOWN, "A node that it needs is down, and must return first", NULL},
    {"BadConstraints", WAITING_IN_VAIN, "No node has what it asks for", NULL},
    {"InvalidAccount", WAITING_IN_VAIN, "Its account does not exist, or is not its owner's", NULL},
    {"InvalidQOS", WAITING_IN_VAIN, "Its QOS does not exist, or is closed to its owner", NULL},
    {"AccountNotAllowed", WAITING_IN_VAIN, "Its account may not use its partition", NULL},
    {"QOSNotAllowed", WAITING_IN_VAIN, "Its QOS may not use its partition", NULL},
    {"*not permitted to use this partition*", WAITING_IN_VAIN, "Its account or QOS may not use its partition", NULL},
    {"MaxMemPerLimit", WAITING_IN_VAIN, "It asks for more memory than its partition allows", NULL},
    {"AccountingPolicy", WAITING_UNKNOWN, "A limit of its account or QOS holds it back", NULL},
};

static const Reason OF_PARTITION[] = {
    {"PartitionTimeLimit", WAITING_IN_VAIN, "It asks for more time than allowed", "MaxTime"},
    {"PartitionNodeLimit", WAITING_IN_VAIN, "It asks for a number of nodes that is not allowed or not there", "MaxNodes"},
    {"PartitionConfig", WAITING_IN_VAIN, "It asks for more than there is", "TRES"},
    {"PartitionDown", WAITING_IN_VAIN, "An admin has stopped jobs from starting", "State"},
    {"PartitionInactive", WAITING_IN_VAIN, "An admin has stopped jobs from starting", "State"},
};

// Without the "QOS" or "Assoc" in front. The first that fits counts.
static const Reason OF_ACCOUNTING[] = {
    {"MaxWall*", WAITING_IN_VAIN, "It asks for more time than allowed", "MaxWall"},
    {"GrpWall*", WAITING_IN_VAIN, "The shared allowance of run time is used up", "GrpWall"},
    {"GrpJobs*", WAITING_HELPS, "As many jobs run as are allowed", "GrpJobs"},
    {"MaxJobsPerUser*", WAITING_HELPS, "Its owner runs as many jobs as are allowed", "MaxJobsPU"},
    {"MaxJobsPerAccount*", WAITING_HELPS, "Its account runs as many jobs as are allowed", "MaxJobsPA"},
    {"MaxJobs*", WAITING_HELPS, "Its owner runs as many jobs as are allowed", "MaxJobs"},
    {"Grp*RunMin*", WAITING_HELPS, "Running jobs have booked all the time that is allowed", "GrpTRESRunMins"},
    {"Grp*Min*", WAITING_IN_VAIN, "The shared allowance of resource minutes is used up", "GrpTRESMins"},
    {"Grp*", WAITING_HELPS, "It would take running jobs past a shared limit", "GrpTRES"},
    {"Max*Min*PerJob*", WAITING_IN_VAIN, "It asks for more resource minutes than one job may have", "MaxTRESMins"},
    {"Max*PerJob*", WAITING_IN_VAIN, "It asks for more than one job may have", "MaxTRES"},
    {"Max*PerNode*", WAITING_IN_VAIN, "It asks for more than a job may have on one node", "MaxTRESPerNode"},
    {"Max*PerUser*", WAITING_HELPS, "It would take its owner's jobs past their limit", "MaxTRESPU"},
    {"Max*PerAccount*", WAITING_HELPS, "It would take its account's jobs past their limit", "MaxTRESPA"},
    {"Min*", WAITING_IN_VAIN, "It asks for less than the least allowed", "MinTRES"},
};
// clang-format on

static const Reason *reason_in(const Reason *table, size_t count, const char *reason) {
    for (size_t i = 0; i < count; i++)
        if (fnmatch(table[i].pattern, reason, 0) == 0)
            return &table[i];
    return NULL;
}

static const Reason *accounting_reason(const char *reason) {
    const char *rest = text_starts_with(reason, "QOS")     ? reason + strlen("QOS")
                       : text_starts_with(reason, "Assoc") ? reason + strlen("Assoc")
                                                           : reason;
    return reason_in(OF_ACCOUNTING, COUNT_OF(OF_ACCOUNTING), rest);
}

bool pending_needs_policy(const Job *job) {
    return text_equal(job->state, "PENDING") && job->reason &&
           (text_starts_with(job->reason, "Partition") || accounting_reason(job->reason));
}

static const char *partition_setting(Arena *arena, const Job *job, const Policy *policy, const char *key) {
    for (size_t i = 0; i < policy->partitions.count; i++)
        if (text_equal(policy->partitions.items[i].name, job->partition))
            return slurm_setting(arena, policy->partitions.items[i].settings, key);
    return NULL;
}

static const Limit *limit_of(const Policy *policy, bool is_qos, const char *holder, const char *user,
                             const char *name) {
    for (size_t i = 0; holder && i < policy->limits.count; i++) {
        const Limit *limit = &policy->limits.items[i];
        if (limit->is_qos == is_qos && text_equal(limit->name, name) && text_equal(limit->holder, holder) &&
            text_equal(limit->user, user))
            return limit;
    }
    return NULL;
}

typedef LIST_OF(const Limit *) LimitList;

static void add_limit(Arena *arena, LimitList *list, const Limit *limit) {
    if (limit)
        *LIST_PUSH(arena, list) = limit;
}

// Slurm does not say which holder's limit was hit, so all that could be are named. Only shared limits add up along the
// chain; of the others the nearest counts.
static LimitList limits_on(Arena *arena, const Job *job, const Policy *policy, const char *name) {
    LimitList found = {0};
    if (text_starts_with(job->reason, "Assoc")) {
        add_limit(arena, &found, limit_of(policy, false, job->account, job->user, name));
        const char *account = job->account;
        for (int depth = 0; account && depth < ACCOUNT_DEPTH_MOST; depth++) {
            add_limit(arena, &found, limit_of(policy, false, account, "", name));
            const Limit *parent = limit_of(policy, false, account, "", "ParentName");
            account = parent ? parent->value : NULL;
        }
        if (found.count && !text_starts_with(name, "Grp"))
            found.count = 1;
        return found;
    }
    add_limit(arena, &found, limit_of(policy, true, partition_setting(arena, job, policy, "QoS"), "", name));
    if (found.count == 0)
        add_limit(arena, &found, limit_of(policy, true, job->qos, "", name));
    return found;
}

static const char *value_in_words(Arena *arena, const Job *job, const char *name, const char *value) {
    int64_t minutes;
    if ((text_equal(name, "MaxTime") || text_equal(name, "MaxWall")) && duration_parse(arena, value, &minutes))
        return text_format(arena, "a limit of %s%s%s", duration_in_words(arena, minutes),
                           job->limit_minutes ? ", and the job asks for " : "",
                           job->limit_minutes ? duration_in_words(arena, job->limit_minutes) : "");
    int64_t gpus;
    if (text_equal(name, "GrpTRES") && text_starts_with(value, "gres/gpu=") &&
        text_to_int(value + strlen("gres/gpu="), 0, INT32_MAX, &gpus))
        return text_format(arena, "a cap of %s", text_count(arena, gpus, "GPU"));
    return text_format(arena, "%s %s", name, value);
}

static bool exceeds_alone(Arena *arena, const Job *job, const Limit *limit) {
    const struct {
        const char *name;
        int64_t asked;
    } amounts[] = {{"gres/gpu", job->gpus}, {"cpu", job->cpus}, {"mem", job->memory_mib}, {"node", job->node_count}};
    if (strstr(limit->name, "Mins"))
        return false;
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        if (strstr(limit->value, text_format(arena, "%s=", amounts[i].name)) &&
            amounts[i].asked > slurm_tres(arena, limit->value, amounts[i].name))
            return true;
    return text_equal(limit->value, "0");
}

static Explanation explain_limit(Arena *arena, const Job *job, const Policy *policy, const Reason *reason) {
    LimitList limits = limits_on(arena, job, policy, reason->limit);
    TextList named = {0};
    bool too_large = false;
    for (size_t i = 0; i < limits.count; i++) {
        const Limit *limit = limits.items[i];
        const char *kind = limit->is_qos  ? "QOS"
                           : *limit->user ? text_format(arena, "%s in account", limit->user)
                                          : "account";
        text_list_format(arena, &named, "%s %s has %s", kind, limit->holder,
                         value_in_words(arena, job, limit->name, limit->value));
        too_large = too_large || (reason->waiting == WAITING_HELPS && exceeds_alone(arena, job, limit));
    }
    const char *limit =
        named.count ? text_join(arena, named, "; ") : text_format(arena, "the limit is %s", reason->limit);
    return (Explanation){text_format(arena, "%s: %s", too_large ? "By itself it is over a limit" : reason->text, limit),
                         too_large ? WAITING_IN_VAIN : reason->waiting};
}

static Explanation explain(Arena *arena, const Job *job, const Policy *policy) {
    if (!job->reason)
        return (Explanation){"The scheduler has not looked at it yet", WAITING_HELPS};
    const Reason *reason = reason_in(PLAIN, COUNT_OF(PLAIN), job->reason);
    if (reason && job->dependency && text_starts_with(job->reason, "Dependency"))
        return (Explanation){text_format(arena, "%s: %s", reason->text, job->dependency), reason->waiting};
    if (reason)
        return (Explanation){reason->text, reason->waiting};
    reason = reason_in(OF_PARTITION, COUNT_OF(OF_PARTITION), job->reason);
    if (reason) {
        const char *value = partition_setting(arena, job, policy, reason->limit);
        return (Explanation){value ? text_format(arena, "%s: partition %s has %s", reason->text, job->partition,
                                                 value_in_words(arena, job, reason->limit, value))
                                   : text_format(arena, "%s in partition %s", reason->text, job->partition),
                             reason->waiting};
    }
    reason = accounting_reason(job->reason);
    return reason ? explain_limit(arena, job, policy, reason)
                  : (Explanation){text_format(arena, "Slurm's reason is %s", job->reason), WAITING_UNKNOWN};
}

Explanation pending_explain(Arena *arena, const Job *job, const Policy *policy) {
    static const char *const OUTLOOKS[] = {
        [WAITING_UNKNOWN] = "", [WAITING_HELPS] = " Waiting helps.", [WAITING_IN_VAIN] = " Waiting will not help."};
    if (!text_equal(job->state, "PENDING"))
        return (Explanation){0};
    Explanation explanation = explain(arena, job, policy);
    explanation.text = text_format(arena, "%s.%s", explanation.text, OUTLOOKS[explanation.waiting]);
    return explanation;
}
