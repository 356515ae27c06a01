#pragma once

#include "http/route.h"

extern const Route CLUSTERS_ROUTES[];

Handler page_show_actions, page_show_connect, page_show_script_dialog, page_change_script, page_show_clusters,
    page_redirect_to_details, page_show_create_form, page_submit_create_form, page_show_clone;

Handler call_list_clusters, call_get_cluster, call_create_cluster, call_get_clone, call_get_script, call_change_script,
    call_get_overview, call_submit_action;
