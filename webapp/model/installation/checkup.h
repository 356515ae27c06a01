// What `drover doctor` asks the database. Nothing here writes.
#pragma once

#include "base/context.h"

typedef struct {
    int64_t major_version;
    const char *encoding;
    Time clock;
    int64_t connections; // of all the server's clients
    int64_t connection_limit;
    TextList migrations; // those applied
} DatabaseFacts;

typedef struct {
    int64_t connected;
    int64_t quiet_ms; // since the last statement of any; a live runner makes several a second
} RunnerFacts;

// Works on a database without tables too.
bool checkup_database(Context *ctx, DatabaseFacts *facts);

RunnerFacts checkup_runners(Context *ctx);

// Whether any operator has a password, or has a session by other means.
bool checkup_operator_can_sign_in(Context *ctx);

int64_t checkup_local_clusters(Context *ctx);
