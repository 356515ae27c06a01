// What Drover knows, as Prometheus's metrics. A figure that is stale or unknown has no series.
#pragma once

#include "model/access/user.h"

typedef struct {
    TextList labels; // name, value, name, value...
    const char *value;
} Sample;

typedef struct {
    const char *name;
    const char *help;
    LIST_OF(Sample) samples;
} Gauge;

typedef LIST_OF(Gauge) GaugeList;

// Of the user's projects; for an operator, of all projects and of Drover itself.
GaugeList metrics_read(Context *ctx, const User *user);
