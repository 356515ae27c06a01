#include "web/checks/routes.h"

#include "web/checks/fields.h"

const Route CHECKS_ROUTES[] = {
    PAGE(CLUSTER_PATH "/checks", page_show_checks, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/checks/history", page_show_check_history, ACCESS_VIEWER),
    DIALOG(CLUSTER_PATH "/check-schedule", page_schedule_checks, ACCESS_ADMIN),

    {"GET", CLUSTER_API "/checks", call_list_checks, ACCESS_VIEWER,
     CALL("listChecks", "List the results of active checks, newest first", .tag = "Nodes", .query = &CHECK_QUERY,
          .form = ANSWER_PAGE, .answer = &CHECK_RESULT_ANSWER, .beside = &BESIDE_CHECKS_ANSWER)},
    {"PUT", CLUSTER_API "/check-schedule", call_set_check_schedule, ACCESS_ADMIN,
     CALL("setCheckSchedule", "Change the schedule of active checks, or switch it off", .body = &CHECK_SCHEDULE_INPUT,
          .answer = &CHECK_SCHEDULE_INPUT)},
    {0},
};
