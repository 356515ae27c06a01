#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"
#include "model/monitoring/node_log.h"
#include "model/monitoring/watch.h"

static void read_log(Request *request) {
    Context *ctx = request->ctx;
    Id cluster_id = request->cluster->id;
    Listing listing;
    LogChoice choice;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing) ||
        !log_choose(ctx, cluster_id, nodes_of_cluster(ctx, cluster_id),
                    form_text(request->arena, &request->query, "node"),
                    form_text(request->arena, &request->query, "log"), &choice))
        return;
    watch_note_viewer(ctx, cluster_id);
    int64_t total;
    LogLineList lines = log_read(ctx, &choice, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < lines.count; i++)
        json_array_append_new(items, json_pack("{s:o, s:s?, s:s}", "at", json_time(lines.items[i].at), "node",
                                               lines.items[i].node, "text", lines.items[i].text));
    LogFreshness freshness = log_freshness(ctx, &choice);
    json_t *page = json_page(request, items, &listing, total);
    json_object_set_new(page, "log", json_text(choice.kind->name));
    json_object_set_new(page, "read_at", json_time(freshness.read_at));
    json_object_set_new(page, "fault", json_text(freshness.fault));
    reply(request, 200, page);
}

const Route api_log_routes[] = {
    {"GET", CLUSTER_API "/logs", read_log, ACCESS_VIEWER, 0},
    {0},
};
