// Each page, tab and dialog exports a table of its routes, and routes.c lists the tables.
#pragma once

#include "http/route.h"

#define PROJECT_PATH "/projects/{project}"
#define CLUSTER_PATH PROJECT_PATH "/clusters/{cluster}"
