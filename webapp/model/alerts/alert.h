// Alerts that fire, and those that have ended.
#pragma once

#include "model/kit/listing.h"

typedef struct {
    Id id;
    Id project_id;
    const char *cluster; // NULL where it concerns the project
    bool simulated;      // the cluster's GPUs are
    const char *rule;
    const char *signal;
    const char *subject;
    const char *summary;
    Id incident_id; // may be 0
    Time fired_at;
    Time ended_at;
    const char *outcome; // "Resolved", or why else it ended
    Time silenced_until; // 0 unless it fires and is silenced now
} Alert;

typedef LIST_OF(Alert) AlertList;

// Those that fire, or else those that have ended; the newest first. `cluster_id` 0 is the whole project.
AlertList alert_list(Context *ctx, Id project_id, Id cluster_id, bool firing, const Listing *listing, int64_t *total);

// Fails with ERROR_NOT_FOUND.
const Alert *alert_find(Context *ctx, Id project_id, Id id);

// Whatever changes a project's alerts, rules or channels holds this until its transaction ends.
bool alert_lock(Context *ctx, Id project_id);

// Ends a rule's alerts on one cluster, or with 0 on all, and tells its channels so.
bool alert_end_all(Context *ctx, Id project_id, Id rule_id, Id cluster_id, const char *outcome);
