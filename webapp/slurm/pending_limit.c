#include "slurm/pending_limit.h"

#include <inttypes.h>
#include <string.h>

#include "slurm/duration.h"

enum {
    PARTITIONS_MOST = 16 // of one job; the limits on one with more are not looked at
};

static TextList partitions_of(Arena *arena, const Job *job) {
    TextList partitions = text_split(arena, job->partition, ',');
    return partitions.count <= PARTITIONS_MOST ? partitions : (TextList){0};
}

static bool is_time(const char *setting) {
    return text_equal(setting, "MaxTime") || text_equal(setting, "MaxWall");
}

static const char *value_in_words(Arena *arena, const char *name, const char *value) {
    int64_t number;
    if (is_time(name) && duration_parse(arena, value, &number))
        return number == DURATION_UNLIMITED ? "no time limit"
                                            : text_format(arena, "a limit of %s", duration_in_words(arena, number));
    if (text_equal(name, "GrpTRES") && text_starts_with(value, "gres/gpu=") &&
        text_to_int(value + strlen("gres/gpu="), 0, INT32_MAX, &number))
        return text_format(arena, "a cap of %s", text_count(arena, number, "GPU"));
    return text_format(arena, "%s %s", name, value);
}

static const char *limit_in_words(Arena *arena, const Limit *limit) {
    const char *kind = limit->is_qos  ? "QOS"
                       : *limit->user ? text_format(arena, "%s in account", limit->user)
                                      : "account";
    return text_format(arena, "%s %s has %s%s%s", kind, limit->holder, value_in_words(arena, limit->name, limit->value),
                       *limit->partition ? " in partition " : "", limit->partition);
}

static const char *setting_in_words(Arena *arena, const Policy *policy, const char *partition, const char *setting) {
    const char *value = policy_partition_setting(arena, policy, partition, setting);
    bool tells = value && !text_equal(value, "ALL") && (is_time(setting) || !text_equal(value, "UNLIMITED"));
    return tells ? text_format(arena, "partition %s has %s", partition, value_in_words(arena, setting, value))
                 : text_format(arena, "see partition %s", partition);
}

static const char *time_asked(Arena *arena, const Job *job, const char *setting) {
    return is_time(setting) && job->limit_minutes
               ? text_format(arena, ", and the job asks for %s", duration_in_words(arena, job->limit_minutes))
               : "";
}

Explanation pending_limit_of_partition(Arena *arena, const Job *job, const Policy *policy, Reason reason) {
    TextList partitions = partitions_of(arena, job);
    if (!partitions.count)
        return (Explanation){.text = reason.text};
    TextList named = {0};
    size_t barred = 0;
    FOR_EACH_TEXT (partition, partitions) {
        const char *bar = policy_partition_bar(arena, policy, job, partition);
        barred += bar != NULL;
        text_list_add(arena, &named, setting_in_words(arena, policy, partition, text_or(bar, reason.setting)));
    }
    return (Explanation){
        .text =
            text_format(arena, "%s%s: %s%s", reason.text,
                        partitions.count > 1 && barred < partitions.count ? ", at least in one of its partitions" : "",
                        text_join(arena, named, "; "), time_asked(arena, job, reason.setting)),
        .waiting = barred == partitions.count ? WAITING_IN_VAIN
                   : partitions.count == 1    ? reason.waiting
                                              : WAITING_UNKNOWN};
}

// Slurm does not say whose limit was hit, so all that could be are named. Only an account's shared limits add up along
// the chain; of the others the nearest counts.
static LimitList limits_behind(Arena *arena, const Job *job, const Policy *policy, const char *partition,
                               Reason reason) {
    LimitList limits = policy_limits_on(arena, policy, job, partition, reason.kind == REASON_QOS, reason.setting);
    if (limits.count && (reason.kind == REASON_QOS || !text_starts_with(reason.setting, "Grp")))
        limits.count = 1;
    return limits;
}

Explanation pending_limit_of_accounting(Arena *arena, const Job *job, const Policy *policy, Reason reason) {
    TextList partitions = partitions_of(arena, job);
    if (!partitions.count)
        return (Explanation){.text = reason.text};
    TextList named = {0};
    Fit best = FIT_NO;
    size_t met = 0;
    bool exclusive = false;
    FOR_EACH_TEXT (partition, partitions) {
        LimitList limits = limits_behind(arena, job, policy, partition, reason);
        Fit worst = limits.count ? FIT_YES : FIT_UNKNOWN;
        for (size_t i = 0; i < limits.count; i++) {
            const char *words = limit_in_words(arena, limits.items[i]);
            Fit fit = policy_fit(arena, policy, job, partition, limits.items[i]);
            worst = fit > worst ? fit : worst;
            if (!text_list_has(named, words))
                text_list_add(arena, &named, words);
        }
        best = worst < best ? worst : best;
        met += limits.count;
        exclusive = exclusive || policy_is_exclusive(arena, policy, job, partition);
    }
    bool is_same_everywhere = met == named.count * partitions.count;
    Waiting waiting = best == FIT_NO                    ? WAITING_IN_VAIN
                      : reason.waiting == WAITING_HELPS ? (best == FIT_YES ? WAITING_HELPS : WAITING_UNKNOWN)
                      : is_same_everywhere              ? reason.waiting
                                                        : WAITING_UNKNOWN;
    return (Explanation){
        .text = text_format(
            arena, "%s: %s%s%s",
            best == FIT_NO && reason.waiting == WAITING_HELPS ? "By itself it is over a limit" : reason.text,
            named.count ? text_join(arena, named, "; ") : text_format(arena, "the limit is %s", reason.setting),
            time_asked(arena, job, reason.setting),
            exclusive && strstr(reason.setting, "TRES") ? ". It takes whole nodes, so all their GPUs and CPUs count"
                                                        : ""),
        .waiting = waiting};
}

static const char *obstacle_in(Arena *arena, const Job *job, const Policy *policy, const char *partition) {
    const char *bar = policy_partition_bar(arena, policy, job, partition);
    const char *state = policy_partition_setting(arena, policy, partition, "State");
    if (bar || text_equal(state, "DOWN") || text_equal(state, "INACTIVE"))
        return setting_in_words(arena, policy, partition, text_or(bar, "State"));
    for (int of_qos = 0; of_qos <= 1; of_qos++) {
        LimitList limits = policy_limits_on(arena, policy, job, partition, of_qos, NULL);
        for (size_t i = 0; i < limits.count; i++)
            if (policy_fit(arena, policy, job, partition, limits.items[i]) == FIT_NO)
                return limit_in_words(arena, limits.items[i]);
    }
    int64_t workers = policy_schedulable_workers(policy, partition);
    return policy->workers.count && workers < job->node_count
               ? text_format(arena, "it needs %s, and partition %s has %" PRId64 " in service",
                             text_count(arena, job->node_count, "node"), partition, workers)
               : NULL;
}

const char *pending_limit_ahead(Arena *arena, const Job *job, const Policy *policy) {
    TextList partitions = partitions_of(arena, job);
    TextList obstacles = {0};
    FOR_EACH_TEXT (partition, partitions) {
        const char *obstacle = obstacle_in(arena, job, policy, partition);
        if (!obstacle)
            return NULL;
        if (!text_list_has(obstacles, obstacle))
            text_list_add(arena, &obstacles, obstacle);
    }
    return obstacles.count ? text_join(arena, obstacles, "; ") : NULL;
}
