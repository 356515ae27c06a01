#include "model/monitoring/node_log.h"
#include "model/monitoring/watch.h"
#include "web/clusters/tab.h"
#include "web/kit/kit.h"
#include "web/monitoring/fields.h"
#include "web/monitoring/routes.h"

enum {
    LINES_SHOWN = 200
};

typedef struct {
    NodeList nodes;
    LogChoice choice;
    Listing listing;
} LogQuery;

static bool read_query(Request *request, LogQuery *query) {
    Context *ctx = request->ctx;
    Id cluster_id = request->cluster->id;
    LogRequest wanted = {0};
    query_read(request, &LOG_QUERY, &wanted);
    query->nodes = nodes_of_cluster(ctx, cluster_id);
    if (!listing_from_query(request, LINES_SHOWN, &query->listing))
        return false;
    if (log_choose(ctx, cluster_id, query->nodes, wanted.node, wanted.log, &query->choice))
        return true;
    if (!error_in_field(&ctx->error, "log"))
        return false;
    // The form still names the log of the node that was chosen before.
    error_take(ctx);
    return log_choose(ctx, cluster_id, query->nodes, wanted.node, NULL, &query->choice);
}

static void add_choices(Request *request, View *view, const LogQuery *query) {
    View *nodes = view_child(view, "nodes");
    for (size_t i = 0; i < query->nodes.count; i++)
        field_add_choice(nodes, query->nodes.items[i].name, &query->nodes.items[i] == query->choice.node);
    View *logs = view_child(view, "logs");
    LogKindList kinds = log_kinds_of(request->arena, query->choice.node);
    for (size_t i = 0; i < kinds.count; i++)
        view_set(field_add_choice(logs, kinds.items[i]->name, kinds.items[i] == query->choice.kind), "label",
                 kinds.items[i]->label);
    field_add(request, view, "q", query->listing.search);
    view_set_int(view, "search_limit", LISTING_SEARCH_LIMIT);
    view_set_flag(view, "names_nodes", !query->choice.node);
}

static void add_lines(Request *request, View *view, const LogQuery *query) {
    const Listing *listing = &query->listing;
    int64_t total;
    LogLineList lines = log_read(request->ctx, &query->choice, request->project->role, listing, &total);
    for (size_t i = 0; i < lines.count; i++) {
        View *line = view_append(view, "lines");
        view_set_time(line, "at", lines.items[i].at);
        view_set(line, "node", lines.items[i].node);
        view_set(line, "text", lines.items[i].text);
    }
    view_set(view, "total", text_count(request->arena, total, listing->search ? "matching line" : "line"));
    if (listing->offset + listing->limit < total)
        view_set(view, "older_url", listing_url_at(request, listing->offset + listing->limit));
    if (listing->offset)
        view_set(view, "newer_url",
                 listing_url_at(request, listing->offset > listing->limit ? listing->offset - listing->limit : 0));
}

Handler page_show_logs;

void page_show_logs(Request *request) {
    LogQuery query;
    View *view = read_query(request, &query) ? tab_view(request, "logs") : NULL;
    if (!view)
        return;
    watch_note_viewer(request->ctx, request->cluster->id);
    add_choices(request, view, &query);
    add_lines(request, view, &query);

    const Node *node = query.choice.node;
    LogFreshness freshness = log_freshness(request->ctx, &query.choice);
    bool released = node && node->released_at;
    view_set_flag(view, "collected", query.choice.kind->path != NULL);
    view_set_flag(view, "released", released);
    view_set_time(view, "read_at", freshness.read_at);
    view_set(view, "fault", released ? NULL : freshness.fault);
    view_set_flag(view, "following", !text_is_empty(form_raw(&request->query, "follow")));
    view_set(view, "url", request->path);
    view_set(view, "download_url",
             url_with(request->arena, text_format(request->arena, "%s/download", request->path), &request->query,
                      "offset", NULL));
    frame_send(request, "console/monitoring/logs.cs", view);
}

void page_download_log(Request *request) {
    enum {
        DOWNLOAD_LINES = 10 * LOG_LINES_KEPT
    };
    LogQuery query;
    if (!read_query(request, &query))
        return;
    int64_t total;
    const Node *node = query.choice.node;
    LogLineList lines = log_read(request->ctx, &query.choice, request->project->role,
                                 &(Listing){.search = query.listing.search, .limit = DOWNLOAD_LINES}, &total);
    Buffer text = {.arena = request->arena};
    FOR_EACH (line, lines) {
        if (!node)
            buffer_format(&text, "%s: ", text_or(line->node, "console"));
        buffer_format(&text, "%s\n", line->text);
    }
    response_add_header(request, "Content-Disposition",
                        text_format(request->arena, "attachment; filename=\"%s-%s-%s.log\"", request->cluster->name,
                                    node ? node->name : "all", query.choice.kind->name));
    respond(request, 200, "text/plain; charset=utf-8", buffer_bytes(&text));
}
