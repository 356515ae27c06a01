#include "slurm/policy.h"

#include <math.h>
#include <string.h>

#include "slurm/duration.h"

enum {
    ACCOUNT_DEPTH_MOST = 16
};

const char *policy_partition_setting(Arena *arena, const Policy *policy, const char *partition, const char *key) {
    FOR_EACH (one, policy->partitions)
        if (text_equal(one->name, partition))
            return slurm_setting(arena, one->settings, key);
    return NULL;
}

int64_t policy_schedulable_workers(const Policy *policy, const char *partition) {
    int64_t count = 0;
    FOR_EACH (kind, policy->workers)
        if (kind->schedulable && text_list_has(kind->partitions, partition))
            count += kind->count;
    return count;
}

// `holder` says whose limits are wanted; its name may be NULL, and its value is not read.
static void add_limits(Arena *arena, const Policy *policy, Limit holder, LimitList *found) {
    FOR_EACH (limit, policy->limits)
        if (holder.holder && limit->is_qos == holder.is_qos && text_equal(limit->holder, holder.holder) &&
            text_equal(limit->user, holder.user) && text_equal(limit->partition, holder.partition) &&
            (!holder.name || text_equal(limit->name, holder.name)))
            *LIST_PUSH(arena, found) = limit;
}

LimitList policy_limits_on(Arena *arena, const Policy *policy, const Job *job, const char *partition, bool of_qos,
                           const char *name) {
    LimitList found = {0};
    if (of_qos) {
        const char *of_partition = policy_partition_setting(arena, policy, partition, "QoS");
        add_limits(arena, policy, (Limit){.is_qos = true, .holder = of_partition, .name = name}, &found);
        if (!text_equal(of_partition, job->qos))
            add_limits(arena, policy, (Limit){.is_qos = true, .holder = job->qos, .name = name}, &found);
        return found;
    }
    const char *account = job->account;
    add_limits(arena, policy, (Limit){.holder = account, .user = job->user, .name = name, .partition = partition},
               &found);
    if (!found.count)
        add_limits(arena, policy, (Limit){.holder = account, .user = job->user, .name = name}, &found);
    for (int depth = 0; account && depth < ACCOUNT_DEPTH_MOST; depth++) {
        LimitList parent = {0};
        add_limits(arena, policy, (Limit){.holder = account, .name = name}, &found);
        add_limits(arena, policy, (Limit){.holder = account, .name = "ParentName"}, &parent);
        account = parent.count ? parent.items[0]->value : NULL;
    }
    return found;
}

bool policy_is_exclusive(Arena *arena, const Policy *policy, const Job *job, const char *partition) {
    // Slurm 26.05 says it in a key of its own.
    const char *exclusive = policy_partition_setting(arena, policy, partition, "Exclusive");
    return job->is_exclusive || text_equal(exclusive, "NODE") || text_equal(exclusive, "TOPO") ||
           text_equal(policy_partition_setting(arena, policy, partition, "OverSubscribe"), "EXCLUSIVE");
}

// Slurm decides how much a job gets only when it picks the nodes.
typedef struct {
    double least;
    double most;
} Span;

static Span of_whole_nodes(const Policy *policy, const Job *job, const char *partition, const char *resource) {
    Span span = {INFINITY, 0};
    FOR_EACH (kind, policy->workers) {
        double amount = (double)job->node_count * (double)(text_equal(resource, "cpu")   ? kind->cpus
                                                           : text_equal(resource, "mem") ? kind->memory_mib
                                                                                         : kind->gpus);
        if (text_list_has(kind->partitions, partition))
            span = (Span){amount < span.least ? amount : span.least, amount > span.most ? amount : span.most};
    }
    return span.least <= span.most ? span : (Span){0, INFINITY};
}

// GPUs may bring CPUs and memory that the request does not show.
static Span amount_of(const Policy *policy, const Job *job, const char *partition, bool exclusive,
                      const char *resource) {
    Span whole = of_whole_nodes(policy, job, partition, resource);
    if (text_equal(resource, "node"))
        return (Span){job->node_count, job->node_count};
    if (text_equal(resource, "gres/gpu"))
        return exclusive ? (Span){job->gpus > whole.least ? job->gpus : whole.least, whole.most}
                         : (Span){job->gpus, job->gpus};
    if (text_starts_with(resource, "gres/gpu:"))
        return (Span){0, exclusive ? whole.most : job->gpus};
    if (text_equal(resource, "cpu"))
        return exclusive ? whole : (Span){job->cpus, job->gpus ? whole.most : job->cpus};
    if (text_equal(resource, "mem"))
        return (Span){(double)job->memory_mib, exclusive || job->gpus ? whole.most : (double)job->memory_mib};
    return (Span){0, INFINITY};
}

static Fit fit_resources(Arena *arena, const Policy *policy, const Job *job, const char *partition,
                         const Limit *limit) {
    bool exclusive = policy_is_exclusive(arena, policy, job, partition);
    bool in_minutes = text_ends_with(limit->name, "Mins");
    // The parts of a heterogeneous job count together.
    Fit fit = job_is_part(job) || (in_minutes && job->limit_minutes <= 0) ? FIT_UNKNOWN : FIT_YES;
    double times = in_minutes && job->limit_minutes > 0 ? (double)job->limit_minutes : 1;
    TextList caps = text_split(arena, limit->value, ',');
    FOR_EACH_TEXT (cap, caps) {
        const char *resource = text_slice(arena, cap, strcspn(cap, "="));
        double allowed = (double)slurm_tres(arena, cap, resource);
        Span asked = amount_of(policy, job, partition, exclusive, resource);
        if (asked.least * times > allowed)
            return FIT_NO;
        if (asked.most * times > allowed)
            fit = FIT_UNKNOWN;
    }
    return fit;
}

static bool is_longer(Arena *arena, const Job *job, const char *allowed) {
    int64_t minutes;
    return allowed && duration_parse(arena, allowed, &minutes) && minutes != DURATION_UNLIMITED &&
           job->limit_minutes > minutes;
}

Fit policy_fit(Arena *arena, const Policy *policy, const Job *job, const char *partition, const Limit *limit) {
    static const char *const OF_RESOURCES[] = {"GrpTRES",   "GrpTRESRunMins", "MaxTRES",          "MaxTRESMins",
                                               "MaxTRESPU", "MaxTRESPA",      "MaxTRESRunMinsPU", "MaxTRESRunMinsPA"};
    if (text_index(limit->name, OF_RESOURCES, COUNT_OF(OF_RESOURCES)) >= 0)
        return fit_resources(arena, policy, job, partition, limit);
    if (text_equal(limit->name, "MaxWall"))
        return is_longer(arena, job, limit->value) ? FIT_NO : FIT_YES;
    if (text_starts_with(limit->name, "MaxJobs") || text_equal(limit->name, "GrpJobs"))
        return text_equal(limit->value, "0") ? FIT_NO : FIT_YES;
    return FIT_UNKNOWN;
}

const char *policy_partition_bar(Arena *arena, const Policy *policy, const Job *job, const char *partition) {
    static const char *const NODE_BOUNDS[] = {"MaxNodes", "TotalNodes"};
    const char *time = policy_partition_setting(arena, policy, partition, "MaxTime");
    if (is_longer(arena, job, time) ||
        (job->limit_minutes == DURATION_UNLIMITED && time && !text_equal(time, "UNLIMITED")))
        return "MaxTime";
    int64_t nodes;
    for (size_t i = 0; i < COUNT_OF(NODE_BOUNDS); i++)
        if (text_to_int(policy_partition_setting(arena, policy, partition, NODE_BOUNDS[i]), 0, INT32_MAX, &nodes) &&
            job->node_count > nodes)
            return NODE_BOUNDS[i];
    return text_to_int(policy_partition_setting(arena, policy, partition, "MinNodes"), 0, INT32_MAX, &nodes) &&
                   job->node_count < nodes
               ? "MinNodes"
               : NULL;
}
