// What the screens of Login User Management share.
#pragma once

#include "http/route.h"
#include "model/members/member.h"
#include "web/kit/dialog.h"

#define MEMBERS_TAB "/users"
#define GROUPS_TAB "/users/groups"

// The tab with its sub-tabs. NULL where the cluster's status closes it; it has then answered.
View *members_tab_view(Request *request, const char *sub_tab);

// Sets `state` for the macro `pill`, and `fault`.
void members_present_state(View *view, const char *state, const char *fault);

void member_present(Request *request, View *view, const Member *member);

// Adds an item to `actions`, for the macro `action_items`.
void members_add_action(View *row, const char *label, const char *icon, const char *url, bool destructive);

// Leads back from a dialog, saying "`doing` NAME."
void members_finish(Request *request, const char *sub_tab, const char *doing, const char *name);
