// The JSON calls. routes.c says what each takes and answers.
#include "model/jobs/job_action.h"
#include "model/monitoring/monitoring.h"
#include "model/monitoring/node_log.h"
#include "model/monitoring/watch.h"
#include "web/kit/kit.h"
#include "web/monitoring/fields.h"
#include "web/monitoring/routes.h"

void call_get_monitoring(Request *request) {
    MonitoringRequest wanted = {0};
    Monitoring monitoring;
    query_read(request, &MONITORING_QUERY, &wanted);
    if (monitoring_read(request->ctx, request->cluster, &wanted, &monitoring))
        REPLY(request, &monitoring);
}

void call_read_log(Request *request) {
    Context *ctx = request->ctx;
    Id cluster_id = request->cluster->id;
    LogRequest wanted = {0};
    Listing listing;
    LogChoice choice;
    query_read(request, &LOG_QUERY, &wanted);
    if (!listing_from_query(request, API_PAGE_SIZE, &listing) ||
        !log_choose(ctx, cluster_id, nodes_of_cluster(ctx, cluster_id), wanted.node, wanted.log, &choice))
        return;
    watch_note_viewer(ctx, cluster_id);
    int64_t total;
    LogLineList lines = log_read(ctx, &choice, request->project->role, &listing, &total);
    LogFreshness freshness = log_freshness(ctx, &choice);
    REPLY_PAGE(request, lines, &listing, total,
               json_pack("{ss so ss?}", "log", choice.kind->name, "read_at", json_time(freshness.read_at), "fault",
                         freshness.fault));
}

void call_ask_refresh(Request *request) {
    if (watch_ask_refresh(request->ctx, request->cluster->id))
        reply(request, json_object());
}

void call_get_task(Request *request) {
    REPLY(request,
          job_task_find(request->ctx, request->project, request->cluster, request_id_parameter(request, "id")));
}
