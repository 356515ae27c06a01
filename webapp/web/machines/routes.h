#pragma once

#include "http/route.h"

extern const Route MACHINES_ROUTES[];

Handler page_show_machine, page_check_machine, page_accept_keys, page_accept_key, page_show_machines, page_edit_machine,
    page_begin_maintenance, page_end_maintenance, page_mark_clean, page_mark_reimaged, page_remove_machine,
    page_show_machine_operation, page_act_on_machine, page_register_typed, page_register_csv;

Handler call_get_console_key, call_list_machines, call_register_machines, call_import_machines, call_accept_keys,
    call_get_machine, call_edit_machine, call_remove_machine, call_accept_key, call_check_machine,
    call_begin_maintenance, call_end_maintenance, call_mark_clean, call_mark_reimaged, call_get_machine_operation,
    call_act_on_machine;
