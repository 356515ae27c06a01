#include "web/network/network_view.h"

#include <inttypes.h>

#include "web/clusters/tab.h"
#include "web/kit/kit.h"

static const struct {
    const char *rest;
    const char *label;
} SUB_TABS[] = {{"", "Network"}, {"/security-groups", "Security Groups"}};

// Without a fault, and with one.
static const Look LOOKS[][2] = {
    [ADDRESS_IDLE] = {{"Not attached", "grey", "circle-dashed"}, {"Not attached", "grey", "circle-dashed"}},
    [ADDRESS_ATTACHING] = {{"Attaching", "amber", "loader-circle"}, {"Attach failed", "red", "circle-x"}},
    [ADDRESS_ATTACHED] = {{"Attached", "green", "circle-check"}, {"Not answering", "red", "circle-x"}},
    [ADDRESS_DETACHING] = {{"Detaching", "amber", "loader-circle"}, {"Detach failed", "red", "circle-x"}},
};

const char *network_url(const Request *request, const char *rest) {
    return url_in_cluster(request, "/network%s", rest);
}

View *network_tab_view(Request *request, const char *rest) {
    View *view = tab_view(request, "network");
    for (size_t i = 0; view && i < COUNT_OF(SUB_TABS); i++) {
        View *item = view_append(view, "sub_tabs");
        view_set(item, "label", SUB_TABS[i].label);
        view_set(item, "url", network_url(request, SUB_TABS[i].rest));
        view_set_flag(item, "current", text_equal(rest, SUB_TABS[i].rest));
    }
    return view;
}

View *network_add_address(Request *request, View *view, const Address *address) {
    AddressState state = address->may_be_lost ? ADDRESS_ATTACHING : address->state;
    View *row = view_append(view, "addresses");
    view_set(row, "address", address->address);
    view_set(row, "kind", address->kind == ADDRESS_PUBLIC ? "Public IP" : "VPC IP");
    if (address->kind == ADDRESS_PUBLIC)
        view_set(row, "holding", address->reserved ? "Reserved" : "Floating");
    view_set(row, "fault", address->fault);
    present_look(row, &LOOKS[state][address->fault != NULL]);
    if (!address->fault && (state == ADDRESS_ATTACHING || state == ADDRESS_DETACHING))
        view_set_flag(view, "awaited", true);
    if (request->project->role < ROLE_ADMIN)
        return row;
    const char *url = text_format(request->arena, "%s/%" PRId64, url_in_project(request, "/addresses"), address->id);
    const char *back = url_encode(request->arena, request->path);
    if (!address_reserve_obstacle(address))
        view_format(row, "reserve_url", "%s/reserve?back=%s", url, back);
    if (!address_release_obstacle(address))
        view_format(row, "release_url", "%s/release?back=%s", url, back);
    return row;
}
