#include "model/installation/secret_rotation.h"

#include <poll.h>

#include "base/secret.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/machines/console_key.h"

#define KEYS_LOCK "hashtextextended('keys', 0)"

enum {
    PATIENCE_MS = MINUTE_MS,
    PAUSE_MS = 100,
};

// One pass over one column.
typedef struct {
    const char *update;
    int64_t resealed;
    int64_t missed;
    int64_t unreadable;
} Pass;

bool keys_lock_for_backup(Context *ctx) {
    return db_run(ctx, "select pg_advisory_lock_shared(" KEYS_LOCK ")", NO_PARAMS);
}

bool keys_lock_for_rotation(Context *ctx) {
    return db_exists(ctx, "select where pg_try_advisory_lock(" KEYS_LOCK ")", NO_PARAMS) ||
           fail(ctx, ERROR_CONFLICT, "A backup or another rotation is under way. Try again when it has ended.");
}

// Quoted, so that they can stand in a statement.
static Rows sealed_columns(Context *ctx) {
    return db_query(ctx,
                    "select quote_ident(relname) as table, quote_ident(attname) as column"
                    " from pg_attribute join pg_class c on c.oid = attrelid"
                    " where relnamespace = current_schema()::regnamespace and relkind = 'r'"
                    " and starts_with(attname, 'sealed_') and not attisdropped order by 1, 2",
                    NO_PARAMS);
}

static const char *select_values(Arena *arena, Row column) {
    return text_format(arena, "select %2$s as sealed, ctid from %1$s where %2$s is not null", row_text(column, "table"),
                       row_text(column, "column"));
}

TextList secret_rotation_samples(Context *ctx) {
    TextList samples = {0};
    Rows columns = sealed_columns(ctx);
    FOR_EACH_ROW (column, columns) {
        TextList values = db_texts(ctx,
                                   text_format(ctx->arena, "%s and octet_length(%s) < 100000 limit 1000",
                                               select_values(ctx->arena, column), row_text(column, "column")),
                                   NO_PARAMS);
        FOR_EACH_TEXT (value, values)
            text_list_add(ctx->arena, &samples, value);
    }
    return samples;
}

// In an arena of its own, since a column may not fit in memory. False when no row is left.
static bool reseal_batch(Context *ctx, Pass *pass) {
    Context *own = context_new(ctx->settings, ctx->db);
    Rows rows = db_query(own, "fetch 200 from resealing", NO_PARAMS);
    TextList places = {0};
    TextList olds = {0};
    TextList news = {0};
    FOR_EACH_ROW (row, rows) {
        Bytes plain;
        SealedWith key = secret_try(own, row_text(row, "sealed"), &plain);
        pass->unreadable += key == SEALED_WITH_NEITHER;
        if (key != SEALED_WITH_FORMER)
            continue;
        text_list_add(own->arena, &places, row_text(row, "ctid"));
        text_list_add(own->arena, &olds, row_text(row, "sealed"));
        text_list_add(own->arena, &news, secret_seal(own, plain));
    }
    if (places.count && !failed(own)) {
        int64_t changed =
            db_change(own, pass->update,
                      PARAMS(db_array(own->arena, places), db_array(own->arena, olds), db_array(own->arena, news)));
        pass->resealed += changed;
        pass->missed += (int64_t)places.count - changed;
    }
    if (failed(own))
        fail(ctx, own->error.kind, "%s", own->error.message);
    bool has_more = rows.count && !failed(ctx);
    context_free(own);
    return has_more;
}

// It waits for no lock, so it can neither hold up nor deadlock with Drover's own work. A row that is locked, or has
// changed since it was read, is missed, and another pass looks at it.
static Pass reseal_once(Context *ctx, Row column) {
    Pass pass = {.update =
                     text_format(ctx->arena,
                                 "update %1$s t set %2$s = batch.new"
                                 " from unnest($1::tid[], $2::text[], $3::text[]) batch (place, old, new)"
                                 " where t.ctid = any(array(select ctid from %1$s where ctid = any($1::tid[])"
                                 "  for no key update skip locked)) and t.ctid = batch.place and t.%2$s = batch.old",
                                 row_text(column, "table"), row_text(column, "column"))};
    db_run_script(
        ctx, text_format(ctx->arena, "declare resealing cursor with hold for %s", select_values(ctx->arena, column)));
    while (reseal_batch(ctx, &pass))
        continue;
    db_run_script(ctx, "close resealing");
    return pass;
}

static bool reseal_all(Context *ctx, Resealing *outcome) {
    *outcome = (Resealing){0};
    Rows columns = sealed_columns(ctx);
    FOR_EACH_ROW (column, columns) {
        Pass pass = reseal_once(ctx, column);
        int64_t deadline = clock_ticks_ms() + PATIENCE_MS;
        for (outcome->resealed += pass.resealed; pass.missed && !failed(ctx); outcome->resealed += pass.resealed) {
            if (clock_ticks_ms() > deadline)
                return fail(ctx, ERROR_CONFLICT, "Rows of %s stay locked. Nothing is lost: run the command again.",
                            row_text(column, "table"));
            poll(NULL, 0, PAUSE_MS);
            pass = reseal_once(ctx, column);
        }
        outcome->unreadable += pass.unreadable;
    }
    return !failed(ctx);
}

// They may have sealed with the former key what nobody sees yet.
static void await_open_transactions(Context *ctx) {
    TextList now = db_texts(ctx, "select clock_timestamp()", NO_PARAMS);
    int64_t deadline = clock_ticks_ms() + PATIENCE_MS;
    while (now.count && clock_ticks_ms() < deadline &&
           db_exists(ctx,
                     "select from pg_stat_activity where datname = current_database()"
                     " and starts_with(application_name, 'drover') and xact_start < $1",
                     PARAMS(now.items[0])))
        poll(NULL, 0, PAUSE_MS);
}

// Another host reads its own copy of the file.
static bool check_hosts(Context *ctx) {
    TextList others =
        db_texts(ctx,
                 "select distinct coalesce(host(client_addr), 'the database''s host') from pg_stat_activity"
                 " where datname = current_database() and starts_with(application_name, 'drover')"
                 " and client_addr is distinct from inet_client_addr() order by 1",
                 NO_PARAMS);
    if (others.count)
        fail(ctx, ERROR_CONFLICT,
             "Drover also runs on %s, which could not read the new key's secrets. Stop it there, rotate, and copy the "
             "key file over before you start it.",
             text_join(ctx->arena, others, ", "));
    return !failed(ctx);
}

// The first resealing finishes any earlier rotation, since replacing the key drops the one before.
bool secret_rotation_run(Context *ctx, Resealing *outcome) {
    if (!keys_lock_for_rotation(ctx) || !check_hosts(ctx) ||
        (console_key_public(ctx) && !console_key_private(ctx, &(Bytes){0})) || !reseal_all(ctx, outcome) ||
        !audit_record(ctx, 0, "secret-key.rotate", "secret.key", "begun") || !secret_replace_key(ctx))
        return false;
    await_open_transactions(ctx);
    return reseal_all(ctx, outcome) &&
           audit_record(ctx, 0, "secret-key.rotate", "secret.key",
                        text_format(ctx->arena, "%s sealed anew", text_count(ctx->arena, outcome->resealed, "secret")));
}
