// The dialogs that add, edit and remove an entry of any kind. Their controls follow the kind's table of fields.
#include "model/billing/term.h"
#include "model/catalog/site.h"
#include "web/catalog/lists.h"
#include "web/catalog/routes.h"
#include "web/kit/kit.h"

typedef struct {
    Request *request;
    const CatalogKind *kind;
    const CatalogEntry *entry; // NULL for a new one
    const json_t *start;       // what the controls hold at first
    TextList dependents;
} EntryForm;

static bool is_ticked(const CatalogField *field) {
    return field->type == ENTRY_TERMS || (field->type == ENTRY_WORDS && field->choices);
}

static const char *sent_text(Request *request, const CatalogField *field) {
    return is_ticked(field) ? text_join(request->arena, form_texts(request->arena, &request->form, field->key), " ")
                            : form_raw(&request->form, field->key);
}

static const char *shown_text(const EntryForm *form, const CatalogField *field) {
    if (!request_is_read(form->request))
        return sent_text(form->request, field);
    if (!form->start || (!form->entry && field->type == ENTRY_NAME))
        return field->usual;
    return catalog_field_to_text(form->request->arena, field, json_object_get(form->start, field->key));
}

static const char *control_of(const CatalogField *field) {
    if (is_ticked(field))
        return "boxes";
    if (field->choices || field->type == ENTRY_PARENT)
        return "select";
    if (field->type == ENTRY_WORDS || field->type == ENTRY_SCRIPT || field->type == ENTRY_ALTERNATIVES)
        return "code";
    return field->type == ENTRY_FLAG ? "flag" : "text";
}

static void add_choice(View *control, TextList chosen, const char *value, const char *label) {
    view_set(field_add_choice(control, value, text_list_has(chosen, value)), "label", label);
}

static void add_choices(const EntryForm *form, View *control, const CatalogField *field, const char *text) {
    Context *ctx = form->request->ctx;
    TextList chosen = text_words(ctx->arena, text);
    for (const char *const *choice = field->choices; choice && *choice; choice++)
        add_choice(control, chosen, *choice, *choice);
    for (size_t i = 0; field->type == ENTRY_TERMS && i < TERM_COUNT; i++)
        add_choice(control, chosen, text_format(ctx->arena, "%d", TERMS[i].months), TERMS[i].label);
    if (field->type != ENTRY_PARENT)
        return;
    CatalogEntryList parents = catalog_entry_list(ctx, form->kind->parent);
    FOR_EACH (parent, parents)
        add_choice(control, chosen, parent->name, parent->name);
}

// The values of the field `*by` for which this one applies; `*by` stays NULL where it always does.
static TextList condition_of(Context *ctx, const CatalogField *field, const char **by) {
    TextList values = {0};
    if (field->flags & ENTRY_POOL_ONLY) {
        *by = "provider";
        text_list_add(ctx->arena, &values, "pool");
    } else if (field->flags & ENTRY_LOCAL_ONLY) {
        *by = "site";
        SiteList sites = site_list(ctx);
        FOR_EACH (site, sites)
            if (site_is_local(site))
                text_list_add(ctx->arena, &values, site->name);
    }
    return values;
}

static void add_control(const EntryForm *form, View *view, const CatalogField *field) {
    Context *ctx = form->request->ctx;
    const char *by = NULL;
    TextList applies_for = condition_of(ctx, field, &by);
    if (by && form->entry && !text_list_has(applies_for, json_get_text(form->entry->values, by)))
        return;
    bool locked = form->entry && (field->flags & (form->dependents.count ? ENTRY_FIXED | ENTRY_FROZEN : ENTRY_FIXED));
    const char *text = locked ? catalog_field_to_text(ctx->arena, field, json_object_get(form->start, field->key))
                              : shown_text(form, field);
    View *control = view_append(view, "controls");
    field_fill(control, field->key, text, error_in_field(&ctx->error, field->key));
    view_set(control, "label", field->label);
    view_set(control, "hint", field->hint);
    view_set(control, "control", locked ? "locked" : control_of(field));
    if (field->flags & ENTRY_REQUIRED)
        view_format(control, "missing", "%s is required", field->label);
    if (by && !form->entry) {
        view_set(control, "shown_by", by);
        view_set(control, "shown_for", text_join(ctx->arena, applies_for, " "));
    }
    add_choices(form, control, field, text);
}

// A version's package sources have a page of their own. A duplicate starts with those of its original.
static void add_sources(const EntryForm *form, View *view) {
    Request *request = form->request;
    const json_t *sources = json_object_get(form->start, "sources");
    View *shown = view_child(view, "sources");
    view_set(shown, "error", error_in_field(&request->ctx->error, "sources"));
    if (catalog_value_is_empty(sources))
        return;
    view_set(shown, "names", catalog_field_to_text(request->arena, &(CatalogField){.type = ENTRY_SOURCES}, sources));
    view_set(shown, "like", form->entry ? NULL : json_get_text(form->start, "name"));
}

static void send_form(EntryForm *form) {
    Request *request = form->request;
    View *view = dialog_view(request, NAV_CATALOG, catalog_tab_url(request->arena, form->kind));
    view_format(view, "title", "%s %s", form->entry ? "Edit" : "Add", form->kind->label);
    view_set(view, "submit", form->entry ? "Save" : "Add");
    if (form->entry) {
        form->start = form->entry->values;
        form->dependents = catalog_entry_dependents(request->ctx, form->entry);
        view_set(view, "dependents", catalog_name_users(request->arena, form->dependents));
    }
    if (form->kind == &CATALOG_IMAGES)
        add_sources(form, view);
    for (size_t i = 0; i < form->kind->field_count; i++)
        if (form->kind->fields[i].type != ENTRY_SOURCES)
            add_control(form, view, &form->kind->fields[i]);
    frame_send(request, "console/catalog/entry.cs", view);
}

static json_t *sent_values(Request *request, const CatalogKind *kind) {
    json_t *values = json_keep(request->arena, json_object());
    for (const CatalogField *field = kind->fields; field < kind->fields + kind->field_count; field++)
        if (field->type != ENTRY_SOURCES)
            json_object_set(values, field->key,
                            catalog_field_from_text(request->arena, field, sent_text(request, field)));
    return values;
}

static void finish(Request *request, const char *verb, const CatalogEntry *entry) {
    respond_notice(request, catalog_tab_url(request->arena, entry->kind), "%s the %s %s.", verb, entry->kind->noun,
                   entry->name);
}

void page_show_add_entry(Request *request) {
    EntryForm form = {.request = request, .kind = catalog_kind_in(request->ctx, request->path)};
    const char *like = form_raw(request_is_read(request) ? &request->query : &request->form, "like");
    const CatalogEntry *model = form.kind && like ? catalog_entry_find(request->ctx, form.kind, like) : NULL;
    form.start = model ? model->values : NULL;
    if (form.kind && (model || !like))
        send_form(&form);
}

void page_add_entry(Request *request) {
    const CatalogKind *kind = catalog_kind_in(request->ctx, request->path);
    const char *like = form_raw(&request->form, "like");
    const CatalogEntry *model = kind && like ? catalog_entry_find(request->ctx, kind, like) : NULL;
    if (!kind || (like && !model))
        return;
    json_t *values = sent_values(request, kind);
    if (model)
        json_object_set(values, "sources", json_object_get(model->values, "sources"));
    const CatalogEntry *entry = catalog_entry_add(request->ctx, kind, values);
    if (entry)
        finish(request, "Added", entry);
    else
        page_show_add_entry(request);
}

static const CatalogEntry *entry_of(Request *request) {
    const CatalogKind *kind = catalog_kind_in(request->ctx, request->path);
    return kind ? catalog_entry_find(request->ctx, kind, request_parameter(request, "name")) : NULL;
}

void page_edit_entry(Request *request) {
    const CatalogEntry *entry = entry_of(request);
    if (!entry)
        return;
    if (!request_is_read(request) &&
        catalog_entry_edit(request->ctx, entry->kind, entry->name, sent_values(request, entry->kind)))
        finish(request, "Saved", entry);
    else
        send_form(&(EntryForm){.request = request, .kind = entry->kind, .entry = entry});
}

void page_remove_entry(Request *request) {
    const CatalogEntry *entry = entry_of(request);
    if (!entry)
        return;
    if (!request_is_read(request) && catalog_entry_remove(request->ctx, entry->kind, entry->name)) {
        finish(request, "Removed", entry);
        return;
    }
    View *view = dialog_view(request, NAV_CATALOG, catalog_tab_url(request->arena, entry->kind));
    TextList users = catalog_entry_users(request->ctx, entry);
    view_format(view, "title", "Remove %s", entry->kind->label);
    view_set(view, "name", entry->name);
    view_set_flag(view, "has_files", entry->kind == &CATALOG_IMAGES);
    view_set_flag(view, "dialog.blocked", users.count > 0);
    if (users.count)
        view_format(view, "dialog.obstacle", "It cannot be removed while it is in use by %s.",
                    catalog_name_users(request->arena, users));
    frame_send(request, "console/catalog/remove.cs", view);
}
