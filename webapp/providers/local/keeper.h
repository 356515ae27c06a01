// The one process of a home that holds its namespaces. It is pid 1 of a pid namespace with all the nodes below it, so
// none can outlive it. It does no work, and so cannot be held up: whoever has work joins its namespaces and does it.
#pragma once

#include "base/context.h"

enum {
    // What a node's services get to end by themselves.
    SHUTDOWN_MS = 10 * SECOND_MS
};

// For the keeper and the gateways, relative to the home.
#define KEEPER_LOG "logs/local.log"

bool keeper_is_running(Context *ctx);

// True where the last keeper ended without being told to.
bool keeper_has_died(Context *ctx);

// Returns once a keeper runs, detached. It is a fork of the caller, who should therefore be a fresh process.
bool keeper_start(Context *ctx);

// Returns when the keeper and all its nodes are gone.
bool keeper_stop(Context *ctx);

// Enters the keeper's user and mount namespaces and `$DROVER_HOME/local`. Children are born in its pid namespace.
bool keeper_join(Context *ctx);
