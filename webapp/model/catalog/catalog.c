#include "model/catalog/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/kit/preview.h"

enum {
    FAULT_LIMIT = 100
};

typedef struct {
    Context *ctx;
    CatalogImport done;
    TextList seen; // "plan local-cpu"
} Import;

typedef void EntryLoader(Import *import, const CatalogKind *kind, const char *path, json_t *values);

const json_t *catalog_read_shipped(Context *ctx) {
    Bytes text;
    return file_read(ctx, share_path(ctx, "conf/catalog.json"), CATALOG_FILE_LIMIT, &text) ? json_parse(ctx, text)
                                                                                           : NULL;
}

const json_t *catalog_parse(Context *ctx, Bytes content) {
    const char *text = unicode_from_file(ctx->arena, content);
    const json_t *catalog = NULL;
    if (!text)
        fail_field(ctx, "file", "%s", unicode_file_fault(ctx->arena, content));
    else if (strlen(text) > CATALOG_FILE_LIMIT)
        fail_field(ctx, "file", "A catalog file may have at most %d KiB", CATALOG_FILE_LIMIT / 1024);
    else if (!*text_trim(ctx->arena, text))
        fail_field(ctx, "file", "The catalog file is empty");
    else if (!(catalog = json_parse(ctx, bytes_of(text))))
        fail_field(ctx, "file", "%s", error_take(ctx).message);
    return catalog;
}

static const CatalogChange *save_entry(Import *import, const CatalogKind *kind, const char *path, json_t *values) {
    Context *ctx = import->ctx;
    const CatalogChange *change = catalog_entry_save(ctx, kind, text_format(ctx->arena, "%s.", path), values);
    if (!change)
        return NULL;
    const char *identity = text_format(ctx->arena, "%s %s", kind->noun, change->name);
    if (text_list_has(import->seen, identity))
        fail_field(ctx, text_format(ctx->arena, "%s.name", path), "The file has the %s twice", identity);
    text_list_add(ctx->arena, &import->seen, identity);
    if (change->added || change->changes.count)
        *LIST_PUSH(ctx->arena, &import->done.changes) = *change;
    else
        import->done.unchanged++;
    return change;
}

static void load_entry(Import *import, const CatalogKind *kind, const char *path, json_t *values) {
    save_entry(import, kind, path, values);
}

static void load_list(Import *import, const CatalogKind *kind, const char *path, json_t *list, EntryLoader *load) {
    Context *ctx = import->ctx;
    if (list && (!json_is_array(list) || json_array_size(list) > CATALOG_LIST_LIMIT)) {
        fail_field(ctx, path, "This must be a list of at most %d entries", CATALOG_LIST_LIMIT);
        return;
    }
    for (size_t i = 0; i < json_array_size(list) && ctx->error.fields.count < FAULT_LIMIT; i++) {
        const char *entry_path = text_format(ctx->arena, "%s[%zu]", path, i);
        if (json_is_object(json_array_get(list, i)))
            load(import, kind, entry_path, json_array_get(list, i));
        else
            fail_field(ctx, entry_path, "This must be an object, in braces");
    }
}

// Puts a family's versions in the file's order, which decides the latest. The listed versions only trade positions
// among themselves, so one that the file leaves out keeps its place.
static void order_versions(Import *import, const char *family, const json_t *versions) {
    Context *ctx = import->ctx;
    TextList names = {0};
    for (size_t i = 0; i < json_array_size(versions); i++)
        text_list_add(ctx->arena, &names, unicode_tidy(ctx->arena, json_get_text(json_array_get(versions, i), "name")));
    if (!db_change(ctx,
                   "with places as (select position, row_number() over (order by position) as rank from images"
                   "  where name = any($1) and retired_at is null)"
                   " update images i set position = p.position from places p"
                   " where i.name = ($1::text[])[p.rank] and i.retired_at is null and i.position <> p.position",
                   PARAMS(db_array(ctx->arena, names))))
        return;
    CatalogChange *change = LIST_PUSH(ctx->arena, &import->done.changes);
    *change = (CatalogChange){.kind = &CATALOG_FAMILIES, .name = family};
    text_list_add(ctx->arena, &change->changes, "the order of its versions");
    audit_record(ctx, 0, "image-family.update", family, change->changes.items[0]);
}

static void load_family(Import *import, const CatalogKind *kind, const char *path, json_t *values) {
    Context *ctx = import->ctx;
    json_t *versions = json_keep(ctx->arena, json_incref(json_object_get(values, "versions")));
    json_object_del(values, "versions");
    const CatalogChange *family = save_entry(import, kind, path, values);
    if (!family)
        return;
    for (size_t i = 0; i < json_array_size(versions); i++) {
        const char *named = json_get_text(json_array_get(versions, i), "family");
        if (named && !text_equal(named, family->name))
            fail_field(ctx, text_format(ctx->arena, "%s.versions[%zu].family", path, i),
                       "This version stands in the family %s", family->name);
        json_object_set_new(json_array_get(versions, i), "family", json_text(family->name));
    }
    load_list(import, &CATALOG_IMAGES, text_format(ctx->arena, "%s.versions", path), versions, load_entry);
    if (!failed(ctx))
        order_versions(import, family->name, versions);
}

static const struct {
    const char *key;
    const CatalogKind *kind;
    EntryLoader *load;
} PARTS[] = {
    {"sites", &CATALOG_SITES, load_entry},
    {"plans", &CATALOG_PLANS, load_entry}, // before images, since a create locks them in this order too
    {"image_families", &CATALOG_FAMILIES, load_family},
};

// The file itself is among the facts, since a new entry is shown by its name alone.
static void show(Context *ctx, const json_t *catalog, const CatalogImport *import) {
    Buffer facts = {.arena = ctx->arena};
    buffer_add(&facts, json_print(ctx->arena, catalog));
    FOR_EACH (change, import->changes)
        buffer_format(&facts, "\n%s %s %s", change->kind->name, change->name,
                      text_join(ctx->arena, change->changes, "\t"));
    preview_show(ctx, buffer_text(&facts));
}

CatalogImport catalog_import(Context *ctx, const json_t *catalog) {
    Import import = {.ctx = ctx};
    json_t *rest = json_keep(ctx->arena, json_deep_copy(catalog));
    db_begin(ctx);
    // A new price locks ledgers, and whoever creates a cluster locks its plan before its ledger. So all plans go first.
    db_run(ctx, "select from plans order by id for no key update", NO_PARAMS);
    if (!json_object_size(rest))
        fail_field(ctx, "file", "A catalog is a JSON object with sites, image_families or plans");
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        load_list(&import, PARTS[i].kind, PARTS[i].key, json_object_get(rest, PARTS[i].key), PARTS[i].load);
        json_object_del(rest, PARTS[i].key);
    }
    if (json_object_size(rest))
        fail_field(ctx, json_object_iter_key(json_object_iter(rest)),
                   "Unknown field. The fields are: sites, image_families, plans");
    show(ctx, catalog, &import.done);
    return db_end(ctx) ? import.done : (CatalogImport){0};
}

static json_t *without_empty_values(const json_t *values) {
    json_t *kept = json_object();
    const char *key;
    json_t *value;
    json_object_foreach((json_t *)values, key, value) {
        if (!catalog_value_is_empty(value))
            json_object_set(kept, key, value);
    }
    return kept;
}

static json_t *export_versions(CatalogEntryList images, const char *family) {
    json_t *versions = json_array();
    FOR_EACH (image, images) {
        if (!text_equal(json_get_text(image->values, "family"), family))
            continue;
        json_t *version = without_empty_values(image->values);
        json_object_del(version, "family");
        json_array_append_new(versions, version);
    }
    return versions;
}

const char *catalog_export(Context *ctx) {
    json_t *catalog = json_keep(ctx->arena, json_object());
    CatalogEntryList images = catalog_entry_list(ctx, &CATALOG_IMAGES);
    for (size_t p = 0; p < COUNT_OF(PARTS); p++) {
        CatalogEntryList entries = catalog_entry_list(ctx, PARTS[p].kind);
        json_t *list = json_array();
        for (size_t i = 0; i < entries.count; i++) {
            json_t *entry = without_empty_values(entries.items[i].values);
            if (PARTS[p].kind == &CATALOG_FAMILIES)
                json_object_set_new(entry, "versions", export_versions(images, entries.items[i].name));
            json_array_append_new(list, entry);
        }
        json_object_set_new(catalog, PARTS[p].key, list);
    }
    char *text = json_dumps(catalog, JSON_INDENT(2));
    arena_defer(ctx->arena, free, text);
    return failed(ctx) ? NULL : text_format(ctx->arena, "%s\n", text);
}
