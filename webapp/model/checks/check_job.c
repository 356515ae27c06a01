#include "model/checks/check_job.h"

#include "db/db.h"
#include "model/checks/check.h"

enum {
    LARGE_GPU_MIB = 32000,
    LARGE_MESSAGE_MIB = 8192,
    SMALL_MESSAGE_MIB = 1024,
};

bool check_job_add(Context *ctx, Id operation_id, const Node *worker, const Node *partner) {
    return db_run(
        ctx,
        "insert into check_jobs (operation_id, node_id, partner_id) select $1, $2, $3 where not exists ("
        " select from check_jobs where operation_id = $1 and node_id = $2 and partner_id is not distinct from $3)",
        PARAMS(DB_INT(operation_id), DB_INT(worker->id), DB_ID(partner ? partner->id : 0)));
}

CheckJobList check_jobs_unfinished(Context *ctx, Id operation_id) {
    Rows rows = db_query(ctx, "select * from check_jobs where operation_id = $1 and not is_over order by id",
                         PARAMS(DB_INT(operation_id)));
    CheckJobList jobs = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &jobs) = (CheckJob){row_int(row, "id"), row_int(row, "node_id"),
                                                   row_int(row, "partner_id"), row_time(row, "created_at")};
    return jobs;
}

bool check_job_finish(Context *ctx, Id id, const char *report, const char *excuse) {
    return db_run(ctx, "update check_jobs set is_over = true, report = $2, excuse = $3 where id = $1",
                  PARAMS(DB_INT(id), report, excuse));
}

TrialList check_job_trials(Context *ctx, Id operation_id) {
    Rows rows = db_query(ctx,
                         "select n.name, p.name as partner, report, excuse from check_jobs j"
                         " join nodes n on n.id = j.node_id left join nodes p on p.id = j.partner_id"
                         " where operation_id = $1 and is_over order by j.id",
                         PARAMS(DB_INT(operation_id)));
    TrialList trials = {0};
    FOR_EACH_ROW (row, rows) {
        Trial *trial = LIST_PUSH(ctx->arena, &trials);
        *trial = (Trial){row_text(row, "name"), row_text(row, "partner"), .excuse = row_text(row, "excuse")};
        for (CheckTest test = 0; test < TEST_COUNT; test++)
            if ((test >= TEST_NCCL_PAIR) == (trial->partner != NULL))
                trial->of[test] = check_report_read(ctx->arena, row_text(row, "report"), test);
    }
    return trials;
}

bool check_jobs_forget(Context *ctx, Id operation_id) {
    return db_run(ctx, "delete from check_jobs where operation_id = $1", PARAMS(DB_INT(operation_id)));
}

bool check_is_behind_another(Context *ctx, Id cluster_id, Id operation_id) {
    return db_exists(ctx,
                     "select from operations where cluster_id = $1 and id < $2 and kind = '" CHECK_KIND "'"
                     " and state in ('queued', 'running', 'waiting') and parameters ->> 'occasion' <> 'repair'",
                     PARAMS(DB_INT(cluster_id), DB_INT(operation_id)));
}

int check_message_mib(int gpu_memory_mib) {
    return gpu_memory_mib >= LARGE_GPU_MIB ? LARGE_MESSAGE_MIB : SMALL_MESSAGE_MIB;
}
