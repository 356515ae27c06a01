#include "model/catalog/catalog_entry.h"

#include "base/unicode.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/billing/ledger.h"
#include "model/billing/money.h"
#include "model/catalog/image.h"
#include "model/catalog/package_source.h"
#include "model/kit/name.h"
#include "model/kit/sealed.h"

enum {
    USERS_NAMED = 5
};

static const char LOCK[] = "catalog";

static const char *column_of(Arena *arena, const CatalogField *field) {
    if (field->flags & ENTRY_SEALED)
        return text_format(arena, "sealed_%s", field->key);
    return field->type == ENTRY_PARENT ? text_format(arena, "%s_id", field->key) : field->key;
}

static json_t *values_from_row(Context *ctx, const CatalogKind *kind, Row row) {
    json_t *stored = json_parse(ctx, bytes_of(row_text(row, "stored")));
    json_t *values = json_keep(ctx->arena, json_object());
    for (const CatalogField *field = kind->fields; field < kind->fields + kind->field_count; field++) {
        json_t *value = json_object_get(stored, column_of(ctx->arena, field));
        if (field->type == ENTRY_PARENT)
            json_object_set_new(values, field->key, json_text(row_text(row, "parent")));
        else if (field->type == ENTRY_PRICE)
            json_object_set_new(values, field->key, json_money(ctx->arena, json_integer_value(value)));
        else if (field->flags & ENTRY_SEALED)
            json_object_set_new(values, field->key, json_text(sealed_to_text(ctx, json_string_value(value))));
        else if (field->type == ENTRY_WORDS && json_is_null(value))
            json_object_set_new(values, field->key, json_array());
        else
            json_object_set(values, field->key, value);
    }
    return values;
}

// All of them where the name is NULL.
static CatalogEntryList read_entries(Context *ctx, const CatalogKind *kind, const char *name) {
    const char *parent = kind->parent ? text_format(ctx->arena, "(select name from %s where id = e.%s)",
                                                    kind->parent->table, column_of(ctx->arena, &kind->fields[1]))
                                      : "null";
    Rows rows = db_query(ctx,
                         text_format(ctx->arena,
                                     "select id, name, to_jsonb(e) as stored, %s as parent from %s e"
                                     " where retired_at is null and ($1::text is null or name = $1) order by %s",
                                     parent, kind->table, kind->order),
                         PARAMS(name));
    CatalogEntryList entries = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &entries) =
            (CatalogEntry){kind, row_int(row, "id"), row_text(row, "name"), values_from_row(ctx, kind, row)};
    return entries;
}

static CatalogEntry *entry_named(Context *ctx, const CatalogKind *kind, const char *name) {
    return read_entries(ctx, kind, text_or(name, "")).items;
}

CatalogEntryList catalog_entry_list(Context *ctx, const CatalogKind *kind) {
    return read_entries(ctx, kind, NULL);
}

CatalogEntry *catalog_entry_find(Context *ctx, const CatalogKind *kind, const char *name) {
    CatalogEntry *entry = entry_named(ctx, kind, name);
    if (!entry)
        fail(ctx, ERROR_NOT_FOUND, "There is no such %s", kind->noun);
    return entry;
}

// A request that chose this entry for a cluster holds its row. Waiting for it lets the next query see that cluster.
static void lock_row(Context *ctx, const CatalogEntry *entry) {
    db_run(ctx, text_format(ctx->arena, "select from %s where id = $1 for update", entry->kind->table),
           PARAMS(DB_INT(entry->id)));
}

CatalogEntry *catalog_entry_lock(Context *ctx, const CatalogKind *kind, const char *name) {
    db_lock(ctx, LOCK);
    CatalogEntry *entry = catalog_entry_find(ctx, kind, name);
    if (entry)
        lock_row(ctx, entry);
    return entry;
}

static TextList names_from(Context *ctx, const char *sql, Id id) {
    return sql ? db_texts(ctx, text_format(ctx->arena, "%s order by 1", sql), PARAMS(DB_INT(id))) : (TextList){0};
}

TextList catalog_entry_dependents(Context *ctx, const CatalogEntry *entry) {
    return names_from(ctx, entry->kind->dependents, entry->id);
}

TextList catalog_entry_users(Context *ctx, const CatalogEntry *entry) {
    TextList users = catalog_entry_dependents(ctx, entry);
    TextList holders = names_from(ctx, entry->kind->holders, entry->id);
    FOR_EACH_TEXT (holder, holders)
        text_list_add(ctx->arena, &users, holder);
    return users;
}

const char *catalog_name_users(Arena *arena, TextList users) {
    return text_name_some(arena, users, USERS_NAMED);
}

static const char *path_of(const CatalogDraft *draft, const char *key) {
    return text_format(draft->ctx->arena, "%s%s", draft->prefix, key);
}

static const CatalogEntry *find_parent(const CatalogDraft *draft, const CatalogKind *kind) {
    const char *key = kind->fields[1].key;
    const char *name = json_get_text(draft->values, key);
    const CatalogEntry *parent = entry_named(draft->ctx, kind->parent, name);
    if (!parent)
        fail_field(draft->ctx, path_of(draft, key), "There is no %s named %s", kind->parent->noun,
                   name_quote(draft->ctx->arena, name));
    return parent;
}

// Commands and scripts may hold secrets, so only figures are spelt out.
static const char *describe_change(Arena *arena, const CatalogField *field, const json_t *old, const json_t *new) {
    if (field->type == ENTRY_FLAG)
        return text_format(arena, "%s %s", field->key, json_is_true(new) ? "on" : "off");
    if (field->type != ENTRY_PRICE && field->type != ENTRY_NUMBER && field->type != ENTRY_TERMS)
        return field->key;
    return text_format(arena, "%s from %s to %s", field->key, text_or(catalog_field_to_text(arena, field, old), "none"),
                       text_or(catalog_field_to_text(arena, field, new), "none"));
}

static TextList check_changes(const CatalogDraft *draft, const CatalogEntry *entry) {
    Context *ctx = draft->ctx;
    const CatalogKind *kind = entry->kind;
    lock_row(ctx, entry);
    TextList dependents = catalog_entry_dependents(ctx, entry);
    TextList changes = {0};
    for (const CatalogField *field = kind->fields; field < kind->fields + kind->field_count; field++) {
        const json_t *old = json_object_get(entry->values, field->key);
        const json_t *new = json_object_get(draft->values, field->key);
        if (json_equal(old, new))
            continue;
        text_list_add(ctx->arena, &changes, describe_change(ctx->arena, field, old, new));
        if (field->flags & ENTRY_FIXED)
            fail_field(ctx, path_of(draft, field->key), "%s cannot be changed. Add another %s instead.", field->label,
                       kind->noun);
        else if ((field->flags & ENTRY_FROZEN) && dependents.count)
            fail_field(ctx, path_of(draft, field->key), "%s cannot be changed under %s. Add another %s instead.",
                       field->label, catalog_name_users(ctx->arena, dependents), kind->noun);
    }
    return changes;
}

// One statement serves every kind: Postgres turns the JSON values into the table's own column types. Table and column
// names come from the kinds' constants, never from the request.
static void store(const CatalogDraft *draft, const CatalogKind *kind, Id parent_id) {
    Context *ctx = draft->ctx;
    json_t *record = json_keep(ctx->arena, json_deep_copy(draft->values));
    TextList columns = {0};
    for (const CatalogField *field = kind->fields; field < kind->fields + kind->field_count; field++) {
        const char *column = column_of(ctx->arena, field);
        Money price;
        text_list_add(ctx->arena, &columns, column);
        if (field->type == ENTRY_PARENT)
            json_object_set_new(record, column, json_integer(parent_id));
        else if (field->flags & ENTRY_SEALED)
            json_object_set_new(record, column, json_text(sealed_from_text(ctx, json_get_text(record, field->key))));
        else if (field->type == ENTRY_PRICE &&
                 money_parse_price(ctx, field->key, field->label, json_get_text(record, column), &price))
            json_object_set_new(record, column, json_integer(price));
    }
    // Postgres may log a statement's parameters.
    for (const CatalogField *field = kind->fields; field < kind->fields + kind->field_count; field++)
        if (field->flags & ENTRY_SEALED)
            json_object_del(record, field->key);
    const char *list = text_join(ctx->arena, columns, ", ");
    const char *row = text_format(ctx->arena, "select %s from jsonb_populate_record(null::%s, $1)", list, kind->table);
    const char *text = json_print(ctx->arena, record);
    if (draft->id)
        db_run(ctx, text_format(ctx->arena, "update %s set (%s) = (%s) where id = $2", kind->table, list, row),
               PARAMS(text, DB_INT(draft->id)));
    else
        db_run(ctx, text_format(ctx->arena, "insert into %s (%s) %s", kind->table, list, row), PARAMS(text));
}

static bool record(Context *ctx, const CatalogKind *kind, const char *verb, const char *name, const char *detail) {
    return audit_record(ctx, 0, text_format(ctx->arena, "%s.%s", kind->name, verb), name, detail);
}

static bool installs_otherwise(Arena *arena, const json_t *old, const json_t *new) {
    TextList keys = text_words(arena, "release packages alternatives setup_script");
    FOR_EACH_TEXT (key, keys)
        if (!json_equal(json_object_get(old, key), json_object_get(new, key)))
            return true;
    return !package_sources_are_same(arena, json_object_get(old, "sources"), json_object_get(new, "sources"));
}

static CatalogChange *save(Context *ctx, const CatalogKind *kind, const char *prefix, const json_t *given) {
    size_t faults = ctx->error.fields.count;
    CatalogDraft draft = {.ctx = ctx, .prefix = prefix};
    draft.values = catalog_fields_read(ctx, kind->fields, kind->field_count, prefix, given);
    const CatalogEntry *parent = kind->parent ? find_parent(&draft, kind) : NULL;
    if (ctx->error.fields.count > faults || (kind->parent && !parent))
        return NULL;
    CatalogChange *change = ARENA_NEW(ctx->arena, CatalogChange);
    const CatalogEntry *entry = entry_named(ctx, kind, json_get_text(draft.values, "name"));
    *change = (CatalogChange){kind, json_get_text(draft.values, "name"), .added = !entry};
    if (entry && json_equal(entry->values, draft.values))
        return change;
    draft.id = entry ? entry->id : 0;
    draft.parent = parent ? parent->values : NULL;
    if (entry)
        change->changes = check_changes(&draft, entry);
    if (kind->check)
        kind->check(&draft);
    if (ctx->error.fields.count > faults)
        return NULL;
    store(&draft, kind, parent ? parent->id : 0);
    if (entry && kind == &CATALOG_IMAGES && installs_otherwise(ctx->arena, entry->values, draft.values))
        image_forget_worked(ctx, entry->id);
    if (entry && !failed(ctx) &&
        !text_equal(json_get_text(entry->values, "hourly_price"), json_get_text(draft.values, "hourly_price")))
        ledger_settle_all(ctx);
    record(ctx, kind, entry ? "update" : "create", change->name,
           entry ? text_join(ctx->arena, change->changes, "; ") : NULL);
    return change;
}

CatalogChange *catalog_entry_save(Context *ctx, const CatalogKind *kind, const char *prefix, const json_t *values) {
    db_lock(ctx, LOCK);
    return save(ctx, kind, prefix, values);
}

CatalogEntry *catalog_entry_add(Context *ctx, const CatalogKind *kind, const json_t *values) {
    db_begin(ctx);
    db_lock(ctx, LOCK);
    const char *name = unicode_tidy(ctx->arena, text_or(json_get_text(values, "name"), ""));
    if (entry_named(ctx, kind, name))
        fail_field(ctx, "name", "Another %s has this name", kind->noun);
    else
        save(ctx, kind, "", values);
    return db_end(ctx) ? catalog_entry_find(ctx, kind, name) : NULL;
}

CatalogEntry *catalog_entry_edit(Context *ctx, const CatalogKind *kind, const char *name, const json_t *values) {
    db_begin(ctx);
    CatalogEntry *entry = catalog_entry_lock(ctx, kind, name);
    if (entry)
        json_object_update(entry->values, (json_t *)values);
    if (entry && !text_equal(json_get_text(entry->values, "name"), name))
        fail_field(ctx, "name", "Name cannot be changed. Add another %s instead.", kind->noun);
    else if (entry)
        save(ctx, kind, "", entry->values);
    return db_end(ctx) ? catalog_entry_find(ctx, kind, name) : NULL;
}

static void retire(Context *ctx, const CatalogEntry *entry) {
    db_run(ctx, text_format(ctx->arena, "update %s set retired_at = $2 where id = $1", entry->kind->table),
           PARAMS(DB_INT(entry->id), DB_TIME(ctx->now)));
    if (entry->kind == &CATALOG_IMAGES)
        db_run(ctx, "delete from image_files where image_id = $1", PARAMS(DB_INT(entry->id)));
    record(ctx, entry->kind, "remove", entry->name, NULL);
}

bool catalog_entry_remove(Context *ctx, const CatalogKind *kind, const char *name) {
    db_begin(ctx);
    const CatalogEntry *entry = catalog_entry_lock(ctx, kind, name);
    TextList users = entry ? catalog_entry_users(ctx, entry) : (TextList){0};
    if (users.count)
        fail(ctx, ERROR_CONFLICT, "The %s %s cannot be removed while it is in use by %s.", kind->noun, name,
             catalog_name_users(ctx->arena, users));
    else if (entry)
        retire(ctx, entry);
    return db_end(ctx);
}
