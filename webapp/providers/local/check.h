// Whether this host lets this user run local nodes.
#pragma once

#include "base/context.h"

// Tries what a node needs. A failure says why, and how to allow it.
bool check_host(Context *ctx);

// Where programs are looked up, on the host and in nodes, whatever the user's PATH.
#define SYSTEM_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
