#include "model/operations/task.h"

#include <string.h>

#include "db/db.h"
#include "model/installation/local_host.h"
#include "model/monitoring/watch.h"
#include "model/operations/task_overdue.h"

#define UNFINISHED "state in ('queued', 'running') and deadline > now()"

static const json_t *json_in(Context *ctx, Row row, const char *column) {
    return row_is_null(row, column) ? NULL : json_parse(ctx, bytes_of(row_text(row, column)));
}

static const char *json_or_null(Arena *arena, const json_t *value) {
    return value ? json_print(arena, value) : NULL;
}

// A task whose runner died is not updated at once, so one that is past its deadline is reported as failed when it is
// read.
static const Task *task_from(Context *ctx, Row row) {
    Task *task = ARENA_NEW(ctx->arena, Task);
    *task = (Task){.id = row_int(row, "id"),
                   .state = row_text(row, "state"),
                   .finished = !row_is_null(row, "finished_at"),
                   .error = row_text(row, "error"),
                   .output = row_text(row, "output"),
                   .result = json_in(ctx, row, "result"),
                   .created_at = row_time(row, "created_at"),
                   .finished_at = row_time(row, "finished_at"),
                   .request = {.cluster_id = row_int(row, "cluster_id"),
                               .node = row_text(row, "node"),
                               .script = row_text(row, "script"),
                               .inputs = json_in(ctx, row, "inputs"),
                               .about = json_in(ctx, row, "about"),
                               .seconds = (int)row_int(row, "seconds"),
                               .changes = row_bool(row, "changes")}};
    if (task->finished || !row_bool(row, "overdue"))
        return task;
    task->error = text_equal(task->state, "queued") ? TASK_NEVER_TAKEN : TASK_ABANDONED;
    task->state = "failed";
    task->finished = true;
    task->finished_at = row_time(row, "deadline");
    return task;
}

const Task *task_find(Context *ctx, Id cluster_id, Id id) {
    Row row;
    if (db_find(ctx,
                "select t.*, n.name as node, t.deadline <= now() as overdue from tasks t"
                " join nodes n on n.id = t.node_id where t.cluster_id = $1 and t.id = $2",
                PARAMS(DB_INT(cluster_id), DB_INT(id)), &row))
        return task_from(ctx, row);
    fail(ctx, ERROR_NOT_FOUND, "There is no such task. Tasks are kept for ten minutes");
    return NULL;
}

const Task *task_last_finished(Context *ctx, const Task *task) {
    Id id =
        task->finished
            ? 0
            : db_int(
                  ctx,
                  "select max(earlier.id) from tasks t join tasks earlier using (cluster_id, node_id, script, inputs)"
                  " where t.id = $1 and earlier.finished_at is not null",
                  PARAMS(DB_INT(task->id)));
    const Task *earlier = id ? task_find(ctx, task->request.cluster_id, id) : NULL;
    return earlier ? earlier : task;
}

static Id choose_node(Context *ctx, const TaskRequest *request) {
    NodeList nodes = nodes_of_cluster(ctx, request->cluster_id);
    FOR_EACH (node, nodes) {
        bool wanted = request->node ? text_equal(node->name, request->node) : (node->roles & request->roles) != 0;
        if (wanted && node->ssh_route && !node->released_at)
            return node->id;
    }
    fail(ctx, ERROR_CONFLICT, "%s has no machine", text_or(request->node, "The node"));
    return 0;
}

static Id find_equal(Context *ctx, const TaskRequest *request, Id node_id, const char *inputs) {
    return db_int(ctx,
                  "select max(t.id) from tasks t left join cluster_viewers v using (cluster_id)"
                  " where t.cluster_id = $1 and t.node_id = $2 and t.script = $3 and t.inputs = $4 and (" UNFINISHED
                  " or coalesce(finished_at, deadline) > greatest(now() - interval '5 s', v.refresh_asked_at))",
                  PARAMS(DB_INT(request->cluster_id), DB_INT(node_id), request->script, inputs));
}

static Id add(Context *ctx, const TaskRequest *request, Id node_id, const char *inputs) {
    Id id =
        db_int(ctx,
               "insert into tasks (cluster_id, node_id, script, inputs, seconds, changes, about, created_at, deadline)"
               " select $1, $2, $3, $4, $5, $6, $8, now(), now() + interval '30 s'"
               " where (select count(*) from tasks where cluster_id = $1 and " UNFINISHED ") < $7 returning id",
               PARAMS(DB_INT(request->cluster_id), DB_INT(node_id), request->script, inputs, DB_INT(request->seconds),
                      DB_BOOL(request->changes), DB_INT(TASK_WAITING_LIMIT), json_or_null(ctx->arena, request->about)));
    if (id)
        db_notify(ctx, TASK_CHANNEL, "");
    else
        fail(ctx, ERROR_TOO_OFTEN, "%d requests already wait for this cluster. Try again shortly", TASK_WAITING_LIMIT);
    return id;
}

const Task *task_start(Context *ctx, const TaskRequest *request) {
    Id node_id = choose_node(ctx, request);
    if (!node_id)
        return NULL;
    const char *inputs = request->inputs ? json_print(ctx->arena, request->inputs) : "{}";
    Id id = request->changes ? 0 : find_equal(ctx, request, node_id, inputs);
    if (!id)
        id = add(ctx, request, node_id, inputs);
    return id ? task_find(ctx, request->cluster_id, id) : NULL;
}

// The new deadline is the script's time plus 40 seconds to connect. A cluster runs at most four tasks at once, so one
// that hangs cannot take all of the runner's places.
const Task *task_claim(Context *ctx) {
    Row row;
    if (!db_find(ctx,
                 "update tasks set state = 'running', deadline = now() + (seconds + 40) * interval '1 s'"
                 " where id = (select id from tasks t where state = 'queued' and deadline > now() and"
                 "  (select count(*) from tasks where cluster_id = t.cluster_id and state = 'running'"
                 "   and deadline > now()) < 4 and ($1 or not is_local_cluster(cluster_id))"
                 "  order by id limit 1 for update skip locked)"
                 " returning id, cluster_id",
                 PARAMS(DB_BOOL(local_host_is_here(ctx))), &row))
        return NULL;
    return task_find(ctx, row_int(row, "cluster_id"), row_int(row, "id"));
}

// A busy controller may still carry out a request whose answer Slurm's command has stopped waiting for.
static bool went_unanswered(const char *error) {
    return error && strstr(error, "Socket timed out on send/recv");
}

bool task_finish(Context *ctx, const Task *task, TaskEnd end) {
    end.in_doubt = end.in_doubt || went_unanswered(end.error);
    db_begin(ctx);
    db_run(
        ctx,
        "update tasks set state = $2, output = $3, error = $4, in_doubt = $5, result = $6, finished_at = now() where id = $1",
        PARAMS(DB_INT(task->id), end.error ? "failed" : "succeeded", end.output, end.error, DB_BOOL(end.in_doubt),
               json_or_null(ctx->arena, end.result)));
    if (task->request.changes)
        watch_ask_refresh(ctx, task->request.cluster_id);
    db_notify(ctx, TASK_CHANNEL, "");
    return db_end(ctx);
}

bool task_sweep(Context *ctx) {
    return task_fail_overdue(ctx) &&
           db_run(ctx, "delete from tasks where finished_at < now() - interval '10 minutes'", NO_PARAMS);
}
