// Holds every rule against its signal, and fires and resolves alerts.
#pragma once

#include "base/context.h"

enum {
    ALERT_SUBJECTS_LIMIT = 50,  // open for one rule on one cluster; all further ones share one alert
    ALERT_HISTORY_LIMIT = 2000, // for one project
    ALERT_HISTORY_DAYS = 90,
};

// One transaction for each project, which also queues the messages. It writes nothing where nothing has changed.
// Only a `thorough` round looks at the slow signals and trims the history.
bool alert_round(Context *ctx, bool thorough);
