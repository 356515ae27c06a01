// A project's alert rules, and the clusters that they are attached to. A new project has one for each signal.
#pragma once

#include "model/alerts/alert_signal.h"
#include "model/clusters/cluster.h"

#define THRESHOLD_UNSET INT64_MIN

enum {
    ALERT_RULES_LIMIT = 100,
    ALERT_DURATION_LIMIT = 24 * 60, // minutes
};

typedef struct {
    Id id;
    Id project_id;
    const char *name;
    const AlertSignal *signal;
    int threshold; // 0 where the signal has none
    int duration_minutes;
    TextList channels;
    TextList clusters;
} AlertRule;

typedef LIST_OF(AlertRule) AlertRuleList;

// The fields have these names.
typedef struct {
    const char *name;
    const char *signal;
    int64_t threshold; // THRESHOLD_UNSET is the signal's usual one
    int64_t duration_minutes;
    TextList channels;
} AlertRuleRequest;

AlertRuleList alert_rule_list(Context *ctx, Id project_id);

// Fails with ERROR_NOT_FOUND.
const AlertRule *alert_rule_find(Context *ctx, Id project_id, const char *name);

// Makes a rule, or changes `old`, whose signal must stay.
const AlertRule *alert_rule_save(Context *ctx, Id project_id, const AlertRule *old, const AlertRuleRequest *request);

// This and detaching end the alerts.
bool alert_rule_delete(Context *ctx, const AlertRule *rule);

// Field: "rules". Attaching or detaching twice is no fault.
bool alert_rule_attach(Context *ctx, const Cluster *cluster, TextList names);
bool alert_rule_detach(Context *ctx, const Cluster *cluster, const AlertRule *rule);

// "GPU temperature: 85 °C, for 5 min".
const char *alert_rule_describe(Arena *arena, const AlertRule *rule);
