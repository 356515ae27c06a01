// The statuses of a cluster.
#pragma once

#include <stdbool.h>

typedef enum {
    STATUS_CREATING,
    STATUS_INITIALIZING,
    STATUS_RUNNING,
    STATUS_FAILED,
    STATUS_TERMINATING,
    STATUS_DELETING,
    STATUS_TERMINATED,
    STATUS_DELETED, // never listed or found by name
} ClusterStatus;

// A set of statuses.
#define IN_STATUS(status) (1U << (status))

typedef struct {
    const char *name;  // as the database stores it
    const char *label; // as the console and the API spell it
    const char *tone;  // "amber", "green" or "red"
    const char *meaning;
    bool changing; // it will become another by itself
} StatusInfo;

const StatusInfo *status_info(ClusterStatus status);
ClusterStatus status_named(const char *name);
