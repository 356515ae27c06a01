#pragma once

#include "http/route.h"

extern const Route ACCESS_ROUTES[];

Handler page_show_account, page_show_password, page_change_password, page_show_new_token, page_create_token,
    page_revoke_token, page_show_sign_in, page_sign_in, page_leave_for_provider, page_return_from_provider,
    page_sign_out, page_show_set_password, page_set_password, page_show_audit_log, page_show_people, page_show_invite,
    page_invite_user, page_make_link, page_disable_person, page_enable_person, page_promote_person, page_demote_person,
    page_show_single_sign_on, page_show_new_mapping, page_add_mapping, page_remove_mapping, page_show_home,
    page_show_projects, page_show_new_project, page_create_project, page_show_settings, page_add_person,
    page_invite_person, page_change_role, page_remove_person, page_renew_link, page_show_keys, page_show_add_key,
    page_add_key, page_show_delete_key, page_delete_key, page_end_remaining_access;

Handler call_get_account, call_change_password, call_list_tokens, call_create_token, call_revoke_token,
    call_list_audit_entries, call_list_people, call_create_person, call_get_person, call_change_person, call_make_link,
    call_list_projects, call_create_project, call_list_roles, call_add_role, call_change_role, call_remove_role,
    call_renew_link, call_get_single_sign_on, call_list_mappings, call_add_mapping, call_remove_mapping, call_list_keys,
    call_add_key, call_get_key, call_delete_key, call_list_ways_in, call_list_project_ways_in, call_list_lockouts,
    call_end_remaining_access;
