// The project's Addresses page.
#include "web/kit/kit.h"
#include "web/network/fields.h"
#include "web/network/network_view.h"
#include "web/network/routes.h"

static const Column COLUMNS[] = {
    {.label = "Address"}, {.label = "Type"},   {.label = "Site", .style = "secondary"},
    {.label = "Cluster"}, {.label = "Status"}, {.label = "Actions", .style = "center"},
};

static const char *list_url(const Request *request) {
    return url_in_project(request, "/addresses");
}

static void add_sites(Request *request, View *view) {
    SiteList sites = site_list(request->ctx);
    FOR_EACH (site, sites) {
        View *row = view_append(view, "sites");
        view_set(row, "name", site->name);
        view_set_flag(row, "is_local", site_is_local(site));
        view_set_texts(row, "public", address_pool_ranges(request->arena, site, ADDRESS_PUBLIC));
        view_set_texts(row, "vpc", address_pool_ranges(request->arena, site, ADDRESS_VPC));
    }
}

void page_show_addresses(Request *request) {
    bool may_change = request->project->role >= ROLE_ADMIN;
    View *view = frame_view(request, NAV_ADDRESSES);
    AddressList addresses = address_list(request->ctx, request->project->id);
    FOR_EACH (address, addresses) {
        View *row = network_add_address(request, view, address);
        view_set(row, "site", address->site);
        view_set(row, "cluster", address->cluster);
        view_set_flag(row, "stranded", address->cluster_has_ended);
        if (address->cluster && !address->cluster_has_ended)
            view_set(row, "cluster_url",
                     cluster_url(request->arena, request->project, &(Cluster){.name = address->cluster}, "/network"));
    }
    add_sites(request, view);
    if (may_change)
        view_format(view, "reserve_url", "%s/new", list_url(request));
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_change, NULL);
    frame_send(request, "console/network/addresses.cs", view);
}

void page_reserve_new_address(Request *request) {
    Context *ctx = request->ctx;
    OneText site = {0};
    const Address *address =
        input_read(request, &SITE_INPUT, &site) ? address_reserve_new(ctx, request->project->id, site.text) : NULL;
    if (address) {
        respond_notice(request, list_url(request), "Reserved %s.", address->address);
        return;
    }
    View *view = dialog_view(request, NAV_ADDRESSES, list_url(request));
    View *field = field_add_sent(request, view, "site");
    SiteList sites = site_list(ctx);
    for (size_t i = 0; i < sites.count; i++) {
        const char *name = sites.items[i].name;
        const char *obstacle = address_pool_obstacle(ctx, &sites.items[i], ADDRESS_PUBLIC);
        view_set(field_add_choice(field, name, !obstacle && (sites.count == 1 || text_equal(site.text, name))),
                 "disabled", obstacle);
    }
    frame_send(request, "console/network/reserve.cs", view);
}

static const Address *address_of(Request *request) {
    return address_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

static void ask_or_do(Request *request, const Address *address, bool (*change)(Context *, const Address *),
                      const Confirmation *confirmation) {
    if (!request_is_read(request) && change(request->ctx, address))
        respond_notice(request, dialog_back_url(request, list_url(request)), "%sd %s.", confirmation->button,
                       address->address);
    else
        confirm_send(request, NAV_ADDRESSES, list_url(request), confirmation);
}

void page_reserve_address(Request *request) {
    const Address *address = address_of(request);
    if (address)
        ask_or_do(
            request, address, address_reserve,
            &(Confirmation){.title = "Reserve Address",
                            .question = text_format(request->arena, "Reserve %s for this project?", address->address),
                            .effect = "It stays on its cluster, outlives it, and can then be attached to another.",
                            .obstacle = address_reserve_obstacle(address),
                            .button = "Reserve"});
}

void page_release_address(Request *request) {
    const Address *address = address_of(request);
    if (address)
        ask_or_do(request, address, address_release,
                  &(Confirmation){.title = "Release Address",
                                  .question = text_format(request->arena, "Release %s?", address->address),
                                  .effect = address->cluster
                                                ? "It stays on its cluster as a Floating address, and ends with it."
                                                : "It goes back to the site, and another project may get it.",
                                  .obstacle = address_release_obstacle(address),
                                  .button = "Release",
                                  .is_destructive = true});
}
