#pragma once

#include "http/route.h"

extern const Route NETWORK_ROUTES[];

Handler page_show_addresses, page_reserve_new_address, page_reserve_address, page_release_address,
    page_show_cluster_groups, page_attach_group, page_detach_group, page_attach_public, page_detach_public,
    page_attach_vpc, page_detach_vpc, page_apply_addresses, page_show_group, page_apply_group, page_show_groups,
    page_show_new_group, page_create_group, page_delete_group, page_add_security_rule, page_change_source,
    page_remove_security_rule;

Handler call_list_addresses, call_reserve_new_address, call_list_pools, call_get_address, call_reserve_address,
    call_release_address, call_get_network, call_attach_public_address, call_detach_address, call_attach_vpc_address,
    call_apply_addresses, call_attach_group, call_detach_group, call_list_groups, call_create_group, call_get_group,
    call_delete_group, call_apply_group, call_add_security_rule, call_change_security_rule, call_remove_security_rule;
