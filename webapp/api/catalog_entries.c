// The catalog as operators edit it.
#include "api/reply.h"
#include "api/routes.h"
#include "model/catalog/catalog.h"
#include "model/catalog/image_file.h"

static const CatalogKind *kind_of(Request *request) {
    return catalog_kind_in(request->ctx, request->path);
}

static json_t *entry_to_json(Context *ctx, const CatalogEntry *entry) {
    json_t *object = json_deep_copy(entry->values);
    json_object_set_new(object, "used_by", json_texts(catalog_entry_users(ctx, entry)));
    return object;
}

static void reply_entry(Request *request, int status, const CatalogEntry *entry) {
    if (entry)
        reply(request, status, entry_to_json(request->ctx, entry));
}

// What a GET gave can be changed and sent back whole.
static const json_t *values_of(Request *request) {
    json_t *values = json_keep(request->arena, json_deep_copy(request->json));
    json_object_del(values, "used_by");
    return values;
}

static void list_entries(Request *request) {
    const CatalogKind *kind = kind_of(request);
    CatalogEntryList entries = kind ? catalog_entry_list(request->ctx, kind) : (CatalogEntryList){0};
    json_t *items = json_array();
    for (size_t i = 0; i < entries.count; i++)
        json_array_append_new(items, entry_to_json(request->ctx, &entries.items[i]));
    reply_list(request, items);
}

static void add_entry(Request *request) {
    const CatalogKind *kind = kind_of(request);
    if (kind)
        reply_entry(request, 201, catalog_entry_add(request->ctx, kind, values_of(request)));
}

static void get_entry(Request *request) {
    const CatalogKind *kind = kind_of(request);
    if (kind)
        reply_entry(request, 200, catalog_entry_find(request->ctx, kind, request_parameter(request, "name")));
}

static void edit_entry(Request *request) {
    const CatalogKind *kind = kind_of(request);
    if (kind)
        reply_entry(request, 200,
                    catalog_entry_edit(request->ctx, kind, request_parameter(request, "name"), values_of(request)));
}

static void remove_entry(Request *request) {
    const CatalogKind *kind = kind_of(request);
    if (kind && catalog_entry_remove(request->ctx, kind, request_parameter(request, "name")))
        reply_done(request);
}

static ImageFileList files_of(Request *request) {
    const CatalogEntry *image = catalog_entry_find(request->ctx, &CATALOG_IMAGES, request_parameter(request, "name"));
    return image ? image_file_list(request->ctx, image->id) : (ImageFileList){0};
}

static json_t *file_to_json(const ImageFile *file) {
    return json_pack("{s:s, s:I, s:s, s:o}", "name", file->name, "size", (json_int_t)file->size, "sha256", file->sha256,
                     "added_at", json_time(file->added_at));
}

static void list_files(Request *request) {
    ImageFileList files = files_of(request);
    json_t *items = json_array();
    for (size_t i = 0; i < files.count; i++)
        json_array_append_new(items, file_to_json(&files.items[i]));
    reply_list(request, items);
}

static void put_file(Request *request) {
    const char *name = request_parameter(request, "file");
    if (!image_file_add(request->ctx, request_parameter(request, "name"), name, request->body))
        return;
    ImageFileList files = files_of(request);
    for (size_t i = 0; i < files.count; i++)
        if (text_equal(files.items[i].name, name))
            reply(request, 201, file_to_json(&files.items[i]));
}

static void remove_file(Request *request) {
    if (image_file_remove(request->ctx, request_parameter(request, "name"), request_parameter(request, "file")))
        reply_done(request);
}

static void export_catalog(Request *request) {
    const char *text = catalog_export(request->ctx);
    if (text)
        respond(request, 200, "application/json", bytes_of(text));
}

static void import_catalog(Request *request) {
    const json_t *catalog = catalog_parse(request->ctx, request->body);
    CatalogImport import = catalog ? catalog_import(request->ctx, catalog) : (CatalogImport){0};
    json_t *changes = json_array();
    for (size_t i = 0; i < import.changes.count; i++) {
        const CatalogChange *change = &import.changes.items[i];
        json_array_append_new(changes,
                              json_pack("{s:s, s:s, s:b, s:o}", "kind", change->kind->name, "name", change->name,
                                        "added", change->added, "changed", json_texts(change->changes)));
    }
    reply(request, 200, json_pack("{s:o, s:I}", "changes", changes, "unchanged", (json_int_t)import.unchanged));
}

// clang-format off
#define ENTRY_ROUTES(path) \
    {"GET", API path, list_entries, ACCESS_OPERATOR, 0}, \
    {"POST", API path, add_entry, ACCESS_OPERATOR, 0}, \
    {"GET", API path "/{name}", get_entry, ACCESS_OPERATOR, 0}, \
    {"PATCH", API path "/{name}", edit_entry, ACCESS_OPERATOR, 0}, \
    {"DELETE", API path "/{name}", remove_entry, ACCESS_OPERATOR, 0}
// clang-format on

const Route api_catalog_entry_routes[] = {
    ENTRY_ROUTES("/sites"),
    ENTRY_ROUTES("/image-families"),
    ENTRY_ROUTES("/images"),
    ENTRY_ROUTES("/plans"),
    {"GET", API "/images/{name}/files", list_files, ACCESS_OPERATOR, 0},
    {"PUT", API "/images/{name}/files/{file}", put_file, ACCESS_OPERATOR, ROUTE_RAW_BODY | ROUTE_LARGE_BODY},
    {"DELETE", API "/images/{name}/files/{file}", remove_file, ACCESS_OPERATOR, 0},
    {"GET", API "/catalog", export_catalog, ACCESS_OPERATOR, 0},
    {"POST", API "/catalog", import_catalog, ACCESS_OPERATOR, ROUTE_RAW_BODY},
    {0},
};
