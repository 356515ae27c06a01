#pragma once

#include "http/route.h"

extern const Route MEMBERS_ROUTES[];

Handler page_save_member, page_end_access, page_enable_member, page_show_member_groups, page_save_member_group,
    page_delete_member_group, page_import_members;

Handler call_list_members, call_create_member, call_import_members, call_get_member, call_update_member,
    call_end_access, call_enable_member, call_list_member_groups, call_create_member_group, call_get_member_group,
    call_update_member_group, call_delete_member_group;
