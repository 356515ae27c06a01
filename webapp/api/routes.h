// The API's side of the route table.
#pragma once

#include "http/route.h"

#define API "/api/v1"
#define PROJECT_API API "/projects/{project}"
#define CLUSTER_API PROJECT_API "/clusters/{cluster}"

extern const Route *const api_tables[];
