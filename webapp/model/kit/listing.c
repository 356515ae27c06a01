#include "model/kit/listing.h"

enum {
    USUAL_SIZES_MOST = 100
};

const char *listing_order(Context *ctx, const Listing *listing, const SortKey *keys, size_t count, const char *usual,
                          const char *tie_break) {
    const char *direction = listing->descending ? " desc" : "";
    TextList names = {0};
    for (size_t i = 0; i < count; i++) {
        if (text_equal(listing->sort, keys[i].name))
            return text_format(ctx->arena, " order by %s%s, %s%s", keys[i].column, direction, tie_break, direction);
        text_list_add(ctx->arena, &names, keys[i].name);
    }
    if (!text_is_empty(listing->sort))
        fail_field(ctx, "sort", "Sort by one of: %s", text_join(ctx->arena, names, ", "));
    return text_format(ctx->arena, " order by %s", usual);
}

Rows listing_query(Context *ctx, const Listing *listing, const char *sql, DbParams params) {
    // With the limit as a parameter, Postgres plans the query anew each time, which costs more than running it.
    if (listing->offset == 0 && listing->limit > 0 && listing->limit <= USUAL_SIZES_MOST)
        return db_query(ctx, text_format(ctx->arena, "%s limit %d", sql, (int)listing->limit), params);
    const char **values = ARENA_ARRAY(ctx->arena, const char *, params.count + 2);
    for (size_t i = 0; i < params.count; i++)
        values[i] = params.values[i];
    values[params.count] = DB_ID(listing->limit);
    values[params.count + 1] = DB_INT(listing->offset);
    sql = text_format(ctx->arena, "%s limit $%zu offset $%zu", sql, params.count + 1, params.count + 2);
    return db_query(ctx, sql, (DbParams){values, params.count + 2});
}

Rows listing_query_counted(Context *ctx, const Listing *listing, const char *count_sql, const char *sql,
                           DbParams params, int64_t *total) {
    if (!count_sql)
        count_sql = text_format(ctx->arena, "select count(*) from (%s) found", sql);
    db_begin_reading(ctx);
    *total = db_int(ctx, count_sql, params);
    Rows rows = listing_query(ctx, listing, sql, params);
    db_end_reading(ctx);
    return rows;
}
