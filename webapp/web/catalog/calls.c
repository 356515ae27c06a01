// The JSON calls. routes.c says what each takes and answers.
#include "model/catalog/catalog.h"
#include "model/catalog/image.h"
#include "model/catalog/image_file.h"
#include "model/kit/preview.h"
#include "model/machines/machine_tenants.h"
#include "web/catalog/routes.h"
#include "web/kit/kit.h"

void call_list_plans(Request *request) {
    PlanList plans = tenants_plans_for(request->ctx, request->project->id);
    REPLY_LIST(request, plans);
}

void call_list_images(Request *request) {
    ImageList images = image_list_by_default(request->ctx);
    REPLY_LIST(request, images);
}

static const CatalogKind *kind_of(Request *request) {
    return catalog_kind_in(request->ctx, request->path);
}

// What a GET gave can be changed and sent back whole.
static const json_t *values_of(Request *request) {
    json_t *values = json_keep(request->arena, json_deep_copy(request->json));
    json_object_del(values, "used_by");
    if (kind_of(request) == &CATALOG_IMAGES)
        json_object_del(values, "found");
    return values;
}

void call_list_entries(Request *request) {
    CatalogEntryList entries = catalog_entry_list(request->ctx, kind_of(request));
    REPLY_LIST(request, entries);
}

void call_add_entry(Request *request) {
    REPLY(request, catalog_entry_add(request->ctx, kind_of(request), values_of(request)));
}

void call_get_entry(Request *request) {
    REPLY(request, catalog_entry_find(request->ctx, kind_of(request), request_parameter(request, "name")));
}

void call_edit_entry(Request *request) {
    REPLY(request,
          catalog_entry_edit(request->ctx, kind_of(request), request_parameter(request, "name"), values_of(request)));
}

void call_remove_entry(Request *request) {
    reply_done(request, catalog_entry_remove(request->ctx, kind_of(request), request_parameter(request, "name")));
}

static ImageFileList files_of(Request *request) {
    const CatalogEntry *image = catalog_entry_find(request->ctx, &CATALOG_IMAGES, request_parameter(request, "name"));
    return image ? image_file_list(request->ctx, image->id) : (ImageFileList){0};
}

void call_list_files(Request *request) {
    ImageFileList files = files_of(request);
    REPLY_LIST(request, files);
}

void call_put_file(Request *request) {
    const char *name = request_parameter(request, "file");
    if (!image_file_add(request->ctx, request_parameter(request, "name"), name, request->body))
        return;
    ImageFileList files = files_of(request);
    FOR_EACH (file, files)
        if (text_equal(file->name, name))
            REPLY(request, file);
}

void call_remove_file(Request *request) {
    reply_done(request,
               image_file_remove(request->ctx, request_parameter(request, "name"), request_parameter(request, "file")));
}

void call_export_catalog(Request *request) {
    const char *text = catalog_export(request->ctx);
    if (text)
        respond(request, 200, "application/json", bytes_of(text));
}

void call_import_catalog(Request *request) {
    const json_t *catalog = catalog_parse(request->ctx, request->body);
    CatalogImport import = catalog ? catalog_import(request->ctx, catalog) : (CatalogImport){0};
    if (preview_confirm(request->ctx))
        REPLY(request, &import);
}
