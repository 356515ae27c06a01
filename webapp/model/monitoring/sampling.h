// Turns the collector's snapshots into the samples behind the charts.
#pragma once

#include "base/context.h"

// Takes one sample of every running cluster and each of its workers, from whatever is fresh at the context's time.
bool samples_take(Context *ctx);

// Deletes what is older than its tier keeps, and all of clusters that have ended.
bool samples_expire(Context *ctx);
