// The Actions menu, and what the dialogs behind it share. An action's dialog is at CLUSTER_PATH/actions/NAME.
#pragma once

#include "model/clusters/action.h"
#include "pages/kit/dialog.h"

// Sets the list `actions` for the macro `action_items`, and `action.NAME` for a button of one's own. Each has `label`,
// `icon`, `url` and, where the status forbids it, `obstacle`. What the role lacks is left out.
void action_add_menu(Request *request, View *view, bool on_details_page);

// A dialog about the request's cluster, with `cluster.name`, that leads back to its Details tab.
View *cluster_dialog_view(Request *request);

// The same for an action, with `dialog.obstacle` where the status forbids it. NULL where the role lacks it.
View *action_dialog_view(Request *request, Action action);

// Sets `billing` and `at_risk`: what becomes of the charges and of the running jobs when the cluster ends.
void action_add_ending(Request *request, View *view);

// Redirects to the page that opened a cluster's dialog.
void action_finish(Request *request, const char *notice);
