// An incident has no signal of its own. It takes over its worker's finding under `gpu_fault` or `node_down`, so it
// reaches the rules, channels and silences that there are, and one fault cannot become two alerts.
#pragma once

#include "model/alerts/alert_signal.h"

// One rule on one cluster.
typedef struct {
    Id rule_id;
    Id cluster_id;
    const char *signal;
    TextList attached; // the signals of all the cluster's rules
    // No rule of this signal has a shorter duration there, so it tells at once. A longer one escalates, and waits.
    bool is_soonest;
    TextList firing; // the subjects of its alerts
} IncidentWatch;

// Changes what the rule's signal has seen, and notes which incidents that tells. Other signals only lose the findings
// that an incident's alert covers.
void alert_incidents_merge(Context *ctx, const IncidentWatch *watch, Observation *seen);
