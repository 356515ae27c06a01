#include "web/clusters/routes.h"

#include "model/clusters/lifecycle_script.h"
#include "web/clusters/fields.h"

const Route CLUSTERS_ROUTES[] = {
    PAGE(CLUSTER_PATH "/actions", page_show_actions, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/actions/connect", page_show_connect, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/lifecycle-script", page_show_script_dialog, ACCESS_ADMIN),
    SUBMIT(CLUSTER_PATH "/lifecycle-script", page_change_script, ACCESS_ADMIN),
    PAGE(PROJECT_PATH "/clusters", page_show_clusters, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH, page_redirect_to_details, ACCESS_VIEWER),
    PAGE(PROJECT_PATH "/create-cluster", page_show_create_form, ACCESS_ADMIN),
    SUBMIT(PROJECT_PATH "/create-cluster", page_submit_create_form, ACCESS_ADMIN, ROUTE_PREVIEWED),
    PAGE(CLUSTER_PATH "/actions/clone", page_show_clone, ACCESS_ADMIN),

    {"GET", PROJECT_API "/clusters", call_list_clusters, ACCESS_VIEWER,
     CALL("listClusters", "List clusters, newest first", .tag = "Clusters", .searches = true,
          .sorts = "name|created_by|plan|workers|created_at|status", .form = ANSWER_PAGE,
          .answer = &CLUSTER_IN_BRIEF_ANSWER)},
    {"GET", CLUSTER_API, call_get_cluster, ACCESS_VIEWER,
     CALL("getCluster", "Read a cluster", .answer = &CLUSTER_ANSWER)},
    {"POST", PROJECT_API "/clusters", call_create_cluster, ACCESS_ADMIN, ROUTE_PREVIEWED,
     CALL("createCluster", "Create a cluster", .body = &CLUSTER_INPUT, .status = 202, .form = ANSWER_OPERATION,
          .answer = &CLUSTER_ANSWER)},
    {"GET", CLUSTER_API "/clone", call_get_clone, ACCESS_ADMIN,
     CALL("getClone", "Get the request that would create a cluster like this one (admins)",
          "It creates nothing. Post `request` to the project's clusters to do that.", .answer = &CLONE_ANSWER)},
    {"GET", CLUSTER_API "/lifecycle-script", call_get_script, ACCESS_ADMIN,
     CALL("getLifecycleScript", "Read a cluster's lifecycle script (admins)", .answer = &LIFECYCLE_SCRIPT_ANSWER)},
    {"PUT", CLUSTER_API "/lifecycle-script", call_change_script, ACCESS_ADMIN,
     CALL("changeLifecycleScript", "Correct, skip or remove a cluster's lifecycle script (admins)",
          "It runs nothing. The change counts for every node that is set up from now on, also by an "
          "operation under way.",
          .body = &LIFECYCLE_SCRIPT_INPUT, .answer = &LIFECYCLE_SCRIPT_ANSWER)},
    {"GET", CLUSTER_API "/overview", call_get_overview, ACCESS_VIEWER,
     CALL("getOverview", "GPUs, jobs, health, partitions and hand-made settings of a running cluster", .tag = "Jobs",
          .answer = &OVERVIEW_ANSWER)},
    {0},
};
