// The Actions menu, and what the dialogs behind it share. An action's dialog is at CLUSTER_PATH/actions/NAME.
#pragma once

#include "model/clusters/action.h"
#include "web/kit/dialog.h"

// Sets the list `actions` for the macro `action_items`, and `action.NAME` for a button of one's own. Each has `label`,
// `icon`, `url` and, where the status forbids it, `obstacle`. What the role lacks is left out.
void action_add_menu(Request *request, View *view, bool on_details_page);

// A dialog about the request's cluster, with `cluster.name`, that leads back to its Details tab.
View *cluster_dialog_view(Request *request);

// The same for an action, with `dialog.obstacle` where the status forbids it. NULL where the role lacks it.
View *action_dialog_view(Request *request, const Action *action);

// Redirects to the page that opened a cluster's dialog.
void action_finish(Request *request, const char *notice);

// For the action of the request's route, with nothing chosen yet.
ActionRequest action_request_of(Request *request);

// The fields of the macro `lifecycle_fields`, as they were sent or else as they are stored.
void lifecycle_fields_add(Request *request, View *view);
