#include "model/operations/operation.h"

#include "model/access/audit.h"
#include "model/operations/restore_check.h"

static const char *const STATE_NAMES[] = {"queued", "running", "waiting", "succeeded", "failed", "cancelled"};

// Whether Retry may still repeat the operation, which it must not once a later one has taken over its work. Scaling up
// and down count as one kind, and work on one node does not replace that on another. Most kinds also need a running
// cluster, and a check after a restore must still be open.
#define IS_NEWEST                                                                                                                  \
    "(o.kind in ('create', 'terminate', 'delete', 'recover') or c.status = 'running')"                                             \
    " and o.parameters -> 'superseded' is null"                                                                                    \
    " and (o.kind <> 'recover' or exists (select from restore_checks where cluster_id = c.id)) and not exists ("                   \
    " select from operations later where later.cluster_id = o.cluster_id and later.id > o.id"                                      \
    "  and (later.kind in ('terminate', 'delete') or (later.kind = o.kind or later.kind like 'scale-%' and o.kind like 'scale-%')" \
    "   and later.parameters -> 'node' is not distinct from o.parameters -> 'node'"                                                \
    "   and (o.kind <> 'cache-image' or later.parameters -> 'name' = o.parameters -> 'name')))"

#define SELECT_OPERATIONS                                                                                              \
    "select o.*, c.name as cluster, u.name as requester, c.id is not null and " IS_NEWEST " as newest"                 \
    " from operations o left join clusters c on c.id = o.cluster_id left join users u on u.id = o.requested_by"

const char *operation_state_name(OperationState state) {
    return STATE_NAMES[state];
}

bool operation_is_finished(const Operation *operation) {
    return operation->state >= OPERATION_SUCCEEDED;
}

Id operation_queue(Context *ctx, const OperationRequest *request) {
    if (!restore_check_admits(ctx, request->cluster_id, request->kind))
        return 0;
    Id id = db_int(ctx,
                   "insert into operations (project_id, cluster_id, kind, title, parameters, cancellable, requested_by,"
                   " created_at) values ($1, $2, $3, $4, $5, $6, $7, $8) returning id",
                   PARAMS(DB_ID(request->project_id), DB_ID(request->cluster_id), request->kind, request->title,
                          request->parameters ? json_print(ctx->arena, request->parameters) : "{}",
                          DB_BOOL(request->cancellable), DB_ID(ctx->actor.user_id), DB_TIME(ctx->now)));
    return db_notify(ctx, OPERATION_CHANNEL, "") ? id : 0;
}

static OperationList operations_from_rows(Rows rows) {
    OperationList operations = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(rows.arena, &operations) = (Operation){
            .id = row_int(row, "id"),
            .project_id = row_int(row, "project_id"),
            .cluster_id = row_int(row, "cluster_id"),
            .cluster = row_text(row, "cluster"),
            .kind = row_text(row, "kind"),
            .title = row_text(row, "title"),
            .parameters = row_text(row, "parameters"),
            .state = (OperationState)text_index(row_text(row, "state"), STATE_NAMES, COUNT_OF(STATE_NAMES)),
            .cancellable = row_bool(row, "cancellable"),
            .cancel_requested = row_bool(row, "cancel_requested"),
            .newest = row_bool(row, "newest"),
            .error = row_text(row, "error"),
            .sealed_error = row_text(row, "sealed_error"),
            .advice = row_text(row, "advice"),
            .requested_by = row_text(row, "requester"),
            .created_at = row_time(row, "created_at"),
            .started_at = row_time(row, "started_at"),
            .finished_at = row_time(row, "finished_at"),
        };
    }
    return operations;
}

static Operation *read_operation(Context *ctx, const char *sql, DbParams params) {
    OperationList operations = operations_from_rows(db_query(ctx, sql, params));
    if (!operations.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such operation in this project");
    return operations.items;
}

Operation *operation_get(Context *ctx, Id id) {
    return read_operation(ctx, SELECT_OPERATIONS " where o.id = $1", PARAMS(DB_INT(id)));
}

Operation *operation_find(Context *ctx, Id project_id, Id id) {
    return read_operation(ctx, SELECT_OPERATIONS " where o.id = $1 and o.project_id = $2",
                          PARAMS(DB_INT(id), DB_INT(project_id)));
}

OperationList operation_list(Context *ctx, Id cluster_id, const Listing *listing, int64_t *total) {
    return operations_from_rows(listing_query_counted(
        ctx, listing, "select count(*) from operations where cluster_id = $1",
        SELECT_OPERATIONS " where o.cluster_id = $1 order by o.id desc", PARAMS(DB_INT(cluster_id)), total));
}

OperationList operations_to_announce(Context *ctx, Id cluster_id, bool with_failures) {
    return operations_from_rows(db_query(
        ctx,
        SELECT_OPERATIONS " where c.id = $1 and case when o.state in ('queued', 'running', 'waiting')"
                          "  then o.kind <> 'firewall' or c.status = 'running'"
                          "  else $3 and $4 <> all(o.dismissed_by)"
                          "   and (o.state = 'failed' or o.state = 'cancelled' and c.status = 'failed') and " IS_NEWEST
                          "   and (c.status <> 'running' or o.finished_at > $2::timestamptz - interval '1 day'"
                          "    or o.kind = 'recover' and c.id in (select cluster_id from restore_checks)"
                          "    or o.id = (select max(id) from operations where cluster_id = $1)) end"
                          " order by o.finished_at desc nulls first, o.id limit 4",
        PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now), DB_BOOL(with_failures), DB_INT(ctx->actor.user_id))));
}

bool operation_dismiss(Context *ctx, const Operation *operation) {
    if (!operation_is_finished(operation))
        return fail(ctx, ERROR_CONFLICT, "\"%s\" can be dismissed once it has ended", operation->title);
    return db_run(
        ctx,
        "update operations set dismissed_by = dismissed_by || $2::bigint where id = $1 and $2 <> all(dismissed_by)",
        PARAMS(DB_INT(operation->id), DB_INT(ctx->actor.user_id)));
}

TextList operation_kinds_under_way(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select kind from operations where cluster_id = $1 and state in ('queued', 'running', 'waiting')",
                    PARAMS(DB_INT(cluster_id)));
}

bool operation_set_parameter(Context *ctx, Id id, const char *name, const json_t *value) {
    return db_run(ctx, "update operations set parameters = jsonb_set(parameters, array[$2], $3) where id = $1",
                  PARAMS(DB_INT(id), name, json_print(ctx->arena, value)));
}

// A step may run several scripts on one node. Live output is shown in place of that node's last finished script.
// Failures come first, then what has no exit code yet, then successes.
static void read_outputs(Context *ctx, Id operation_id, int64_t position, StepRecord *step) {
    Rows rows =
        db_query(ctx,
                 "select * from (select distinct on (node) * from ("
                 "  select node, null as exit_code, sealed_output from running_scripts"
                 "   where operation_id = $1 and position = $2 and sealed_output is not null"
                 "  union all select node, exit_code, sealed_output from step_outputs"
                 "   where operation_id = $1 and position = $2) every order by node, exit_code nulls first) newest"
                 " order by exit_code is not distinct from 0, exit_code is null, node like 'worker-%',"
                 "  length(node), node",
                 PARAMS(DB_INT(operation_id), DB_INT(position)));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &step->outputs) =
            (StepOutput){row_text(row, "node"), !row_is_null(row, "exit_code"), (int)row_int(row, "exit_code"),
                         row_text(row, "sealed_output")};
}

StepRecordList operation_steps(Context *ctx, Id operation_id, bool with_outputs) {
    Rows rows = db_query(ctx,
                         "select s.*, (select count(*) from step_outputs where operation_id = s.operation_id"
                         "  and position = s.position and node <> '' and exit_code = 0 and node not in ("
                         "   select node from running_scripts where operation_id = s.operation_id"
                         "   and position = s.position)) as nodes_done"
                         " from operation_steps s where s.operation_id = $1 order by s.position",
                         PARAMS(DB_INT(operation_id)));
    StepRecordList steps = {0};
    FOR_EACH_ROW (row, rows) {
        StepRecord *step = LIST_PUSH(ctx->arena, &steps);
        *step = (StepRecord){
            .name = row_text(row, "name"),
            .title = row_text(row, "title"),
            .state = row_text(row, "state"),
            .note = row_text(row, "note"),
            .nodes_total = (int)row_int(row, "nodes_total"),
            .nodes_done = (int)row_int(row, "nodes_done"),
            .started_at = row_time(row, "started_at"),
            .finished_at = row_time(row, "finished_at"),
        };
        if (with_outputs && step->started_at)
            read_outputs(ctx, operation_id, row_int(row, "position"), step);
    }
    return steps;
}

bool operation_cancel(Context *ctx, const Operation *operation) {
    if (!operation->cancellable && !operation_is_finished(operation))
        return fail(ctx, ERROR_CONFLICT, "\"%s\" cannot be cancelled", operation->title);
    db_begin(ctx);
    if (!db_change(
            ctx,
            "update operations set cancel_requested = true where id = $1 and state in ('queued', 'running', 'waiting')",
            PARAMS(DB_INT(operation->id))))
        fail(ctx, ERROR_CONFLICT, "\"%s\" has already finished", operation->title);
    audit_record(ctx, operation->project_id, "operation.cancel", text_or(operation->cluster, ""), operation->title);
    db_notify(ctx, OPERATION_CHANNEL, "");
    return db_end(ctx);
}

bool operations_supersede(Context *ctx, Id cluster_id, const char *kinds, const json_t *reached) {
    return db_run(ctx,
                  "update operations set parameters = parameters || '{\"superseded\": true}'"
                  " where cluster_id = $1 and kind like $2 and state in ('failed', 'cancelled')"
                  " and not coalesce(parameters @> $3, false)",
                  PARAMS(DB_INT(cluster_id), kinds, reached ? json_print(ctx->arena, reached) : NULL));
}

bool operation_record_done(Context *ctx, Id id, const char *step, const char *title) {
    return !id ||
           db_run(
               ctx,
               "with done as (update operations set state = 'succeeded', started_at = $2, finished_at = $2 where id = $1)"
               " insert into operation_steps (operation_id, position, name, title, state, started_at, finished_at)"
               " values ($1, 0, $3, $4, 'succeeded', $2, $2)",
               PARAMS(DB_INT(id), DB_TIME(ctx->now), step, title));
}
