#include "model/members/member.h"
#include "model/network/cluster_network.h"
#include "pages/actions/action.h"
#include "pages/tables.h"

static void add_other_addresses(Request *request, View *view, const char *login) {
    LoginAddressList addresses = network_login_addresses(request->ctx, request->cluster, login);
    for (size_t i = 0; i < addresses.count; i++) {
        if (text_equal(addresses.items[i].host, request->cluster->ssh_host))
            continue;
        View *row = view_append(view, "others");
        view_format(row, "id", "connect-%s-%zu", login, i);
        view_set(row, "label", addresses.items[i].label);
        view_set(row, "command", addresses.items[i].command);
    }
}

static void show_dialog(Request *request) {
    View *view = action_dialog_view(request, ACTION_CONNECT);
    if (!view)
        return;
    view_set(view, "ssh_command", cluster_ssh_command(request->arena, request->cluster));
    add_other_addresses(request, view, "root");
    const Member *member = member_of_user(request->ctx, request->cluster->id, request->user->id);
    if (member && member->was_ready) {
        view_set(view, "own.command", cluster_ssh_command_as(request->arena, request->cluster, member->login));
        add_other_addresses(request, view_child(view, "own"), member->login);
        view_set_flag(view, "own.keyless", !member->keys.count && !member->linked_keys.count);
    }
    view_set(view, "fingerprint", request->cluster->host_key_fingerprint);
    frame_send(request, "console/clusters/actions/connect.cs", view);
}

const Route connect_routes[] = {
    {"GET", CLUSTER_PATH "/actions/connect", show_dialog, ACCESS_VIEWER, 0},
    {0},
};
