#include "model/jobs/job_action.h"

#include "support/scratch.h"

static const char *offered(Arena *arena, Role role, Job job) {
    TextList names = {0};
    job.id = text_or(job.id, "1");
    for (JobAction action = 0; action < JOB_ACTION_COUNT; action++)
        if (!job_action_obstacle(arena, &(Project){.role = role}, &(Cluster){.status = STATUS_RUNNING}, &job, action))
            text_list_add(arena, &names, job_action_name(action));
    return text_join(arena, names, " ");
}

static void each_state_offers_what_slurm_takes(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const CASES[][2] = {
        {"PENDING REQUEUED REQUEUE_FED", "hold time-limit cancel"},
        {"REQUEUE_HOLD SPECIAL_EXIT RESV_DEL_HOLD", "release time-limit cancel"},
        {"RUNNING SUSPENDED STOPPED CONFIGURING SIGNALING RESIZING", "requeue time-limit cancel"},
        {"COMPLETING STAGE_OUT REVOKED", ""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        TextList states = text_words(arena, CASES[i][0]);
        FOR_EACH_TEXT (name, states)
            assert_string_equal(offered(arena, ROLE_ADMIN, (Job){.state = name}), CASES[i][1]);
    }
}

static void so_does_each_kind_of_job(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const struct {
        Job job;
        const char *to_its_owner;
    } CASES[] = {
        {{.state = "COMPLETED", .ended_at = 1}, ""},
        {{.state = "COMPLETING", .restarts = 1, .run_seconds = 9}, ""},
        {{.state = "COMPLETING", .restarts = 1}, "time-limit cancel"},
        {{.state = "RUNNING", .no_requeue = true}, "time-limit cancel"},
        {{.state = "RUNNING", .output_pattern = ""}, "time-limit cancel"},
        {{.state = "RUNNING", .is_preempted = true}, "requeue cancel"},
        {{.state = "RUNNING", .id = "1+1", .part = 1}, "time-limit cancel"},
        {{.state = "PENDING", .id = "1+1", .part = 1}, "hold time-limit"},
        {{.state = "PENDING", .comment = "scrontab entry"}, "cancel"},
        {{.state = "PENDING", .reason = "JobHeldUser"}, "release time-limit cancel"},
        {{.state = "PENDING", .reason = "launch failed requeued held"}, "release time-limit cancel"},
        {{.state = "PENDING", .reason = "JobHeldAdmin"}, "time-limit cancel"},
        {{.state = "PENDING", .reason = "JobHoldMaxRequeue"}, "time-limit cancel"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(offered(arena, ROLE_RESEARCHER, CASES[i].job), CASES[i].to_its_owner);
    assert_string_equal(offered(arena, ROLE_ADMIN, (Job){.state = "PENDING", .reason = "JobHeldAdmin"}),
                        "release time-limit cancel");
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(each_state_offers_what_slurm_takes),
                                       SCRATCH_TEST(so_does_each_kind_of_job)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
