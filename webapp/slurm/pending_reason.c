#include "slurm/pending_reason.h"

#include <fnmatch.h>
#include <string.h>

// clang-format off
// The first that fits counts. Slurm spells some out as sentences, in place of their names.
static const Reason GENERAL[] = {
    {"", REASON_PLAIN, WAITING_UNKNOWN, "The scheduler has not looked at it yet", NULL},
    {"SchedDefer", REASON_PLAIN, WAITING_UNKNOWN, "The scheduler has not looked at it yet", NULL},
    {"Resources", REASON_TURN, WAITING_HELPS, "The resources that it needs are in use", NULL},
    {"Priority", REASON_TURN, WAITING_HELPS, "Jobs of higher priority are ahead of it", NULL},
    {"BeginTime", REASON_BEGIN, WAITING_HELPS, "Its earliest start time has not come", NULL},
    {"Dependency", REASON_DEPENDENCY, WAITING_UNKNOWN, "It depends on another job", NULL},
    {"DependencyNeverSatisfied", REASON_DEPENDENCY, WAITING_IN_VAIN, "It depends on a job that ended in another way than it requires", NULL},
    {"JobArrayTaskLimit", REASON_PLAIN, WAITING_HELPS, "As many tasks of its array run as the array allows at once", NULL},
    {"Cleaning", REASON_PLAIN, WAITING_HELPS, "It was requeued, and its last run is being cleaned up", NULL},
    {"Prolog", REASON_PLAIN, WAITING_HELPS, "The controller's prolog is running", NULL},
    {"Licenses", REASON_PLAIN, WAITING_HELPS, "The licences that it needs are in use", NULL},
    {"MpiPortsBusy", REASON_PLAIN, WAITING_HELPS, "The MPI ports that it needs are in use", NULL},
    {"NvidiaImexChannels", REASON_PLAIN, WAITING_HELPS, "The IMEX channels that it needs are in use", NULL},
    {"Required nodes lack available resources", REASON_TURN, WAITING_HELPS, "The resources that it needs are in use", NULL},
    {"Required nodes do not fit topology", REASON_PLAIN, WAITING_UNKNOWN, "The nodes that it names are not on switches that it can use together", NULL},
    {"FedJobLock", REASON_PLAIN, WAITING_UNKNOWN, "The clusters of its federation have not agreed which of them runs it", NULL},

    {"JobHeldUser", REASON_PLAIN, WAITING_IN_VAIN, "It is held until its owner or an admin releases it", NULL},
    {"JobHeldAdmin", REASON_PLAIN, WAITING_IN_VAIN, "It is held until an admin releases it", NULL},
    {"JobHoldMaxRequeue", REASON_PLAIN, WAITING_IN_VAIN, "It was requeued too often, and is held until it is released", NULL},
    {"*requeued[ _]held*", REASON_PLAIN, WAITING_IN_VAIN, "It could not be launched, and is held until it is released", NULL},
    {"job?requeued?in?*state", REASON_PLAIN, WAITING_IN_VAIN, "It was requeued, and is held until it is released", NULL},

    {"Reservation", REASON_PLANNED, WAITING_UNKNOWN, "Its reservation has not begun, is full, or ends too soon for it", NULL},
    {"Reservation*[Dd]eleted", REASON_PLAIN, WAITING_IN_VAIN, "Its reservation was deleted", NULL},
    {"Reservation*[Ii]nvalid", REASON_PLAIN, WAITING_IN_VAIN, "Its reservation is not valid", NULL},
    {"Reservation*has ended", REASON_PLAIN, WAITING_IN_VAIN, "Its reservation has ended", NULL},
    {"ReqNodeNotAvail*maintenance", REASON_PLANNED, WAITING_UNKNOWN, "The nodes that it needs are reserved for maintenance, now or before it would end", NULL},
    {"ReqNodeNotAvail*May be reserved*", REASON_PLANNED, WAITING_UNKNOWN, "The nodes that it needs are drained, reserved or kept for another job", NULL},
    {"ReqNodeNotAvail*", REASON_PLAIN, WAITING_UNKNOWN, "A node that it needs is down, drained or reserved, and must return first", NULL},
    {"Nodes required for job are DOWN*", REASON_PLANNED, WAITING_UNKNOWN, "The nodes that it needs are down, drained, or kept for another partition", NULL},
    {"NodeDown", REASON_PLAIN, WAITING_UNKNOWN, "A node that it needs is down, and must return first", NULL},
    {"FrontEndDown", REASON_PLAIN, WAITING_UNKNOWN, "No front-end node is up to launch it", NULL},
    {"MaxPoweredUpNodes", REASON_PLAIN, WAITING_UNKNOWN, "It would power up more nodes than are allowed", NULL},
    {"Power*", REASON_PLAIN, WAITING_UNKNOWN, "The power that it needs is in use or reserved", NULL},
    {"Block*", REASON_PLAIN, WAITING_UNKNOWN, "The block of nodes that it needs is not ready", NULL},
    {"Constraints", REASON_PLAIN, WAITING_UNKNOWN, "No node meets its constraints at present", NULL},
    {"BadConstraints", REASON_PLAIN, WAITING_IN_VAIN, "No node has what it asks for", NULL},
    {"BurstBufferResources", REASON_PLAIN, WAITING_UNKNOWN, "There is no room for its burst buffer", NULL},
    {"BurstBufferStageIn", REASON_PLAIN, WAITING_HELPS, "Its files are being copied into a burst buffer", NULL},
    {"BurstBufferOperation", REASON_PLAIN, WAITING_IN_VAIN, "Its burst buffer failed, and it is held until it is released", NULL},

    // A requeued job keeps the reason of its last run until the scheduler looks at it again.
    {"SystemFailure", REASON_PLAIN, WAITING_UNKNOWN, "Slurm, a file system or the network failed it", NULL},
    {"JobLaunchFailure", REASON_PLAIN, WAITING_UNKNOWN, "Its last run could not be launched", NULL},
    {"NonZeroExitCode", REASON_PLAIN, WAITING_UNKNOWN, "Its last run failed", NULL},
    {"RaisedSignal*", REASON_PLAIN, WAITING_UNKNOWN, "A signal ended its last run", NULL},
    {"OutOfMemory", REASON_PLAIN, WAITING_UNKNOWN, "Its last run ran out of memory", NULL},
    {"TimeLimit", REASON_PLAIN, WAITING_UNKNOWN, "Its last run reached its time limit", NULL},
    {"InactiveLimit", REASON_PLAIN, WAITING_UNKNOWN, "The command that started it has stopped answering", NULL},
    {"DeadLine", REASON_PLAIN, WAITING_IN_VAIN, "It cannot finish before its deadline", NULL},

    {"InvalidAccount", REASON_PLAIN, WAITING_IN_VAIN, "Its account does not exist, or is not its owner's", NULL},
    {"InvalidQOS", REASON_PLAIN, WAITING_IN_VAIN, "Its QOS does not exist, or is closed to its owner", NULL},
    {"AccountingPolicy", REASON_PLAIN, WAITING_UNKNOWN, "A limit of its account or QOS holds it back", NULL},
    {"Association*Limit", REASON_PLAIN, WAITING_UNKNOWN, "A limit of its account holds it back", NULL},
    {"QOSJobLimit", REASON_PLAIN, WAITING_UNKNOWN, "A limit of its QOS holds it back", NULL},
    {"QOSResourceLimit", REASON_PLAIN, WAITING_UNKNOWN, "A limit of its QOS holds it back", NULL},
    {"QOSTimeLimit", REASON_PLAIN, WAITING_UNKNOWN, "A limit of its QOS holds it back", NULL},
    {"QOSUsageThreshold", REASON_PLAIN, WAITING_UNKNOWN, "Its account has used more than its fair share, which its QOS does not allow", NULL},

    {"PartitionTimeLimit", REASON_PARTITION, WAITING_IN_VAIN, "It asks for more time than allowed", "MaxTime"},
    {"PartitionNodeLimit", REASON_PARTITION, WAITING_UNKNOWN, "It asks for a number of nodes that is not allowed or not there", "TotalNodes"},
    {"PartitionConfig", REASON_PARTITION, WAITING_IN_VAIN, "It asks for more than there is", "TRES"},
    {"PartitionDown", REASON_PARTITION, WAITING_UNKNOWN, "No job starts until its partition is set up again", "State"},
    {"PartitionInactive", REASON_PARTITION, WAITING_UNKNOWN, "No job starts until its partition is set up again", "State"},
    {"MaxMemPerLimit", REASON_PARTITION, WAITING_IN_VAIN, "It asks for more memory than allowed", "MaxMemPerNode"},
    {"AccountNotAllowed", REASON_PARTITION, WAITING_IN_VAIN, "Its account is not let in", "AllowAccounts"},
    {"Job's account not*", REASON_PARTITION, WAITING_IN_VAIN, "Its account is not let in", "AllowAccounts"},
    {"QOSNotAllowed", REASON_PARTITION, WAITING_IN_VAIN, "Its QOS is not let in", "AllowQos"},
    {"Job's QOS not*", REASON_PARTITION, WAITING_IN_VAIN, "Its QOS is not let in", "AllowQos"},
    {"uid * not in group*", REASON_PARTITION, WAITING_IN_VAIN, "Its owner is in no group that is let in", "AllowGroups"},

    {"* topology*", REASON_TURN, WAITING_HELPS, "The resources that it needs are not free on switches that it can use together", NULL},
};

// Without the "QOS" or "Assoc" in front. Slurm forgets past use bit by bit, so a used-up allowance may come back.
static const Reason OF_ACCOUNTING[] = {
    {"MaxWall*", REASON_QOS, WAITING_IN_VAIN, "It asks for more time than allowed", "MaxWall"},
    {"GrpWall*", REASON_QOS, WAITING_UNKNOWN, "Too little is left of a shared allowance of run time", "GrpWall"},
    {"GrpSubmit*", REASON_QOS, WAITING_UNKNOWN, "As many jobs are queued as are allowed", "GrpSubmit"},
    {"MaxSubmit*PerUser*", REASON_QOS, WAITING_UNKNOWN, "Its owner has queued as many jobs as are allowed", "MaxSubmitPU"},
    {"MaxSubmit*PerAccount*", REASON_QOS, WAITING_UNKNOWN, "Its account has queued as many jobs as are allowed", "MaxSubmitPA"},
    {"MaxSubmit*", REASON_QOS, WAITING_UNKNOWN, "Its owner has queued as many jobs as are allowed", "MaxSubmitJobs"},
    {"GrpJobs*", REASON_QOS, WAITING_HELPS, "As many jobs run as are allowed", "GrpJobs"},
    {"MaxJobsPerUser*", REASON_QOS, WAITING_HELPS, "Its owner runs as many jobs as are allowed", "MaxJobsPU"},
    {"MaxJobsPerAccount*", REASON_QOS, WAITING_HELPS, "Its account runs as many jobs as are allowed", "MaxJobsPA"},
    {"MaxJobs*", REASON_QOS, WAITING_HELPS, "Its owner runs as many jobs as are allowed", "MaxJobs"},
    {"Grp*RunMinutes*", REASON_QOS, WAITING_HELPS, "It would book more time than running jobs may have in all", "GrpTRESRunMins"},
    {"Grp*Minutes*", REASON_QOS, WAITING_UNKNOWN, "Too little is left of a shared allowance of resource minutes", "GrpTRESMins"},
    {"Grp*", REASON_QOS, WAITING_HELPS, "It would take running jobs past a shared limit", "GrpTRES"},
    {"Max*RunMinsPerUser", REASON_QOS, WAITING_HELPS, "It would book more time than its owner's running jobs may have", "MaxTRESRunMinsPU"},
    {"Max*RunMinsPerAccount", REASON_QOS, WAITING_HELPS, "It would book more time than its account's running jobs may have", "MaxTRESRunMinsPA"},
    {"Max*MinutesPerJob*", REASON_QOS, WAITING_IN_VAIN, "It asks for more resource minutes than one job may have", "MaxTRESMins"},
    {"Max*PerJob*", REASON_QOS, WAITING_IN_VAIN, "It asks for more than one job may have", "MaxTRES"},
    {"Max*PerNode*", REASON_QOS, WAITING_IN_VAIN, "It asks for more than a job may have on one node", "MaxTRESPerNode"},
    {"Max*PerUser*", REASON_QOS, WAITING_HELPS, "It would take its owner's jobs past their limit", "MaxTRESPU"},
    {"Max*PerAccount*", REASON_QOS, WAITING_HELPS, "It would take its account's jobs past their limit", "MaxTRESPA"},
    {"Min*", REASON_QOS, WAITING_IN_VAIN, "It asks for less than the least allowed", "MinTRES"},
};
// clang-format on

static Reason reason_in(const Reason *table, size_t count, const char *reported) {
    for (size_t i = 0; i < count; i++)
        if (fnmatch(table[i].pattern, reported, 0) == 0)
            return table[i];
    return (Reason){0};
}

Reason pending_reason(const char *reported) {
    Reason reason = reason_in(GENERAL, COUNT_OF(GENERAL), text_or(reported, ""));
    if (reason.text)
        return reason;
    bool of_association = text_starts_with(reported, "Assoc");
    size_t prefix = of_association ? strlen("Assoc") : text_starts_with(reported, "QOS") ? strlen("QOS") : 0;
    reason = reason_in(OF_ACCOUNTING, COUNT_OF(OF_ACCOUNTING), reported + prefix);
    if (reason.text && of_association)
        reason.kind = REASON_ASSOCIATION;
    return reason;
}
