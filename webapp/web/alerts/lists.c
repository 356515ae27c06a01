// What fires in a project, what has ended, and what was sent.
#include "model/alerts/alert.h"
#include "model/alerts/alert_outbox.h"
#include "web/alerts/routes.h"
#include "web/alerts/section.h"
#include "web/kit/kit.h"

static const Column DELIVERY_COLUMNS[] = {
    {.label = "Message"},
    {.label = "State"},
    {.label = "Attempts", .style = "number secondary"},
    {.label = "Queued", .style = "secondary"},
};

static void show_alerts(Request *request, bool firing) {
    Listing listing;
    if (!listing_from_query(request, ALERTS_PAGE_SIZE, &listing))
        return;
    View *view = alerts_view(request, firing ? ALERTS_FIRING : ALERTS_HISTORY);
    int64_t total = alerts_add(request, view, "alerts", firing, &listing);
    if (table_redirect_past_end(request, &listing, total))
        return;
    table_add_pager(request, view, &listing, total);
    view_set_flag(view, "firing", firing);
    if (firing)
        alerts_add_silence_card(request, view);
    frame_send(request, "console/alerts/list.cs", view);
}

void page_show_firing(Request *request) {
    show_alerts(request, true);
}

void page_show_alert_history(Request *request) {
    show_alerts(request, false);
}

void page_show_deliveries(Request *request) {
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, ALERTS_PAGE_SIZE, &listing))
        return;
    DeliveryList deliveries = alert_outbox_list(request->ctx, request->project->id, &listing, &total);
    if (table_redirect_past_end(request, &listing, total))
        return;
    View *view = alerts_view(request, ALERTS_DELIVERIES);
    FOR_EACH (delivery, deliveries) {
        View *row = view_append(view, "deliveries");
        view_set_int(row, "id", delivery->id);
        view_set(row, "title", delivery->title);
        view_set(row, "channel", delivery->channel);
        view_set(row, "state", delivery->state);
        view_set(row, "result", delivery->result);
        view_set(row, "refused", text_join(request->arena, delivery->refused, ", "));
        view_set_int(row, "attempts", delivery->attempts);
        view_set_time(row, "created_at", delivery->created_at);
        view_set_time(row, "due_at", delivery->result ? delivery->due_at : 0);
        if (delivery->due_at)
            view_set_flag(view, "changing", true);
    }
    table_add_columns(request, view, DELIVERY_COLUMNS, COUNT_OF(DELIVERY_COLUMNS), NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/alerts/deliveries.cs", view);
}
