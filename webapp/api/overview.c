#include "model/clusters/overview.h"
#include "api/reply.h"
#include "api/routes.h"
#include "api/snapshot.h"

static json_t *health_of(HealthCheckList checks) {
    json_t *items = json_array();
    for (size_t i = 0; i < checks.count; i++)
        json_array_append_new(items, json_pack("{ss ss ss?}", "name", checks.items[i].name, "verdict",
                                               checks.items[i].verdict, "detail", checks.items[i].detail));
    return items;
}

static json_t *settings_of(ConfSettings settings) {
    json_t *object = json_object();
    for (size_t i = 0; i < settings.count; i++)
        json_object_set_new(object, settings.items[i].key, json_text(settings.items[i].value));
    return object;
}

static json_t *hand_made_of(HandMadeList things) {
    json_t *items = json_array();
    for (size_t i = 0; i < things.count; i++) {
        const HandMade *thing = &things.items[i];
        json_t *item = json_pack("{ss ss so}", "kind", hand_made_kind_name(thing->kind), "name", thing->name,
                                 "settings", settings_of(thing->settings));
        if (thing->reservation)
            json_object_update_new(item, json_pack("{so so sb}", "starts_at", json_time(thing->reservation->starts_at),
                                                   "ends_at", json_time(thing->reservation->ends_at), "active",
                                                   thing->reservation->active));
        json_array_append_new(items, item);
    }
    return items;
}

static json_t *partitions_of(PartitionInfoList partitions) {
    json_t *items = json_array();
    for (size_t i = 0; i < partitions.count; i++) {
        const PartitionInfo *partition = &partitions.items[i];
        json_array_append_new(items,
                              json_pack("{ss sb sb sb sb ss? ss? si si so so sb so so}", "name", partition->name,
                                        "default", partition->is_default, "managed", partition->managed, "disabled",
                                        partition->disabled, "live", partition->live, "state", partition->state,
                                        "nodes", partition->node_list, "node_count", partition->node_count, "gpus",
                                        partition->gpus, "max_minutes", json_int_or_null(partition->max_minutes),
                                        "default_minutes", json_int_or_null(partition->default_minutes), "by_hand",
                                        partition->by_hand, "changed_by_hand", json_texts(partition->changed),
                                        "settings", settings_of(partition->settings)));
    }
    return items;
}

static json_t *gpus_of(const Overview *overview, bool simulated) {
    return json_pack("{sI sI so sI sb}", "total", (json_int_t)overview->gpus, "allocated",
                     (json_int_t)overview->gpus_allocated, "busy",
                     overview->gpus_busy < 0 ? json_null() : json_integer(overview->gpus_busy), "unavailable",
                     (json_int_t)overview->gpus_unavailable, "simulated", simulated);
}

static void get_overview(Request *request) {
    if (request->cluster->status != STATUS_RUNNING) {
        fail(request->ctx, ERROR_CONFLICT, "Cluster overview is available when the cluster is running.");
        return;
    }
    Overview overview = overview_get(request->ctx, request->cluster);
    json_t *jobs = overview.known ? json_pack("{sI sI}", "running", (json_int_t)overview.jobs_running, "pending",
                                              (json_int_t)overview.jobs_pending)
                                  : json_null();
    reply(request, 200,
          json_pack("{so so so so so so}", "gpus",
                    overview.known ? gpus_of(&overview, request->cluster->simulated) : json_null(), "jobs", jobs,
                    "health", health_of(overview.health), "partitions", partitions_of(overview.partitions), "hand_made",
                    hand_made_of(overview.hand_made), "snapshot", api_snapshot(request, SOURCE_CONTROLLER)));
}

const Route api_overview_routes[] = {
    {"GET", CLUSTER_API "/overview", get_overview, ACCESS_VIEWER, 0},
    {0},
};
