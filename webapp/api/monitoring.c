#include "api/reply.h"
#include "api/routes.h"
#include "http/monitoring_query.h"

static void get_monitoring(Request *request) {
    MonitoringRequest wanted = monitoring_from_query(request);
    Monitoring monitoring;
    if (!monitoring_read(request->ctx, request->cluster, &wanted, &monitoring))
        return;
    json_t *all = json_object();
    for (Series series = 0; series < SERIES_COUNT; series++) {
        json_t *values = json_array();
        for (size_t i = 0; i < monitoring.count; i++)
            json_array_append_new(values, monitoring.values[series][i] < 0 ? json_null()
                                                                           : json_real(monitoring.values[series][i]));
        json_object_set_new(all, series_name(series), values);
    }
    json_t *events = json_array();
    for (size_t i = 0; i < monitoring.events.count; i++) {
        const MonitoringEvent *event = &monitoring.events.items[i];
        json_array_append_new(
            events, json_pack("{s:o, s:s, s:s}", "at", json_time(event->at), "kind", event->kind, "text", event->text));
    }
    reply(request, 200,
          json_pack("{s:o, s:o, s:I, s:b, s:o, s:o}", "from", json_time(monitoring.from), "to",
                    json_time(monitoring.to), "step_seconds", (json_int_t)(monitoring.step_ms / SECOND_MS),
                    "simulated_gpus", request->cluster->simulated, "series", all, "events", events));
}

const Route api_monitoring_routes[] = {
    {"GET", CLUSTER_API "/monitoring", get_monitoring, ACCESS_VIEWER, 0},
    {0},
};
