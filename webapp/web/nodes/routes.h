#pragma once

#include "http/route.h"

extern const Route NODES_ROUTES[];

Handler page_show_drain, page_drain_node, page_show_resume, page_resume_node, page_show_reboot, page_reboot_node,
    page_show_drawer;

Handler call_list_nodes, call_get_node, call_drain_node, call_resume_node, call_reboot_node, call_set_auto_drain;
