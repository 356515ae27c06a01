// What a cluster's operations printed, read as one log.
#pragma once

#include "model/access/project.h"
#include "model/kit/listing.h"

typedef struct {
    Time at; // when Drover read it
    const char *node;
    const char *text;
} LogLine;

typedef LIST_OF(LogLine) LogLineList;

// As `log_read`; `node` is NULL for all. Each script has a heading with its outcome, which is all that a reader below
// admin gets.
LogLineList provisioning_log_read(Context *ctx, Id cluster_id, const char *node, Role reader, const Listing *listing,
                                  int64_t *total);
