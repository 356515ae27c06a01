// The sub-tab Network, and its dialogs.
#include "model/network/cluster_network.h"
#include "web/kit/kit.h"
#include "web/network/fields.h"
#include "web/network/network_view.h"
#include "web/network/routes.h"

static const char *action_url(const Request *request, AddressKind kind, const char *verb) {
    return network_url(request, text_format(request->arena, "/%s-ip/%s", address_kind_name(kind), verb));
}

static void add_addresses(Request *request, View *view, AddressList addresses) {
    bool may_change = request->project->role >= ROLE_ADMIN;
    FOR_EACH (address, addresses) {
        View *row = network_add_address(request, view, address);
        if (may_change && address == network_address_to_detach(addresses, address->kind) &&
            !network_detach_obstacle(request->arena, address))
            view_set(row, "detach_url", action_url(request, address->kind, "detach"));
        if (may_change && address->fault)
            view_set(view, "apply_url", network_url(request, "/apply"));
    }
}

Handler page_show_network;

void page_show_network(Request *request) {
    Context *ctx = request->ctx;
    View *view = network_tab_view(request, "");
    const CatalogSite *site = view ? network_site(ctx, request->cluster) : NULL;
    if (!site)
        return;
    AddressList addresses = addresses_of_cluster(ctx, request->cluster->id);
    add_addresses(request, view, addresses);
    view_set_texts(view, "own", network_own_addresses(ctx, request->cluster->id));
    view_set_flag(view, "is_local", site_is_local(site));
    view_set_flag(view, "has_only_own", !site_is_local(site) && !site->attach_command);
    LoginAddressList logins = network_login_addresses(ctx, request->cluster, "root");
    for (size_t i = 0; i < logins.count; i++) {
        View *row = view_append(view, "logins");
        view_format(row, "id", "login-%zu", i);
        view_set(row, "label", logins.items[i].label);
        view_set(row, "command", logins.items[i].command);
    }
    view_set_flag(view, "may_change", request->project->role >= ROLE_ADMIN);
    view_set(view, "public_url", action_url(request, ADDRESS_PUBLIC, "attach"));
    if (!network_address_to_detach(addresses, ADDRESS_VPC))
        view_set(view, "vpc_url", action_url(request, ADDRESS_VPC, "attach"));
    frame_send(request, "console/network/network.cs", view);
}

static bool finish(Request *request, Id operation_id) {
    if (operation_id)
        respond_redirect(request, network_url(request, ""), "The change of addresses was requested.");
    return operation_id != 0;
}

void page_attach_public(Request *request) {
    Context *ctx = request->ctx;
    OneText address = {0};
    if (input_read(request, &ADDRESS_INPUT, &address) &&
        finish(request, network_attach_address(ctx, request->cluster, ADDRESS_PUBLIC, address.text)))
        return;
    View *view = dialog_view(request, NAV_CLUSTERS, network_url(request, ""));
    View *field = field_add_sent(request, view, "address");
    AddressList spare = network_spare_addresses(ctx, request->cluster);
    for (size_t i = 0; i < spare.count; i++)
        field_add_choice(field, spare.items[i].address,
                         spare.count == 1 || text_equal(address.text, spare.items[i].address));
    const Address *present = network_address_to_detach(addresses_of_cluster(ctx, request->cluster->id), ADDRESS_PUBLIC);
    view_set(view, "present.address", present ? present->address : NULL);
    view_set_flag(view, "present.reserved", present && present->reserved);
    view_set_flag(view, "dialog.blocked", !spare.count);
    view_set(view, "addresses_url", url_in_project(request, "/addresses"));
    frame_send(request, "console/network/attach.cs", view);
}

void page_attach_vpc(Request *request) {
    Context *ctx = request->ctx;
    const CatalogSite *site = network_site(ctx, request->cluster);
    if (!site || (!request_is_read(request) &&
                  finish(request, network_attach_address(ctx, request->cluster, ADDRESS_VPC, NULL))))
        return;
    confirm_send(
        request, NAV_CLUSTERS, network_url(request, ""),
        &(Confirmation){.title = "Attach VPC IP",
                        .question = "Give the login node a free address of the site's private ranges?",
                        .effect = "The security groups guard it as they guard the public one. Nothing restarts.",
                        .obstacle = address_pool_obstacle(ctx, site, ADDRESS_VPC),
                        .button = "Attach"});
}

static void detach(Request *request, AddressKind kind, const char *effect) {
    Context *ctx = request->ctx;
    const Address *address = network_address_to_detach(addresses_of_cluster(ctx, request->cluster->id), kind);
    if (!request_is_read(request) && finish(request, network_detach_address(ctx, request->cluster, kind)))
        return;
    confirm_send(request, NAV_CLUSTERS, network_url(request, ""),
                 &(Confirmation){.title = "Detach Address",
                                 .question = text_format(request->arena, "Detach %s from the login node?",
                                                         address ? address->address : "the address"),
                                 .effect = address && address->state == ADDRESS_ATTACHED ? effect : NULL,
                                 .obstacle = network_detach_obstacle(request->arena, address),
                                 .button = "Detach",
                                 .is_destructive = true});
}

void page_detach_public(Request *request) {
    detach(request, ADDRESS_PUBLIC,
           "The project keeps it, and the login node gets a Floating address if the site has one left. SSH sessions "
           "at the old address may end; batch jobs go on.");
}

void page_detach_vpc(Request *request) {
    detach(request, ADDRESS_VPC, "It goes back to the site. SSH sessions at this address may end; batch jobs go on.");
}

void page_apply_addresses(Request *request) {
    finish(request, network_apply(request->ctx, request->cluster));
}
