#include "web/alerts/section.h"

#include <inttypes.h>

#include "web/kit/kit.h"

static const struct {
    const char *label;
    const char *path;
} PARTS[] = {
    [ALERTS_FIRING] = {"Firing", "/alerts"},
    [ALERTS_HISTORY] = {"History", "/alert-history"},
    [ALERTS_SILENCES] = {"Silences", "/alert-silences"},
    [ALERTS_RULES] = {"Rules", "/alert-rules"},
    [ALERTS_CHANNELS] = {"Channels", "/alert-channels"},
    [ALERTS_DELIVERIES] = {"Delivery Log", "/alert-deliveries"},
};

const char *alerts_url(const Request *request, AlertsPart part) {
    return url_in_project(request, "%s", PARTS[part].path);
}

const char *alerts_action_url(const Request *request, AlertsPart part, const char *name, const char *action) {
    return text_format(request->arena, "%s/%s/%s", alerts_url(request, part), name, action);
}

View *alerts_view(Request *request, AlertsPart current) {
    View *view = frame_view(request, NAV_ALERTS);
    for (AlertsPart part = 0; part < COUNT_OF(PARTS); part++) {
        View *tab = view_append(view, "tabs");
        view_set(tab, "label", PARTS[part].label);
        view_set(tab, "url", alerts_url(request, part));
        view_set_flag(tab, "current", part == current);
    }
    view_set_flag(view, "may_change", request->project->role >= ROLE_ADMIN);
    view_set(view, "create_rule_url", url_in_project(request, "/create-alert-rule"));
    view_set(view, "create_channel_url", url_in_project(request, "/create-alert-channel"));
    return view;
}

int64_t alerts_add(Request *request, View *view, const char *name, bool firing, const Listing *listing) {
    int64_t total;
    AlertList alerts = alert_list(request->ctx, request->project->id, request->cluster ? request->cluster->id : 0,
                                  firing, listing, &total);
    FOR_EACH (alert, alerts) {
        View *row = view_append(view, name);
        view_set_int(row, "id", alert->id);
        view_set(row, "rule", alert->rule);
        view_set(row, "cluster", request->cluster ? NULL : alert->cluster);
        view_set_flag(row, "simulated", alert->simulated && text_starts_with(alert->signal, "gpu_"));
        view_set(row, "subject", alert->subject);
        view_set(row, "summary", alert->summary);
        if (alert->incident_id)
            view_set(row, "incident_url",
                     url_in_project(request, "/clusters/%s/incidents/%" PRId64, alert->cluster, alert->incident_id));
        view_set(row, "outcome", alert->outcome);
        view_set_time(row, "fired_at", alert->fired_at);
        view_set_time(row, "ended_at", alert->ended_at);
        view_set_time(row, "silenced_until", alert->silenced_until);
        if (firing && request->project->role >= ROLE_ADMIN)
            view_format(row, "silence_url", "%s/%" PRId64 "/silence", alerts_url(request, ALERTS_FIRING), alert->id);
    }
    return total;
}

int64_t alerts_add_silences(Request *request, View *view, const Listing *listing) {
    int64_t total;
    SilenceList silences =
        silence_list(request->ctx, request->project->id, request->cluster ? request->cluster->id : 0, listing, &total);
    FOR_EACH (silence, silences) {
        View *row = view_append(view, "silences");
        view_set_int(row, "id", silence->id);
        view_set(row, "title", alerts_silence_title(request, silence));
        view_set(row, "created_by", silence->created_by);
        view_set(row, "firing", silence->firing ? text_count(request->arena, silence->firing, "firing alert") : NULL);
        view_set_time(row, "until", silence->until);
        if (request->project->role >= ROLE_ADMIN)
            view_format(row, "lift_url", "%s/%" PRId64 "/lift", alerts_url(request, ALERTS_SILENCES), silence->id);
    }
    return total;
}

void alerts_add_silence_card(Request *request, View *view) {
    if (alerts_add_silences(request, view, &(Listing){.limit = ALERTS_PAGE_SIZE}) > ALERTS_PAGE_SIZE)
        view_set(view, "more_silences_url", alerts_url(request, ALERTS_SILENCES));
}

const char *alerts_silence_title(const Request *request, const Silence *silence) {
    const char *title = text_format(request->arena, "%s: %s", silence->rule, text_or(silence->subject, "everything"));
    return silence->cluster && !request->cluster ? text_format(request->arena, "%s in %s", title, silence->cluster)
                                                 : title;
}

View *alerts_add_rule(Arena *arena, View *view, const AlertRule *rule) {
    View *row = view_append(view, "rules");
    view_set(row, "name", rule->name);
    view_set(row, "condition", alert_rule_describe(arena, rule));
    view_set_texts(row, "channels", rule->channels);
    return row;
}

const AlertRule *alerts_rule_of(Request *request) {
    return alert_rule_find(request->ctx, request->project->id, request_parameter(request, "rule"));
}

const AlertChannel *alerts_channel_of(Request *request) {
    return alert_channel_find(request->ctx, request->project->id, request_parameter(request, "channel"));
}

AlertRuleRequest alerts_rule_request(const AlertRule *old) {
    if (!old)
        return (AlertRuleRequest){.threshold = THRESHOLD_UNSET};
    return (AlertRuleRequest){old->name, old->signal->name, old->threshold ? old->threshold : THRESHOLD_UNSET,
                              old->duration_minutes, old->channels};
}

AlertChannelRequest alerts_channel_request(const AlertChannel *old) {
    return old ? (AlertChannelRequest){.name = old->name,
                                       .kind = channel_kind_name(old->kind),
                                       .recipients = old->recipients}
               : (AlertChannelRequest){0};
}
