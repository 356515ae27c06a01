#include "model/installation/unsealed.h"

#include "db/db.h"
#include "model/kit/sealed.h"

enum {
    BATCH_ROWS = 500
};

typedef struct {
    const char *name; // as in unsealed_columns
    const char *open;
    const char *write;
} Column;

// A cursor does not see the rows that are written after it was opened, so none is sealed twice.
#define COLUMN(table, column)                                                                                          \
    {                                                                                                                  \
        table "." column,                                                                                              \
            "declare unsealed cursor for select ctid, " column " as text from " table " where " column " is not null", \
            "update " table " t set " column " = sealed from unnest($1::tid[], $2::text[]) batch (place, sealed)"      \
            " where t.ctid = any($1::tid[]) and t.ctid = place"                                                        \
    }

static const Column COLUMNS[] = {
    COLUMN("sites", "sealed_power_cycle_command"),
    COLUMN("sites", "sealed_reimage_command"),
    COLUMN("sites", "sealed_attach_command"),
    COLUMN("images", "sealed_setup_script"),
    COLUMN("volumes", "sealed_mount_options"),
    COLUMN("step_outputs", "sealed_output"),
    COLUMN("operations", "sealed_error"),
    COLUMN("slurm_versions", "sealed_note"),
    COLUMN("log_lines", "sealed_text"),
};

// Each batch has an arena of its own, since all the output together may not fit in memory. False when none is left.
static bool seal_batch(Context *ctx, const Column *column) {
    Context *own = context_new(ctx->settings, ctx->db);
    Rows rows = db_query(own, text_format(own->arena, "fetch %d from unsealed", BATCH_ROWS), NO_PARAMS);
    TextList places = {0};
    TextList texts = {0};
    FOR_EACH_ROW (row, rows) {
        text_list_add(own->arena, &places, row_text(row, "ctid"));
        text_list_add(own->arena, &texts, sealed_from_text(own, row_text(row, "text")));
    }
    db_run(own, column->write, PARAMS(db_array(own->arena, places), db_array(own->arena, texts)));
    if (failed(own))
        fail(ctx, own->error.kind, "%s", own->error.message);
    context_free(own);
    return rows.count && !failed(ctx);
}

bool unsealed_columns_seal(Context *ctx) {
    TextList names = db_texts(ctx, "delete from unsealed_columns returning name", NO_PARAMS);
    for (const Column *column = COLUMNS; column < COLUMNS + COUNT_OF(COLUMNS); column++) {
        if (!text_list_has(names, column->name) || !db_run_script(ctx, column->open))
            continue;
        while (seal_batch(ctx, column))
            continue;
        db_run_script(ctx, "close unsealed");
    }
    return !failed(ctx);
}
