// An image's package sources: their list, and below it the form that adds or changes one.
#include "model/catalog/package_source.h"
#include "model/catalog/package_source_change.h"
#include "model/catalog/signing_key.h"
#include "web/catalog/routes.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {
    {.label = "Source"},
    {.label = "Suite"},
    {.label = "Key Fingerprint"},
    {.label = "Actions", .style = "center"},
};

static const char *page_url(Request *request) {
    return text_format(request->arena, "/catalog/images/%s/sources",
                       url_encode(request->arena, request_parameter(request, "name")));
}

static void add_rows(Request *request, View *view, PackageSourceList sources) {
    Arena *arena = request->arena;
    FOR_EACH (source, sources) {
        View *row = view_append(view, "sources");
        view_set(row, "name", source->name);
        view_set(row, "url", source->url);
        view_format(row, "suite", "%s %s", source->suite, text_join(arena, source->components, " "));
        view_set_texts(row, "fingerprints", signing_key_read(arena, bytes_of(source->key)).fingerprints);
        view_format(row, "edit_url", "%s?source=%s", page_url(request), source->name);
        view_format(row, "remove_url", "%s/%s/remove", page_url(request), source->name);
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
}

// Unasked, the form is that of the first source that waits for its key. Empty for a new source.
static const char *edited_name(Request *request, PackageSourceList sources) {
    if (!request_is_read(request))
        return form_raw(&request->form, "source");
    const char *asked = form_raw(&request->query, "source");
    FOR_EACH (source, sources)
        if (!asked && !source->key)
            return source->name;
    return asked;
}

static void add_form(Request *request, View *view, const json_t *stored) {
    for (const CatalogField *field = PACKAGE_SOURCE_FIELDS; field->key; field++) {
        const char *first =
            stored ? catalog_field_to_text(request->arena, field, json_object_get(stored, field->key)) : field->usual;
        View *control = field_add(request, view, field->key,
                                  request_is_read(request) ? first : form_raw(&request->form, field->key));
        view_set(control, "hint", field->hint);
    }
    field_add(request, view, "key_file", NULL);
}

void page_show_sources(Request *request) {
    Context *ctx = request->ctx;
    const CatalogEntry *image = catalog_entry_find(ctx, &CATALOG_IMAGES, request_parameter(request, "name"));
    if (!image)
        return;
    PackageSourceList sources = package_sources_from_json(ctx->arena, json_object_get(image->values, "sources"));
    const char *edited = text_or(edited_name(request, sources), NULL);
    const json_t *stored = edited ? package_source_find(ctx, image, edited) : NULL;
    if (edited && !stored)
        return;
    View *view = frame_view(request, NAV_CATALOG);
    view_set(view, "name", image->name);
    view_set(view, "url", page_url(request));
    view_set(view, "edited", edited);
    view_set(view, "dependents", text_or(catalog_name_users(ctx->arena, catalog_entry_dependents(ctx, image)), NULL));
    view_set_flag(view, "is_local", text_list_has(json_get_texts(ctx->arena, image->values, "providers"), "local"));
    view_set(view, "refusal", error_in_field(&ctx->error, "sources"));
    add_rows(request, view, sources);
    add_form(request, view, stored);
    frame_send(request, "console/catalog/sources.cs", view);
}

void page_save_source(Request *request) {
    json_t *values = json_keep(request->arena, json_object());
    for (const CatalogField *field = PACKAGE_SOURCE_FIELDS; field->key; field++)
        json_object_set(values, field->key,
                        catalog_field_from_text(request->arena, field, form_raw(&request->form, field->key)));
    const FormField *file = form_file(&request->form, "key_file");
    if (package_source_save(request->ctx, request_parameter(request, "name"),
                            text_or(form_raw(&request->form, "source"), NULL), values, file ? &file->value : NULL))
        respond_notice(request, page_url(request), "Saved the package source %s.",
                       form_text(request->arena, &request->form, "name"));
    else
        page_show_sources(request);
}

void page_confirm_source_removal(Request *request) {
    const CatalogEntry *image = catalog_entry_find(request->ctx, &CATALOG_IMAGES, request_parameter(request, "name"));
    const char *source = request_parameter(request, "source");
    if (!image || !package_source_find(request->ctx, image, source))
        return;
    confirm_send(
        request, NAV_CATALOG, page_url(request),
        &(Confirmation){.title = "Remove Package Source",
                        .question = text_format(request->arena, "Remove %s from %s?", source, image->name),
                        .effect = "Machines must then have its packages already, or find them in their own sources.",
                        .button = "Remove",
                        .is_destructive = true});
}

void page_remove_source(Request *request) {
    const char *source = request_parameter(request, "source");
    if (package_source_remove(request->ctx, request_parameter(request, "name"), source))
        respond_notice(request, page_url(request), "Removed the package source %s.", source);
    else
        page_confirm_source_removal(request);
}
