// What the project's Alerts pages share with each other, and with a cluster's tab.
#pragma once

#include "model/alerts/alert_channel.h"
#include "model/alerts/alert_rule.h"
#include "model/alerts/alert_silence.h"
#include "web/kit/frame.h"

enum {
    ALERTS_PAGE_SIZE = 25
};

typedef enum {
    ALERTS_FIRING,
    ALERTS_HISTORY,
    ALERTS_SILENCES,
    ALERTS_RULES,
    ALERTS_CHANNELS,
    ALERTS_DELIVERIES,
} AlertsPart;

// A framed view with the row of tabs, and `may_change`.
View *alerts_view(Request *request, AlertsPart current);

// The part's page; with a `name`, the address of something to do with that rule or channel.
const char *alerts_url(const Request *request, AlertsPart part);
const char *alerts_action_url(const Request *request, AlertsPart part, const char *name, const char *action);

// Adds the list `name` for the macro `alert_table`, of the request's cluster or else its project. Gives the total.
int64_t alerts_add(Request *request, View *view, const char *name, bool firing, const Listing *listing);

// The same for `silences` and the macro `silence_table`.
int64_t alerts_add_silences(Request *request, View *view, const Listing *listing);

// The newest of them for the macro `silence_card`, which belongs wherever firing alerts are listed.
void alerts_add_silence_card(Request *request, View *view);

// "gpu-fault: worker-1 in gpus".
const char *alerts_silence_title(const Request *request, const Silence *silence);

// Adds a row with `name`, `condition` and `channels` to `rules`.
View *alerts_add_rule(Arena *arena, View *view, const AlertRule *rule);

// The pattern's {rule} and {channel}.
const AlertRule *alerts_rule_of(Request *request);
const AlertChannel *alerts_channel_of(Request *request);

// What a change starts from. `old` is NULL for a new one.
AlertRuleRequest alerts_rule_request(const AlertRule *old);
AlertChannelRequest alerts_channel_request(const AlertChannel *old);
