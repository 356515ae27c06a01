// The messages that channels get. Each is stored as the JSON that a plain webhook receives; docs/user/alerts.md shows
// one.
#pragma once

#include "base/json.h"

// Queues what the project's channels have not been told, unless it is silenced: one message for all that one rule
// has begun, or ended, on one cluster. The caller holds `alert_lock`.
bool alert_message_announce(Context *ctx, Id project_id);

const json_t *alert_message_for_test(Context *ctx, const char *project, const char *channel);
