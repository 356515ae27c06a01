#include "model/clusters/status.h"

#include "base/text.h"

static const StatusInfo STATUSES[] = {
    [STATUS_CREATING] = {"creating", "Creating", "amber", "Being provisioned", true},
    [STATUS_INITIALIZING] = {"initializing", "Initializing Worker Nodes", "amber",
                             "Controller and login are up; workers are joining", true},
    [STATUS_RUNNING] = {"running", "Running", "green", "Its creation finished, with a test job on each worker", false},
    [STATUS_FAILED] = {"failed", "Failed", "red", "Creation did not finish", false},
    [STATUS_TERMINATING] = {"terminating", "Terminating", "amber", "Shutting down", true},
    [STATUS_DELETING] = {"deleting", "Deleting", "amber", "Shutting down", true},
    [STATUS_TERMINATED] = {"terminated", "Terminated", "red", "Machines released; the record stays", false},
    [STATUS_DELETED] = {"deleted", "Deleted", "red", "Removed from the list", false},
};

const StatusInfo *status_info(ClusterStatus status) {
    return &STATUSES[status];
}

ClusterStatus status_named(const char *name) {
    ClusterStatus status = STATUS_CREATING;
    while (status < STATUS_DELETED && !text_equal(STATUSES[status].name, name))
        status++;
    return status;
}
