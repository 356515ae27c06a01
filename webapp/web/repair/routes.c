#include "web/repair/routes.h"

#include "web/repair/fields.h"

const Route REPAIR_ROUTES[] = {
    DIALOG(CLUSTER_PATH "/auto-repair", page_set_repair_mode, ACCESS_ADMIN),
    PAGE(CLUSTER_PATH "/incidents", page_show_incidents, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/incidents/{id}", page_show_incident, ACCESS_VIEWER),
    DIALOG(CLUSTER_PATH "/incidents/{id}/approve", page_approve_repair, ACCESS_ADMIN, ROUTE_PREVIEWED),
    DIALOG(CLUSTER_PATH "/repairs/approve", page_approve_repair, ACCESS_ADMIN, ROUTE_PREVIEWED),

    {"GET", CLUSTER_API "/auto-repair", call_get_repair_mode, ACCESS_VIEWER,
     CALL("getAutoRepair", "Read how far Drover goes by itself when a worker fails", .tag = "Incidents",
          .answer = &REPAIR_MODE_INPUT)},
    {"PUT", CLUSTER_API "/auto-repair", call_set_repair_mode, ACCESS_ADMIN,
     CALL("setAutoRepair", "Choose how far Drover goes by itself when a worker fails", .body = &REPAIR_MODE_INPUT,
          .answer = &REPAIR_MODE_INPUT)},
    {"GET", CLUSTER_API "/incidents", call_list_incidents, ACCESS_VIEWER,
     CALL("listIncidents", "List what went wrong with workers, newest first", .query = &INCIDENT_QUERY,
          .searches = true, .form = ANSWER_PAGE, .answer = &INCIDENT_IN_BRIEF_ANSWER)},
    {"GET", CLUSTER_API "/incidents/{id}", call_get_incident, ACCESS_VIEWER,
     CALL("getIncident", "Read an incident, with its evidence and steps", .answer = &INCIDENT_ANSWER)},
    {"POST", CLUSTER_API "/incidents/{id}/approve", call_approve_repair, ACCESS_ADMIN, ROUTE_PREVIEWED,
     CALL("approveRepair", "Let a repair go on, or try it again",
          "409 unless the incident is `asking`, `halted` or `attention`.", .status = 202, .answer = &APPROVAL_ANSWER)},
    {"POST", CLUSTER_API "/repairs/approve", call_approve_repair, ACCESS_ADMIN, ROUTE_PREVIEWED,
     CALL("approveAllRepairs", "Let all repairs go on that are `asking` or `halted`",
          "A worker that a person has drained, or reserved for maintenance, is left out. 409 where none remains.",
          .status = 202, .answer = &APPROVAL_ANSWER)},
    {"GET", API "/machines/{machine}/incidents", call_list_machine_incidents, ACCESS_OPERATOR,
     CALL("listMachineIncidents", "List a machine's incidents in all the clusters that it has served, newest first",
          .query = &INCIDENT_QUERY, .searches = true, .form = ANSWER_PAGE, .answer = &INCIDENT_ANSWER)},
    {0},
};
