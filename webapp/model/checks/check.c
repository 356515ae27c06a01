#include "model/checks/check.h"

#include <inttypes.h>

#include "db/db.h"
#include "model/clusters/action.h"
#include "model/operations/operation.h"

// The ids are there because a machine that takes a worker's name later was never meant.
json_t *check_parameters(Context *ctx, Id cluster_id, TextList workers, int64_t level, const char *occasion) {
    TextList ids = db_texts(ctx, "select id from nodes where cluster_id = $1 and name = any($2) and removal is null",
                            PARAMS(DB_INT(cluster_id), db_array(ctx->arena, workers)));
    return JSON_MAKE(ctx->arena, "{so so sI ss}", "nodes", json_texts(workers), "node_ids", json_texts(ids), "level",
                     (json_int_t)level, "occasion", occasion);
}

const char *check_title(Arena *arena, TextList workers, int64_t level) {
    return text_format(arena, "Check %s at level %" PRId64, action_name_workers(arena, workers), level);
}

Id check_queue(Context *ctx, const Cluster *cluster, TextList workers, int64_t level, const char *occasion) {
    json_t *parameters = check_parameters(ctx, cluster->id, workers, level, occasion);
    return operation_queue(ctx, &(OperationRequest){.kind = CHECK_KIND,
                                                    .title = check_title(ctx->arena, workers, level),
                                                    .project_id = cluster->project_id,
                                                    .cluster_id = cluster->id,
                                                    .parameters = parameters,
                                                    .cancellable = true});
}

// The short check would pass a worker whose fault only a longer one shows.
Id checks_queue_after_repair(Context *ctx, const Cluster *cluster, const char *worker) {
    int64_t level = db_int(ctx,
                           "select max(case f.test when 'dcgm' then f.level when 'nccl' then 1 else 2 end)"
                           " from check_failures f join nodes n on n.id = f.node_id"
                           " where n.cluster_id = $1 and n.name = $2 and n.removal is null",
                           PARAMS(DB_INT(cluster->id), worker));
    return check_queue(ctx, cluster, text_words(ctx->arena, worker), level ? level : CHECK_SHORT, "repair");
}

bool checks_have_run_since(Context *ctx, Id node_id, Time since) {
    return db_exists(ctx, "select from check_results where node_id = $1 and at >= $2 and verdict <> 'not_run'",
                     PARAMS(DB_INT(node_id), DB_TIME(since)));
}

const CheckFailure *checks_failure_since(Context *ctx, Id node_id, Time since) {
    Row row;
    if (!db_find(ctx,
                 "select detail, evidence from check_failures where node_id = $1 and (at >= $2) is not false"
                 " order by id desc limit 1",
                 PARAMS(DB_INT(node_id), DB_TIME(since)), &row))
        return NULL;
    CheckFailure *failure = ARENA_NEW(ctx->arena, CheckFailure);
    *failure = (CheckFailure){row_text(row, "detail"), text_or(row_text(row, "evidence"), "")};
    return failure;
}

bool checks_are_under_way(Context *ctx, Id cluster_id, const char *worker) {
    return db_exists(ctx,
                     "select from operations where cluster_id = $1 and kind = '" CHECK_KIND "'"
                     " and state in ('queued', 'running', 'waiting') and parameters -> 'nodes' ? $2",
                     PARAMS(DB_INT(cluster_id), worker));
}
