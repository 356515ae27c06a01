#pragma once

#include "http/route.h"

extern const Route REPAIR_ROUTES[];

Handler page_show_incidents, page_show_incident, page_approve_repair, page_set_repair_mode;

Handler call_get_repair_mode, call_set_repair_mode, call_list_incidents, call_get_incident, call_approve_repair,
    call_list_machine_incidents;
