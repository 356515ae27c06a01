#include "web/catalog/lists.h"

#include "model/billing/credit.h"
#include "model/catalog/image.h"
#include "model/catalog/image_file.h"
#include "model/catalog/site.h"
#include "model/machines/machine_tenants.h"
#include "model/network/address_pool.h"
#include "web/catalog/image_view.h"
#include "web/catalog/routes.h"
#include "web/kit/kit.h"

enum {
    NO_PROJECT = -1
};

static const struct {
    const char *label;
    const char *url;
} TABS[] = {
    {"Plans", "/catalog/plans"},
    {"Images", "/catalog/images"},
    {"Sites", "/catalog/sites"},
    {"Volumes", "/catalog/volumes"},
};

View *catalog_view(Request *request, const char *url) {
    View *view = frame_view(request, NAV_CATALOG);
    for (size_t i = 0; i < COUNT_OF(TABS); i++) {
        View *tab = view_append(view, "tabs");
        view_set(tab, "label", TABS[i].label);
        view_set(tab, "url", TABS[i].url);
        view_set_flag(tab, "current", text_equal(TABS[i].url, url));
    }
    return view;
}

const char *catalog_tab_url(Arena *arena, const CatalogKind *kind) {
    return text_format(arena, "/catalog/%s", kind == &CATALOG_FAMILIES ? CATALOG_IMAGES.path : kind->path);
}

static const Column PLAN_COLUMNS[] = {
    {.label = "Plan"},
    {.label = "Site"},
    {.label = "CPU / Memory"},
    {.label = "GPUs"},
    {.label = "Hourly Price", .style = "number"},
    {.label = "Terms in Months"},
    {.label = "Free Nodes", .style = "number"},
    {.label = "Actions", .style = "center"},
};

static const Column IMAGE_COLUMNS[] = {
    {.label = "Version"},   {.label = "System"},   {.label = "Slurm"},
    {.label = "Providers"}, {.label = "Contents"}, {.label = "Actions", .style = "center"},
};

static const Column SITE_COLUMNS[] = {
    {.label = "Site"},
    {.label = "Provider"},
    {.label = "Package Mirror"},
    {.label = "Commands"},
    {.label = "Public Addresses"},
    {.label = "VPC Ranges"},
    {.label = "Actions", .style = "center"},
};

static View *add_row(View *view, const char *list, const CatalogKind *kind, const char *name) {
    View *row = view_append(view, list);
    view_set(row, "name", name);
    view_format(row, "edit_url", "/catalog/%s/%s/edit", kind->path, name);
    view_format(row, "remove_url", "/catalog/%s/%s/remove", kind->path, name);
    if (kind->parent)
        view_format(row, "copy_url", "/catalog/%s/new?like=%s", kind->path, name);
    return row;
}

void page_show_plans(Request *request) {
    Arena *arena = request->arena;
    View *view = catalog_view(request, "/catalog/plans");
    PlanList plans = plan_list(request->ctx);
    const char *currency = currency_get(request->ctx);
    FOR_EACH (plan, plans) {
        View *row = add_row(view, "plans", &CATALOG_PLANS, plan->name);
        present_plan(arena, row, plan);
        view_set(row, "site", plan->site);
        view_set(row, "price", money_format(arena, plan->hourly_price, currency));
        view_set_int(row, "free", plan->free_nodes);
        int64_t kept = tenants_kept_from(request->ctx, plan->id, NO_PROJECT);
        if (kept)
            view_set(row, "kept", text_count(arena, kept, "machine"));
        TextList terms = {0};
        FOR_EACH (term, plan->terms)
            text_list_format(arena, &terms, "%d", *term);
        view_set(row, "terms", text_join(arena, terms, ", "));
    }
    table_add_columns(request, view, PLAN_COLUMNS, COUNT_OF(PLAN_COLUMNS), NULL);
    frame_send(request, "console/catalog/plans.cs", view);
}

static void add_version(Request *request, View *family, const Image *image) {
    Arena *arena = request->arena;
    View *row = add_row(family, "versions", &CATALOG_IMAGES, image->name);
    view_format(row, "system", "%s %s", image->os, image->release);
    image_view_fill(request->ctx, row, image, NULL);
    view_set_flag(row, "declared", !image->found_slurm);
    view_set(row, "providers", text_join(arena, image->providers, ", "));
    view_set(row, "notes", image->notes);
    view_format(row, "contents", "%s%s", text_count(arena, (int64_t)image->packages.count, "package"),
                image->setup_script ? ", a script" : "");
    view_set_flag(row, "unproven", !image->worked_on.count);
    view_set_flag(row, "gpu", image->gpu);
    view_set_flag(row, "untested", image->untested);
    if (text_list_has(image->providers, "local"))
        return;
    view_set(row, "files", text_count(arena, (int64_t)image_file_list(request->ctx, image->id).count, ".deb file"));
    view_format(row, "files_url", "/catalog/images/%s/files", image->name);
    view_set(row, "sources", text_count(arena, (int64_t)image->sources.count, "package source"));
    view_format(row, "sources_url", "/catalog/images/%s/sources", image->name);
}

void page_show_images(Request *request) {
    View *view = catalog_view(request, "/catalog/images");
    CatalogEntryList families = catalog_entry_list(request->ctx, &CATALOG_FAMILIES);
    ImageList images = image_list(request->ctx);
    FOR_EACH (family, families) {
        View *card = add_row(view, "families", &CATALOG_FAMILIES, family->name);
        view_set(card, "title", json_get_text(family->values, "title"));
        view_set(card, "description", json_get_text(family->values, "description"));
        FOR_EACH (image, images)
            if (text_equal(image->family, family->name))
                add_version(request, card, image);
    }
    table_add_columns(request, view, IMAGE_COLUMNS, COUNT_OF(IMAGE_COLUMNS), NULL);
    frame_send(request, "console/catalog/images.cs", view);
}

void page_show_sites(Request *request) {
    View *view = catalog_view(request, "/catalog/sites");
    SiteList sites = site_list(request->ctx);
    FOR_EACH (site, sites) {
        View *row = add_row(view, "sites", &CATALOG_SITES, site->name);
        view_set(row, "title", site->title);
        view_set(row, "provider", site->provider);
        view_set_flag(row, "trusting", site->projects_trust_each_other);
        view_set(row, "mirror", site->package_mirror);
        TextList commands = {0};
        if (site->power_cycle_command)
            text_list_add(request->arena, &commands, "power-cycle");
        if (site->reimage_command)
            text_list_add(request->arena, &commands, "reimage");
        if (site->attach_command)
            text_list_add(request->arena, &commands, "attach");
        view_set_texts(row, "commands", commands);
        view_set_texts(row, "public", address_pool_ranges(request->arena, site, ADDRESS_PUBLIC));
        view_set_texts(row, "vpc", address_pool_ranges(request->arena, site, ADDRESS_VPC));
    }
    table_add_columns(request, view, SITE_COLUMNS, COUNT_OF(SITE_COLUMNS), NULL);
    frame_send(request, "console/catalog/sites.cs", view);
}
