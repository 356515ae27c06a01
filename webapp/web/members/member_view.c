#include "web/members/member_view.h"

#include "model/members/roster.h"
#include "web/clusters/tab.h"
#include "web/kit/kit.h"

static const StateLook LOOKS[] = {
    {"applying", {"Applying", "amber", "loader-circle"}},
    {"ready", {"Ready", "green", "circle-check"}},
    {"disabled", {"Disabled", "grey", "ban"}},
    {"removing", {"Leaving after jobs", "grey", "clock"}},
    {"failed", {"Failed", "red", "circle-alert"}},
};

View *members_tab_view(Request *request, const char *sub_tab) {
    static const char *const SUB_TABS[][2] = {{MEMBERS_TAB, "Members"}, {GROUPS_TAB, "Groups"}};
    View *view = tab_view(request, "users");
    if (!view)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(SUB_TABS); i++) {
        View *item = view_append(view, "sub_tabs");
        view_set(item, "url", url_in_cluster(request, "%s", SUB_TABS[i][0]));
        view_set(item, "label", SUB_TABS[i][1]);
        view_set_flag(item, "current", text_equal(sub_tab, SUB_TABS[i][0]));
    }
    view_set_texts(view, "lagging_nodes", roster_lagging_nodes(request->ctx, request->cluster->id));
    return view;
}

void members_present_state(View *view, const char *state, const char *fault) {
    present_state(view_child(view, "state"), LOOKS, COUNT_OF(LOOKS), state);
    view_set(view, "fault", fault);
}

void member_present(Request *request, View *view, const Member *member) {
    view_set(view, "name", member->login);
    view_set_int(view, "uid", member->uid);
    view_set(view, "home", member->home);
    view_set_flag(view, "sudo", member->sudo);
    view_set(view, "user", member->user);
    view_set(view, "mail", member->mail);
    view_set(view, "mail_fault", member->mail_fault);
    view_set(view, "keys",
             text_count(request->arena, (int64_t)(member->keys.count + member->linked_keys.count), "key"));
    view_set_texts(view, "groups", member->groups);
    members_present_state(view, member->state, member->fault);
}

void members_add_action(View *row, const char *label, const char *icon, const char *url, bool destructive) {
    View *item = view_append(row, "actions");
    view_set(item, "label", label);
    view_set(item, "icon", icon);
    view_set(item, "url", url);
    view_set_flag(item, "destructive", destructive);
}

void members_finish(Request *request, const char *sub_tab, const char *doing, const char *name) {
    respond_notice(request, dialog_back_url(request, url_in_cluster(request, "%s", sub_tab)), "%s %s.", doing, name);
}
