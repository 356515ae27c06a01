#include "web/operations/routes.h"

#include "web/operations/fields.h"

const Route OPERATIONS_ROUTES[] = {
    PAGE(CLUSTER_PATH "/activity", page_show_activity, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/activity/{id}", page_show_operation, ACCESS_VIEWER),
    SUBMIT(CLUSTER_PATH "/activity/{id}/retry", page_retry_operation, ACCESS_ADMIN),
    PAGE(CLUSTER_PATH "/activity/{id}/cancel", page_show_cancel_operation, ACCESS_ADMIN),
    SUBMIT(CLUSTER_PATH "/activity/{id}/cancel", page_cancel_operation, ACCESS_ADMIN),
    SUBMIT(CLUSTER_PATH "/activity/{id}/dismiss", page_dismiss_operation, ACCESS_ADMIN),
    DIALOG(CLUSTER_PATH "/activity/{id}/give-up", page_give_up, ACCESS_ADMIN),

    {"GET", CLUSTER_API "/operations", call_list_operations, ACCESS_VIEWER,
     CALL("listOperations", "List a cluster's operations, newest first, without their steps", .tag = "Operations",
          .form = ANSWER_PAGE, .answer = &OPERATION_IN_BRIEF_ANSWER)},
    {"GET", PROJECT_API "/operations/{id}", call_get_operation, ACCESS_VIEWER,
     CALL("getOperation", "Read an operation, with its steps and their output", .answer = &OPERATION_ANSWER)},
    {"POST", PROJECT_API "/operations/{id}/cancel", call_cancel_operation, ACCESS_ADMIN,
     CALL("cancelOperation", "Ask an operation to stop",
          "A cancelled creation leaves the cluster Failed. Terminate and Delete cannot be cancelled.", .status = 202,
          .form = ANSWER_OPERATION)},
    {"POST", PROJECT_API "/operations/{id}/retry", call_retry_operation, ACCESS_ADMIN, ROUTE_PREVIEWED,
     CALL("retryOperation", "Queue a cluster's newest operation again, after it failed or was cancelled", .status = 202,
          .form = ANSWER_OPERATION)},
    {"POST", PROJECT_API "/operations/{id}/dismiss", call_dismiss_operation, ACCESS_ADMIN,
     CALL("dismissOperation", "Close a failure's banner on the cluster's pages, for the caller alone", .status = 204)},
    {"POST", PROJECT_API "/operations/{id}/give-up", call_give_up_operation, ACCESS_ADMIN,
     CALL("giveUpOperation",
          "Give up what a failed check after a restore could not adopt, so that the cluster takes changes again",
          .status = 202, .form = ANSWER_OPERATION)},
    {0},
};
