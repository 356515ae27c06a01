#include "model/operations/step_log.h"

#include <string.h>

#include "base/unicode.h"
#include "db/db.h"
#include "model/kit/sealed.h"

#define PLACE(place) DB_INT((place).operation_id), DB_INT((place).position)
#define AT_PLACE " where operation_id = $1 and position = $2"

bool step_log_declare(Context *ctx, StepPlace place, const char *name, const char *title) {
    // Another version of Drover may have had another step in this place.
    return db_exists(ctx,
                     "insert into operation_steps as step (operation_id, position, name, title) values ($1, $2, $3, $4)"
                     " on conflict (operation_id, position) do update set name = $3, title = $4,"
                     "   state = case when step.name = $3 then step.state else 'pending' end"
                     " where step.name <> $3 or step.state <> 'succeeded' returning 1",
                     PARAMS(PLACE(place), name, title));
}

bool step_log_begin(Context *ctx, StepPlace place) {
    return db_run(ctx,
                  "with forgotten as (delete from step_outputs" AT_PLACE ") "
                  "update operation_steps set state = 'running', started_at = coalesce(started_at, now()),"
                  " finished_at = null, nodes_total = 0" AT_PLACE,
                  PARAMS(PLACE(place)));
}

bool step_log_expect_nodes(Context *ctx, StepPlace place, size_t count) {
    return db_run(ctx, "update operation_steps set nodes_total = $3" AT_PLACE,
                  PARAMS(PLACE(place), DB_INT((int64_t)count)));
}

const char *step_log_printable(Arena *arena, Bytes output, size_t limit) {
    Buffer text = {.arena = arena};
    if (output.size > limit) {
        output = (Bytes){output.data + output.size - limit, limit};
        buffer_add(&text, "[...] ");
    }
    for (const char *at = unicode_scrub(arena, output); *at; at++) {
        if (at[0] == '\033' && at[1] == '[') {
            // A terminal's colour or movement: parameters, then one final character.
            at += 1 + strspn(at + 2, "0123456789;?");
            at += at[1] >= '@' && at[1] <= '~';
        } else if (*at == '\n' || *at == '\t' || ((unsigned char)*at >= ' ' && *at != '\177')) {
            buffer_add_char(&text, *at);
        }
    }
    return buffer_text(&text);
}

static const char *seal_end(Context *ctx, Bytes output, size_t limit) {
    return sealed_from_text(ctx, step_log_printable(ctx->arena, output, limit));
}

bool step_log_output(Context *ctx, StepPlace place, const char *node, int exit_code, Bytes output) {
    return db_run(ctx,
                  "with ended as (delete from running_scripts" AT_PLACE " and node = $3) "
                  "insert into step_outputs (operation_id, position, node, exit_code, sealed_output, finished_at)"
                  " values ($1, $2, $3, $4, $5, now()) on conflict (operation_id, position, node)"
                  " do update set exit_code = $4, sealed_output = $5, finished_at = now()",
                  PARAMS(PLACE(place), node, DB_INT(exit_code), seal_end(ctx, output, STEP_OUTPUT_LIMIT)));
}

bool step_log_start_scripts(Context *ctx, StepPlace place, TextList nodes) {
    return db_run(ctx,
                  "insert into running_scripts (operation_id, position, node)"
                  " select distinct $1::bigint, $2::integer, unnest($3::text[])"
                  " on conflict (operation_id, position, node) do update set sealed_output = null",
                  PARAMS(PLACE(place), db_array(ctx->arena, nodes)));
}

bool step_log_end_scripts(Context *ctx, StepPlace place, TextList nodes) {
    return db_run(ctx, "delete from running_scripts" AT_PLACE " and node = any($3)",
                  PARAMS(PLACE(place), db_array(ctx->arena, nodes)));
}

TextList step_log_running_nodes(Context *ctx, Id operation_id) {
    return db_texts(ctx, "select node from running_scripts where operation_id = $1", PARAMS(DB_INT(operation_id)));
}

void step_log_progress(const Context *ctx, StepPlace place, const char *node, Bytes output) {
    Context *own = context_new(ctx->settings, ctx->db);
    db_run(own,
           "insert into running_scripts (operation_id, position, node, sealed_output) values ($1, $2, $3, $4)"
           " on conflict (operation_id, position, node) do update set sealed_output = $4",
           PARAMS(PLACE(place), node, seal_end(own, output, STEP_PROGRESS_LIMIT)));
    context_free(own);
}

bool step_log_note(Context *ctx, StepPlace place, const char *note) {
    return db_run(ctx, "update operation_steps set note = $3" AT_PLACE, PARAMS(PLACE(place), note));
}

bool step_log_succeed(Context *ctx, StepPlace place) {
    return db_run(ctx,
                  "with progress as (update operations set interruptions = 0 where id = $1),"
                  " ended as (delete from running_scripts" AT_PLACE ") "
                  "update operation_steps set state = 'succeeded', finished_at = now()" AT_PLACE,
                  PARAMS(PLACE(place)));
}

bool step_log_wait(Context *ctx, StepPlace place) {
    return db_run(ctx, "update operation_steps set state = 'waiting'" AT_PLACE, PARAMS(PLACE(place)));
}

bool step_log_stop(Context *ctx, Id operation_id, OperationState state) {
    return db_run(ctx,
                  "with stopped as (delete from running_scripts where operation_id = $1 returning *),"
                  " kept as (insert into step_outputs (operation_id, position, node, sealed_output, finished_at)"
                  "  select operation_id, position, node, sealed_output, now() from stopped"
                  "   where sealed_output is not null"
                  "  on conflict (operation_id, position, node)"
                  "  do update set exit_code = null, sealed_output = excluded.sealed_output, finished_at = now()) "
                  "update operation_steps set state = case when state = 'pending' then 'skipped' else $2 end,"
                  " finished_at = case when state <> 'pending' then now() end"
                  " where operation_id = $1 and state in ('pending', 'running', 'waiting')",
                  PARAMS(DB_INT(operation_id), operation_state_name(state)));
}
