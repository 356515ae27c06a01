// Making, listing and lifting silences.
#include "web/alerts/fields.h"
#include "web/alerts/routes.h"
#include "web/alerts/section.h"
#include "web/kit/kit.h"

static const struct {
    const char *minutes;
    const char *label;
} SILENCES[] = {{"60", "1 hour"}, {"240", "4 hours"}, {"1440", "1 day"}, {"10080", "7 days"}, {"43200", "30 days"}};

static void send_silence_form(Request *request, const Alert *alert) {
    View *view = dialog_view(request, NAV_ALERTS, alerts_url(request, ALERTS_FIRING));
    View *minutes = field_add_sent(request, view, "minutes");
    if (alert->silenced_until)
        view_set(field_add_choice(minutes, "0", false), "label", "No longer: lift the silence");
    for (size_t i = 0; i < COUNT_OF(SILENCES); i++)
        view_set(field_add_choice(minutes, SILENCES[i].minutes, false), "label", SILENCES[i].label);
    fields_add(request, view, &SILENCE_INPUT, NULL);
    view_set(view, "rule", alert->rule);
    view_set(view, "subject", alert->subject);
    view_set(view, "cluster", alert->cluster);
    frame_send(request, "console/alerts/silence.cs", view);
}

void page_silence_alert(Request *request) {
    const Alert *alert = alert_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
    if (!alert)
        return;
    SilenceRequest wanted = {.minutes = -1};
    if (input_read(request, &SILENCE_INPUT, &wanted) &&
        alert_silence(request->ctx, alert, wanted.minutes, wanted.whole_rule))
        respond_redirect(request, dialog_back_url(request, alerts_url(request, ALERTS_FIRING)),
                         wanted.minutes ? "Silenced the alert." : "Lifted the silence.");
    else
        send_silence_form(request, alert);
}

void page_show_silences(Request *request) {
    Listing listing;
    if (!listing_from_query(request, ALERTS_PAGE_SIZE, &listing))
        return;
    View *view = alerts_view(request, ALERTS_SILENCES);
    int64_t total = alerts_add_silences(request, view, &listing);
    if (table_redirect_past_end(request, &listing, total))
        return;
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/alerts/silences.cs", view);
}

void page_lift_silence(Request *request) {
    const Silence *silence = silence_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
    if (!silence)
        return;
    const char *list_url = alerts_url(request, ALERTS_SILENCES);
    const char *question =
        text_format(request->arena, "Lift the silence of %s?", alerts_silence_title(request, silence));
    if (!request_is_read(request) && silence_lift(request->ctx, silence))
        respond_redirect(request, dialog_back_url(request, list_url), "Lifted the silence.");
    else
        confirm_send(request, NAV_ALERTS, list_url,
                     &(Confirmation){.title = "Lift Silence",
                                     .question = question,
                                     .effect = "What it has held back, and is still news, is sent now.",
                                     .button = "Lift"});
}
