#pragma once

#include "http/route.h"

extern const Route OPERATIONS_ROUTES[];

Handler page_show_activity, page_show_operation, page_retry_operation, page_show_cancel_operation,
    page_cancel_operation, page_dismiss_operation, page_give_up;

Handler call_list_operations, call_get_operation, call_cancel_operation, call_retry_operation, call_dismiss_operation,
    call_give_up_operation;
