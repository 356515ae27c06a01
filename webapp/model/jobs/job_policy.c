#include "model/jobs/job_policy.h"

#include "model/jobs/job_row.h"
#include "model/slurm_config/partition_info.h"
#include "slurm/duration.h"
#include "slurm/node_state.h"
#include "slurm/pending.h"

enum {
    AWAITED_MOST = 500 // a longer chain counts as not known
};

#define TARGETS_IN(dependency) "regexp_matches(" dependency ", ':(\\d+(?:_[0-9*]+)?)', 'g') named"

// The ids from "812" to "812+~" are that job's and its parts'. Those from "812_" to "812_~" are an array's.
#define JOBS_OF_TARGET                                                                                                 \
    "live_jobs where cluster_id = $1 and ended_at is null and id collate \"C\" between rtrim(target, '*')"             \
    " and case when target like '%*' then rtrim(target, '*') || '~' else target || '+~' end"

// Follows dependencies from job to job.
static const char AWAITED_JOBS[] =
    "with recursive targets (target) as (select named[1] from unnest($2::text[]) first, " TARGETS_IN(
        "first") " union"
                 "  select named[1] from targets, lateral (select distinct dependency from " JOBS_OF_TARGET ") next,"
                 "   " TARGETS_IN(
                     "dependency") ")"
                                   " select target, awaited.* from (table targets limit $3) known, lateral ("
                                   "  select distinct on (state, reason, dependency) * from " JOBS_OF_TARGET
                                   "  order by state, reason, dependency, part) awaited limit $3 + 1";

static void read_awaited(Context *ctx, const char *cluster, TextList dependencies, Policy *policy) {
    Rows rows = db_query(ctx, AWAITED_JOBS, PARAMS(cluster, db_array(ctx->arena, dependencies), DB_INT(AWAITED_MOST)));
    // The limit may have cut the last target short.
    const char *cut = rows.count > AWAITED_MOST ? row_text(rows_at(rows, AWAITED_MOST), "target") : NULL;
    FOR_EACH_ROW (row, rows)
        if (!text_equal(row_text(row, "target"), cut))
            *LIST_PUSH(ctx->arena, &policy->awaited) = (AwaitedJob){row_text(row, "target"), job_from(row)};
}

static void read_limits(Context *ctx, const char *cluster, TextList users, Policy *policy) {
    Rows rows = db_query(ctx,
                         "select * from slurm_limits where cluster_id = $1 and (user_name = '' or user_name = any($2))"
                         " and name ~ '^(Grp|Max|Min|ParentName)'",
                         PARAMS(cluster, db_array(ctx->arena, users)));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &policy->limits) =
            (Limit){row_bool(row, "is_qos"), row_text(row, "holder"), row_text(row, "user_name"),
                    row_text(row, "name"),   row_text(row, "value"),  row_text(row, "partition")};
}

static void read_workers(Context *ctx, const char *cluster, Policy *policy) {
    Rows rows = db_query(ctx,
                         "select count(*), partitions, state, gpus, cpus, memory_mib"
                         " from slurm_nodes where cluster_id = $1 group by 2, 3, 4, 5, 6",
                         PARAMS(cluster));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &policy->workers) =
            (WorkerKind){.count = (int)row_int(row, "count"),
                         .partitions = row_texts(row, "partitions"),
                         .schedulable = node_state_parse(ctx->arena, row_text(row, "state")).schedulable,
                         .gpus = (int)row_int(row, "gpus"),
                         .cpus = (int)row_int(row, "cpus"),
                         .memory_mib = row_int(row, "memory_mib")};
}

// Partitions may share nodes, so a job counts in every partition that has one of its nodes. Slurm's backfill
// scheduler gives a year to a job that it starts without a limit.
static void read_endless(Context *ctx, const char *cluster, Policy *policy) {
    Rows rows =
        db_query(ctx,
                 "select shared, min(started_at) as started_at from (select node, min(started_at) as started_at"
                 "  from live_jobs, unnest(nodes) node where cluster_id = $1 and ended_at is null"
                 "   and state in ('RUNNING', 'SUSPENDED', 'STOPPED') and limit_minutes not between 0 and $2 - 1"
                 "  group by 1) taken"
                 " join slurm_nodes n on n.cluster_id = $1 and n.name = node, unnest(n.partitions) shared"
                 " where started_at is not null group by 1",
                 PARAMS(cluster, DB_INT(DURATION_MOST)));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &policy->endless) = (EndlessJob){row_text(row, "shared"), row_time(row, "started_at")};
}

Policy job_policy(Context *ctx, Id cluster_id, JobList jobs) {
    const char *cluster = DB_INT(cluster_id);
    Policy policy = {.now = ctx->now};
    TextList users = {0};
    TextList dependencies = {0};
    FOR_EACH (job, jobs) {
        if (!pending_needs_policy(job))
            continue;
        text_list_add(ctx->arena, &users, job->user);
        if (job->dependency && !text_list_has(dependencies, job->dependency))
            text_list_add(ctx->arena, &dependencies, job->dependency);
    }
    if (users.count == 0)
        return policy;
    if (dependencies.count)
        read_awaited(ctx, cluster, dependencies, &policy);
    FOR_EACH (awaited, policy.awaited)
        text_list_add(ctx->arena, &users, awaited->job.user);
    policy.partitions = partition_info_reported(ctx, cluster_id);
    read_limits(ctx, cluster, users, &policy);
    read_workers(ctx, cluster, &policy);
    read_endless(ctx, cluster, &policy);
    return policy;
}
