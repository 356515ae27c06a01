// The catalog file: its export, and its import by way of a preview.
#include "model/catalog/catalog.h"
#include "model/kit/preview.h"
#include "web/catalog/routes.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {{.label = "Entry"}, {.label = "Kind"}, {.label = "Change"}};

void page_export_catalog(Request *request) {
    const char *text = catalog_export(request->ctx);
    if (!text)
        return;
    response_add_header(request, "Content-Disposition", "attachment; filename=\"catalog.json\"");
    respond(request, 200, "application/json", bytes_of(text));
}

static View *import_view(Request *request) {
    View *view = frame_view(request, NAV_CATALOG);
    upload_field_add(request, view, "text");
    return view;
}

void page_show_catalog_import(Request *request) {
    frame_send(request, "console/catalog/import.cs", import_view(request));
}

static void add_preview(Request *request, View *view, const CatalogImport *import) {
    view_set_int(view, "unchanged", import->unchanged);
    FOR_EACH (change, import->changes) {
        View *row = view_append(view, "changes");
        view_set(row, "name", change->name);
        view_set(row, "kind", change->kind->label);
        view_set(row, "changed", text_join(request->arena, change->changes, "; "));
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
}

void page_import_catalog(Request *request) {
    const json_t *catalog = catalog_parse(request->ctx, upload_field_read(request, "text"));
    CatalogImport import = catalog ? catalog_import(request->ctx, catalog) : (CatalogImport){0};
    if (text_equal(form_raw(&request->form, "intent"), "apply") && preview_confirm(request->ctx)) {
        respond_notice(request, "/catalog", "Loaded the file: %s.",
                       text_count(request->arena, (int64_t)import.changes.count, "change"));
        return;
    }
    // The preview is the import itself, undone.
    request->dry_run = true;
    View *view = import_view(request);
    if (!failed(request->ctx) || preview_is_outdated(request->ctx))
        add_preview(request, view, &import);
    frame_send(request, "console/catalog/import.cs", view);
}
