// What every tab of a cluster's page shares: the header, the newest operation's banner and the row of tabs.
#pragma once

#include "http/route.h"
#include "web/kit/frame.h"

// The view for a tab to add to. NULL where the cluster's status closes the tab; it has then answered, saying so.
// For a tab that shows snapshots it notes the viewer, and adds their age.
View *tab_view(Request *request, const char *name);

// Adds each tab's route.
void tabs_add_routes(Arena *arena, RouteList *routes);
