// Silences hold back messages about one subject of a rule, or about all of them on one cluster. One lasts for its time,
// even if its alert ends, so that a fault that comes and goes stays quiet. What is still news afterwards is sent then.
#pragma once

#include "model/alerts/alert.h"

enum {
    SILENCE_MINUTES_LIMIT = 30 * 24 * 60
};

typedef struct {
    Id id;
    Id project_id;
    const char *rule;
    const char *cluster; // NULL where it concerns the project
    const char *subject; // NULL for every subject
    Time until;
    const char *created_by;
    int64_t firing; // the alerts that it covers now
} Silence;

typedef LIST_OF(Silence) SilenceList;

// For the alert's subject, or its whole rule. 0 minutes lifts every silence that covers it. Field: "minutes".
bool alert_silence(Context *ctx, const Alert *alert, int64_t minutes, bool whole_rule);

// Those in force, the newest first. `cluster_id` 0 is the whole project.
SilenceList silence_list(Context *ctx, Id project_id, Id cluster_id, const Listing *listing, int64_t *total);

// Fails with ERROR_NOT_FOUND, also for one that has run out.
const Silence *silence_find(Context *ctx, Id project_id, Id id);

bool silence_lift(Context *ctx, const Silence *silence);
