// The JSON calls. routes.c says what each takes and answers.
#include "model/alerts/alert_channel.h"
#include "model/alerts/alert_outbox.h"
#include "model/alerts/alert_silence.h"
#include "web/alerts/fields.h"
#include "web/alerts/routes.h"
#include "web/alerts/section.h"
#include "web/kit/kit.h"

void call_list_alerts(Request *request) {
    OneText state = {0};
    query_read(request, &ALERT_QUERY, &state);
    bool firing = text_equal(text_or(state.text, "firing"), "firing");
    if (!firing && !text_equal(state.text, "ended"))
        fail_field(request->ctx, "state", "Choose firing or ended");
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    AlertList alerts = alert_list(request->ctx, request->project->id, request->cluster ? request->cluster->id : 0,
                                  firing, &listing, &total);
    REPLY_PAGE(request, alerts, &listing, total, NULL);
}

static const Alert *alert_of(Request *request) {
    return alert_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

void call_get_alert(Request *request) {
    REPLY(request, alert_of(request));
}

void call_silence_alert(Request *request) {
    const Alert *alert = alert_of(request);
    SilenceRequest wanted = {.minutes = -1};
    if (alert && input_read(request, &SILENCE_INPUT, &wanted) &&
        alert_silence(request->ctx, alert, wanted.minutes, wanted.whole_rule))
        call_get_alert(request);
}

void call_list_silences(Request *request) {
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    SilenceList silences =
        silence_list(request->ctx, request->project->id, request->cluster ? request->cluster->id : 0, &listing, &total);
    REPLY_PAGE(request, silences, &listing, total, NULL);
}

void call_lift_silence(Request *request) {
    const Silence *silence = silence_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
    reply_done(request, silence && silence_lift(request->ctx, silence));
}

void call_list_rules(Request *request) {
    AlertRuleList rules = alert_rule_list(request->ctx, request->project->id);
    AlertRuleList shown = {0};
    FOR_EACH (rule, rules)
        if (!request->cluster || text_list_has(rule->clusters, request->cluster->name))
            *LIST_PUSH(request->arena, &shown) = *rule;
    REPLY_LIST(request, shown);
}

void call_get_rule(Request *request) {
    REPLY(request, alerts_rule_of(request));
}

void call_save_rule(Request *request) {
    const AlertRule *old = request_parameter(request, "rule") ? alerts_rule_of(request) : NULL;
    if (failed(request->ctx))
        return;
    AlertRuleRequest wanted = alerts_rule_request(old);
    input_read(request, &ALERT_RULE_INPUT, &wanted);
    if (old) {
        wanted.name = text_or(wanted.name, old->name);
        wanted.signal = text_or(wanted.signal, old->signal->name);
    }
    REPLY(request, alert_rule_save(request->ctx, request->project->id, old, &wanted));
}

void call_delete_rule(Request *request) {
    const AlertRule *rule = alerts_rule_of(request);
    reply_done(request, rule && alert_rule_delete(request->ctx, rule));
}

void call_attach_rules(Request *request) {
    AttachmentRequest wanted = {0};
    if (input_read(request, &ATTACHMENT_INPUT, &wanted) &&
        alert_rule_attach(request->ctx, request->cluster, wanted.rules))
        call_list_rules(request);
}

void call_detach_rule(Request *request) {
    const AlertRule *rule = alerts_rule_of(request);
    reply_done(request, rule && alert_rule_detach(request->ctx, request->cluster, rule));
}

void call_list_channels(Request *request) {
    AlertChannelList channels = alert_channel_list(request->ctx, request->project->id);
    REPLY_LIST(request, channels);
}

void call_get_channel(Request *request) {
    REPLY(request, alerts_channel_of(request));
}

void call_save_channel(Request *request) {
    const AlertChannel *old = request_parameter(request, "channel") ? alerts_channel_of(request) : NULL;
    if (failed(request->ctx))
        return;
    AlertChannelRequest wanted = alerts_channel_request(old);
    input_read(request, &CHANNEL_INPUT, &wanted);
    if (old) {
        wanted.name = text_or(wanted.name, old->name);
        wanted.kind = text_or(wanted.kind, channel_kind_name(old->kind));
    }
    REPLY(request, alert_channel_save(request->ctx, request->project->id, old, &wanted));
}

void call_delete_channel(Request *request) {
    const AlertChannel *channel = alerts_channel_of(request);
    reply_done(request, channel && alert_channel_delete(request->ctx, channel));
}

void call_test_channel(Request *request) {
    const AlertChannel *channel = alerts_channel_of(request);
    if (channel && alert_channel_test(request->ctx, request->project, channel))
        REPLY(request, channel);
}

void call_list_deliveries(Request *request) {
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    DeliveryList deliveries = alert_outbox_list(request->ctx, request->project->id, &listing, &total);
    REPLY_PAGE(request, deliveries, &listing, total, NULL);
}
