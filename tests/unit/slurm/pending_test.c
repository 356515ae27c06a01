#include "support/scratch.h"

#include "slurm/job_state.h"
#include "slurm/pending.h"

static Explanation explain(Context *ctx, const char *reason, int gpus) {
    Limit limits[] = {{false, "vision", "", "ParentName", "lab", ""},
                      {false, "lab", "", "GrpTRES", "gres/gpu=8", ""},
                      {false, "vision", "", "GrpJobs", "2", ""},
                      {false, "vision", "researcher1", "MaxWall", "01:00:00", ""}};
    Job job = {.id = "99",
               .state = "PENDING",
               .reason = reason,
               .user = "researcher1",
               .account = "vision",
               .partition = "main",
               .gpus = gpus,
               .limit_minutes = text_starts_with(reason, "AssocMaxWall") ? 90 : 60};
    return pending_explain(ctx->arena, &job, &(Policy){.limits = {limits, COUNT_OF(limits), 0}});
}

#define NOW (1000 * (Time)DAY_MS)

// Two workers of 8 GPUs in three partitions. "capped" allows each user 4 GPUs.
static Policy usual_policy(Arena *arena) {
    Policy policy = {.now = NOW};
    *LIST_PUSH(arena, &policy.partitions) = (LivePartition){"main", "MaxTime=UNLIMITED State=UP TotalNodes=2"};
    *LIST_PUSH(arena, &policy.partitions) = (LivePartition){"short", "MaxTime=00:30:00 State=UP TotalNodes=2"};
    *LIST_PUSH(arena, &policy.partitions) = (LivePartition){"capped", "MaxTime=01:00:00 QoS=four TotalNodes=2"};
    *LIST_PUSH(arena, &policy.limits) = (Limit){true, "four", "", "MaxTRESPU", "gres/gpu=4", ""};
    *LIST_PUSH(arena, &policy.workers) = (WorkerKind){2, text_words(arena, "main short capped"), true, 8, 64, 1000};
    return policy;
}

static Job waiting(const char *reason, const char *partition) {
    return (Job){.id = "99", .state = "PENDING", .reason = reason, .partition = partition, .gpus = 1, .node_count = 1};
}

static void whole_nodes_count_with_all_their_gpus(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    Policy policy = usual_policy(arena);
    Job job = waiting("QOSMaxGRESPerUser", "capped");
    assert_int_equal(pending_explain(arena, &job, &policy).waiting, WAITING_HELPS);
    policy.partitions.items[policy.partitions.count - 1].settings =
        "QoS=four Exclusive=NODE MaxTime=01:00:00 OverSubscribe=NO TotalNodes=2";
    assert_int_equal(pending_explain(arena, &job, &policy).waiting, WAITING_IN_VAIN);
    policy = usual_policy(arena);
    job.is_exclusive = true;
    assert_int_equal(pending_explain(arena, &job, &policy).waiting, WAITING_IN_VAIN);
    job.partition = "capped,main";
    assert_int_equal(pending_explain(arena, &job, &policy).waiting, WAITING_UNKNOWN);
}

static void an_obstacle_that_slurm_has_not_met_yet_forbids_a_promise(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    Policy policy = usual_policy(arena);
    Job job = waiting("Priority", "capped");
    job.gpus = 5;
    assert_string_equal(pending_explain(arena, &job, &policy).text,
                        "Jobs of higher priority are ahead of it. It may be kept back after that too: "
                        "QOS four has MaxTRESPU gres/gpu=4.");
    job.partition = "main";
    assert_int_equal(pending_explain(arena, &job, &policy).waiting, WAITING_HELPS);
    policy.workers.items->schedulable = false;
    assert_int_equal(pending_explain(arena, &job, &policy).waiting, WAITING_UNKNOWN);
}

static void a_job_waits_in_vain_only_if_it_does_in_all_its_partitions(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    Policy policy = usual_policy(arena);
    Job job = waiting("PartitionTimeLimit", "short,capped");
    job.limit_minutes = 120;
    assert_string_equal(pending_explain(arena, &job, &policy).text,
                        "It asks for more time than allowed: partition short has a limit of 30 minutes; partition "
                        "capped has a limit of 1 hour, and the job asks for 2 hours. Waiting will not help.");
    job.limit_minutes = 45;
    assert_int_equal(pending_explain(arena, &job, &policy).waiting, WAITING_UNKNOWN);
}

static void an_estimate_counts_only_where_it_is_real(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    Policy policy = usual_policy(arena);
    *LIST_PUSH(arena, &policy.endless) = (EndlessJob){"main", NOW - 100 * (Time)DAY_MS};
    Job job = waiting("Resources", "main");
    const Time unreal[] = {NOW, NOW + 265 * (Time)DAY_MS, NOW + 365 * (Time)DAY_MS};
    for (size_t i = 0; i < COUNT_OF(unreal); i++) {
        job.expected_at = unreal[i];
        assert_int_equal(pending_explain(arena, &job, &policy).expected_at, 0);
    }
    job.expected_at = NOW + DAY_MS;
    assert_int_equal(pending_explain(arena, &job, &policy).expected_at, job.expected_at);
    job.reason = "BeginTime";
    assert_string_equal(pending_explain(arena, &job, &policy).text,
                        "It may not start before 1972-09-28 00:00 UTC. Waiting helps.");
    job.reason = "JobHeldUser";
    assert_int_equal(pending_explain(arena, &job, &policy).expected_at, 0);
}

static void a_dependency_is_followed_to_its_end(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    Policy policy = usual_policy(arena);
    const char *const awaited[][4] = {{"1", "RUNNING", NULL, NULL},
                                      {"2", "PENDING", "DependencyNeverSatisfied", "afterok:9(failed)"},
                                      {"3", "PENDING", "Dependency", "afterany:2(unfulfilled)"},
                                      {"4_*", "RUNNING", NULL, NULL},
                                      {"4_*", "PENDING", "JobHeldUser", NULL},
                                      {"5", "PENDING", "Dependency", "afterok:5(unfulfilled)"},
                                      {"6", "PENDING", "Dependency", "after:1+10(unfulfilled)"},
                                      {"7", "SUSPENDED", NULL, NULL}};
    for (size_t i = 0; i < COUNT_OF(awaited); i++) {
        Job job = waiting(awaited[i][2], "main");
        job.id = awaited[i][0];
        job.state = awaited[i][1];
        job.dependency = awaited[i][3];
        *LIST_PUSH(arena, &policy.awaited) = (AwaitedJob){job.id, job};
    }
    const struct {
        const char *dependency;
        Waiting waiting;
    } cases[] = {{"afterok:6(unfulfilled)", WAITING_HELPS},
                 {"afterok:3(unfulfilled)", WAITING_IN_VAIN},
                 {"afterok:1(unfulfilled),afterok:3(unfulfilled)", WAITING_IN_VAIN},
                 {"afterok:3(unfulfilled)?afterok:1(unfulfilled)", WAITING_HELPS},
                 {"afterok:9(failed)?afterok:3(unfulfilled)", WAITING_IN_VAIN},
                 {"afterany:4_*(unfulfilled)", WAITING_IN_VAIN},
                 {"aftercorr:4_*(unfulfilled)", WAITING_UNKNOWN},
                 {"afternotok:1(unfulfilled)", WAITING_UNKNOWN},
                 {"afterok:5(unfulfilled)", WAITING_UNKNOWN},
                 {"afterok:7(unfulfilled)", WAITING_UNKNOWN},
                 {"afterok:8(unfulfilled)", WAITING_UNKNOWN},
                 {"singleton(unfulfilled)", WAITING_UNKNOWN}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Job job = waiting("Dependency", "main");
        job.dependency = cases[i].dependency;
        assert_int_equal(pending_explain(arena, &job, &policy).waiting, cases[i].waiting);
    }
    Job deferred = waiting("BeginTime", "main");
    deferred.dependency = "afterok:3(unfulfilled)";
    assert_int_equal(pending_explain(arena, &deferred, &policy).waiting, WAITING_IN_VAIN);
}

// The names of src/common/job_state_reason.c in 24.11 and 26.05 and of job_reason_string() in 22.05, with GRES standing
// for every resource, and the sentences that slurmctld puts in their place.
static const char REASONS[] =
    "Prolog|Priority|Dependency|Resources|PartitionNodeLimit|PartitionTimeLimit|PartitionDown|PartitionInactive|"
    "JobHeldAdmin|JobHeldUser|BeginTime|Licenses|AssociationJobLimit|AssociationResourceLimit|AssociationTimeLimit|"
    "Reservation|ReqNodeNotAvail|FrontEndDown|SchedDefer|NodeDown|BadConstraints|SystemFailure|JobLaunchFailure|"
    "NonZeroExitCode|RaisedSignal|TimeLimit|InactiveLimit|InvalidAccount|InvalidQOS|QOSUsageThreshold|QOSJobLimit|"
    "QOSResourceLimit|QOSTimeLimit|Cleaning|QOSNotAllowed|AccountNotAllowed|DependencyNeverSatisfied|QOSGrpCpuLimit|"
    "QOSGrpCPUMinutesLimit|QOSGrpCPURunMinutesLimit|QOSGrpJobsLimit|QOSGrpSubmitJobsLimit|QOSGrpWallLimit|"
    "QOSMaxCpuPerJobLimit|QOSMaxCpuMinutesPerJobLimit|QOSMaxWallDurationPerJobLimit|QOSMaxCpuPerUserLimit|"
    "QOSMaxJobsPerUserLimit|QOSMaxSubmitJobPerUserLimit|QOSMinCpuNotSatisfied|AssocMaxJobsLimit|AssocMaxSubmitJobLimit|"
    "JobHoldMaxRequeue|JobArrayTaskLimit|BurstBufferResources|BurstBufferStageIn|BurstBufferOperation|AssocGrpGRES|"
    "AssocGrpGRESMinutes|AssocGrpGRESRunMinutes|AssocMaxGRESPerJob|AssocMaxGRESPerNode|AssocMaxGRESMinutesPerJob|"
    "QOSMaxGRESPerUser|QOSMinGRES|DeadLine|MaxGRESPerAccount|MaxJobsPerAccount|MaxSubmitJobsPerAccount|PartitionConfig|"
    "AccountingPolicy|FedJobLock|OutOfMemory|MaxMemPerLimit|ReservationDeleted|ReservationInvalid|Constraints|"
    "MaxGRESRunMinsPerAccount|MaxGRESRunMinsPerUser|MaxPoweredUpNodes|MpiPortsBusy|BlockMaxError|BlockFreeAction|"
    "PowerNotAvail|PowerReserved|Reservation week was deleted|Reservation week is invalid|RaisedSignal:9(Killed)|"
    "ReqNodeNotAvail, UnavailableNodes:worker-1|ReqNodeNotAvail, May be reserved for other job|"
    "ReqNodeNotAvail, Reserved for maintenance|job requeued in held state|job requeued in special exit state|"
    "launch failed requeued held|launch failure limit exceeded requeued held|"
    "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions|"
    "Job's account not permitted to use this partition (a allows b not c)|"
    "Job's QOS not known, so it can't use this partition (a allows b)|"
    "NvidiaImexChannels|Required nodes lack available resources|Required nodes do not fit topology|"
    "No suitable topology unit found|Insufficient resources in topology unit|No available nodes in topology|"
    "uid 7 not in group permitted to use this partition (a). groups allowed: b";

static void every_reason_has_words(void **state) {
    TextList reasons = text_split(((Context *)*state)->arena, REASONS, '|');
    FOR_EACH_TEXT (reason, reasons)
        if (!pending_reason(reason).text)
            fail_msg("%s has no words", reason);
    assert_string_equal(pending_reason("QOSMinGRES").setting, "MinTRES");
    assert_string_equal(pending_reason("AssocGrpGRESMinutes").setting, "GrpTRESMins");
    assert_string_equal(pending_reason("MaxGRESRunMinsPerUser").setting, "MaxTRESRunMinsPU");
}

static void a_job_that_is_held_in_a_state_of_its_own_waits_in_vain(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    TextList states = text_words(arena, "REQUEUE_HOLD SPECIAL_EXIT RESV_DEL_HOLD");
    FOR_EACH_TEXT (held, states) {
        assert_int_equal(pending_explain(arena, &(Job){.state = held}, &(Policy){0}).waiting, WAITING_IN_VAIN);
        assert_int_equal(job_state_phase(held), JOB_WAITS);
    }
}

static void the_limit_is_named_wherever_it_is_set(void **state) {
    assert_string_equal(
        explain(*state, "AssocGrpGRES", 4).text,
        "It would take running jobs past a shared limit: account lab has a cap of 8 GPUs. Waiting helps.");
    assert_string_equal(explain(*state, "AssocGrpJobsLimit", 4).text,
                        "As many jobs run as are allowed: account vision has GrpJobs 2. Waiting helps.");
    assert_string_equal(
        explain(*state, "AssocMaxWallDurationPerJobLimit", 4).text,
        "It asks for more time than allowed: researcher1 in account vision has a limit of 1 hour, and the "
        "job asks for 90 minutes. Waiting will not help.");
}

static void a_job_that_alone_is_over_a_shared_limit_waits_in_vain(void **state) {
    assert_int_equal(explain(*state, "AssocGrpGRES", 9).waiting, WAITING_IN_VAIN);
}

static void an_unknown_reason_is_shown_as_it_is(void **state) {
    assert_string_equal(explain(*state, "FullMoon", 0).text, "Slurm's reason is FullMoon.");
    assert_int_equal(explain(*state, "FullMoon", 0).waiting, WAITING_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(whole_nodes_count_with_all_their_gpus),
                                       SCRATCH_TEST(an_obstacle_that_slurm_has_not_met_yet_forbids_a_promise),
                                       SCRATCH_TEST(a_job_waits_in_vain_only_if_it_does_in_all_its_partitions),
                                       SCRATCH_TEST(an_estimate_counts_only_where_it_is_real),
                                       SCRATCH_TEST(a_dependency_is_followed_to_its_end),
                                       SCRATCH_TEST(every_reason_has_words),
                                       SCRATCH_TEST(a_job_that_is_held_in_a_state_of_its_own_waits_in_vain),
                                       SCRATCH_TEST(the_limit_is_named_wherever_it_is_set),
                                       SCRATCH_TEST(a_job_that_alone_is_over_a_shared_limit_waits_in_vain),
                                       SCRATCH_TEST(an_unknown_reason_is_shown_as_it_is)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
