#include "web/monitoring/routes.h"

#include "web/monitoring/fields.h"

const Route MONITORING_ROUTES[] = {
    PAGE(CLUSTER_PATH "/logs/download", page_download_log, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/refresh", page_refresh, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/tasks/{id}", page_await_task, ACCESS_RESEARCHER),
    PAGE("/metrics", page_get_metrics, ACCESS_SIGNED_IN),

    {"GET", CLUSTER_API "/monitoring", call_get_monitoring, ACCESS_VIEWER,
     CALL("getMonitoring", "Read a cluster's or a worker's figures over time", .tag = "Monitoring",
          .query = &MONITORING_QUERY, .answer = &MONITORING_ANSWER)},
    {"GET", CLUSTER_API "/logs", call_read_log, ACCESS_VIEWER,
     CALL("readLog", "Read the end of a node's log, or of the provisioning output",
          "`offset` counts back from the end, and `next` leads to older lines. Within a page the oldest"
          " is first.",
          .tag = "Logs", .query = &LOG_QUERY, .searches = true, .form = ANSWER_PAGE, .answer = &LOG_LINE_ANSWER,
          .beside = &BESIDE_LOG_ANSWER)},
    {"POST", CLUSTER_API "/refresh", call_ask_refresh, ACCESS_VIEWER,
     CALL("refreshCluster", "Ask for fresh snapshots",
          "They have come once `snapshot.awaited` is false in the calls that read them.", .tag = "Clusters",
          .status = 202)},
    {"GET", CLUSTER_API "/tasks/{id}", call_get_task, ACCESS_RESEARCHER,
     CALL("getTask", "Poll a short task. Tasks are kept for ten minutes", .tag = "Operations", .answer = &TASK_ANSWER)},
    {0},
};
