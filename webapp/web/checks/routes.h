#pragma once

#include "base/template.h"
#include "http/route.h"
#include "model/clusters/action.h"

extern const Route CHECKS_ROUTES[];

Handler page_show_checks, page_show_check_history, page_schedule_checks;
Handler call_list_checks, call_set_check_schedule;

// For the first page of Run Checks.
void checks_add_choices(Request *request, View *view, const ActionRequest *wanted);
