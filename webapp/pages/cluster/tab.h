// What every tab of a cluster's page shares: the header, the newest operation's banner and the row of tabs.
#pragma once

#include "pages/kit/frame.h"

// In the order of the row.
typedef enum {
    TAB_DETAILS,
    TAB_OVERVIEW,
    TAB_NODES,
    TAB_JOBS,
    TAB_MONITORING,
    TAB_ALERTS,
    TAB_LOGS,
    TAB_VOLUMES,
    TAB_NETWORK,
    TAB_USERS,
    TAB_COUNT,
} Tab;

// The view for a tab to add to. NULL where the cluster's status closes the tab; it has then answered, saying so.
// For a tab that shows snapshots it notes the viewer, and adds their age.
View *tab_view(Request *request, Tab tab);
