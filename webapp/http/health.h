// /healthz: 200 while this worker can reach the database.
#pragma once

#include "http/route.h"

extern const Route health_routes[];
