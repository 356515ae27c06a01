#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"
#include "model/alerts/alert.h"

static json_t *alert_to_json(const Alert *alert) {
    return json_pack("{s:I, s:s, s:s, s:s, s:s?, s:s, s:s, s:b, s:o, s:o, s:s?, s:o}", "id", (json_int_t)alert->id,
                     "state", alert->ended_at ? "ended" : "firing", "rule", alert->rule, "signal", alert->signal,
                     "cluster", alert->cluster, "subject", alert->subject, "summary", alert->summary, "simulated_gpus",
                     alert->simulated, "fired_at", json_time(alert->fired_at), "ended_at", json_time(alert->ended_at),
                     "outcome", alert->outcome, "silenced_until", json_time(alert->silenced_until));
}

static void list_alerts(Request *request) {
    const char *state = text_or(form_raw(&request->query, "state"), "firing");
    bool firing = text_equal(state, "firing");
    if (!firing && !text_equal(state, "ended"))
        fail_field(request->ctx, "state", "Choose firing or ended");
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    AlertList alerts = alert_list(request->ctx, request->project->id, request->cluster ? request->cluster->id : 0,
                                  firing, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < alerts.count; i++)
        json_array_append_new(items, alert_to_json(&alerts.items[i]));
    reply_page(request, items, &listing, total);
}

static const Alert *alert_of(Request *request) {
    return alert_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

static void get_alert(Request *request) {
    const Alert *alert = alert_of(request);
    if (alert)
        reply(request, 200, alert_to_json(alert));
}

static void silence_alert(Request *request) {
    const Alert *alert = alert_of(request);
    if (!alert)
        return;
    Input input = input_of(request);
    int64_t minutes = input_int(&input, "minutes", -1);
    bool whole_rule = input_bool(&input, "whole_rule", false);
    if (input_finish(&input) && alert_silence(request->ctx, alert, minutes, whole_rule))
        get_alert(request);
}

const Route api_alert_routes[] = {
    {"GET", PROJECT_API "/alerts", list_alerts, ACCESS_VIEWER, 0},
    {"GET", CLUSTER_API "/alerts", list_alerts, ACCESS_VIEWER, 0},
    {"GET", PROJECT_API "/alerts/{id}", get_alert, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/alerts/{id}/silence", silence_alert, ACCESS_ADMIN, 0},
    {0},
};
