// What a cluster's operations printed, read as one log.
#pragma once

#include "model/monitoring/node_log.h"

// As `log_read`. Each script has a heading with its outcome, which is all that a reader below admin gets.
LogLineList provisioning_log_read(Context *ctx, const LogChoice *choice, Role reader, const Listing *listing,
                                  int64_t *total);
