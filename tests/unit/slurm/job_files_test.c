#include "slurm/job_files.h"

#include "support/scratch.h"

static const Job PLAIN = {.id = "812", .raw_id = 812, .number = 812, .name = "train", .user = "ada", .work_dir = "/w"};

static const char *paths_of(Arena *arena, Job job, JobStream stream, bool is_slurm_22) {
    JobPast past = {.hosts = text_words(arena, "gpu07"), .is_slurm_22 = is_slurm_22};
    return text_join(arena, job_file(arena, &job, stream, &past).paths, " ");
}

static void symbols_are_filled_in_as_the_node_does(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const CASES[][3] = {
        // The pattern, a plain job's file, and that of the task 800_13.
        {"/%j.%J.%A.%a", "/812.812.812.4294967294", "/812.812.800.13"},
        {"%u-%x-%N-%n-%t-%s", "/w/ada-train-gpu07-0-0-batch", "/w/ada-train-gpu07-0-0-batch"},
        {"/%5j.%2t.%99A.%4x", "/00812.00.0000000812.train", "/00812.00.0000000800.train"},
        {"/%2b", "/04 /2b", "/03 /2b"},
        {"/%%j.%%%j.%q.%12q.%", "/%j.%812.%q.2q.%", "/%j.%812.%q.2q.%"},
        {"/\\%j.%a\\\\b", "/%j.%a\\b", "/%j.%a\\b"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Job job = PLAIN;
        job.output_pattern = CASES[i][0];
        assert_string_equal(paths_of(arena, job, STREAM_ERRORS, false), CASES[i][1]);
        job.id = "800_13";
        job.number = 800;
        job.part = 13;
        assert_string_equal(paths_of(arena, job, STREAM_OUTPUT, false), CASES[i][2]);
    }
}

static void from_25_11_the_earlier_rules_come_second(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const JobPast past = {.is_slurm_25_11 = true};
    Job job = PLAIN;
    job.output_pattern = "/%12q.%2b";
    assert_string_equal(text_join(arena, job_file(arena, &job, STREAM_OUTPUT, &past).paths, " "), "/%12q.04 /2q.04");
    job.output_pattern = "/a\\\\b";
    assert_string_equal(text_join(arena, job_file(arena, &job, STREAM_OUTPUT, &past).paths, " "), "/ab /a\\b");
}

static void the_default_is_in_the_working_folder_as_it_is(void **state) {
    Job job = PLAIN;
    job.work_dir = "/50%used";
    job.output_pattern = "/50%used/slurm-%j.out";
    assert_true(
        text_starts_with(paths_of(((Context *)*state)->arena, job, STREAM_OUTPUT, false), "/50%used/slurm-812.out "));
}

static void a_renamed_job_has_the_name_that_its_release_uses_first(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    Job job = PLAIN;
    job.output_pattern = "/%x";
    job.submitted_name = "first";
    job.name_at_start = "second";
    assert_string_equal(paths_of(arena, job, STREAM_OUTPUT, true), "/first /second /train");
    assert_string_equal(paths_of(arena, job, STREAM_OUTPUT, false), "/second /first /train");
    assert_null(job_file(arena, &job, STREAM_OUTPUT, &(JobPast){0}).search);
    job.output_pattern = "/[a]*/%x-%j";
    assert_string_equal(job_file(arena, &job, STREAM_OUTPUT, &(JobPast){0}).search, "/\\[a]\\*/*-812");
}

static void without_a_pattern_the_command_line_tells(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const CASES[][3] = {
        {"sbatch -o a.%j --error=/b run.sh", "/w/a.812", "/b"},
        {"sbatch -N 2 -oa --error b run.sh", "/w/a", "/w/b"},
        {"sbatch run.sh -o a", "/w/slurm-812.out", "/w/slurm-812.out"},
        {"sbatch --wrap cc -o a", "/w/slurm-812.out", "/w/slurm-812.out"},
    };
    Job job = PLAIN;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        job.command = CASES[i][0];
        assert_string_equal(paths_of(arena, job, STREAM_OUTPUT, true), CASES[i][1]);
        assert_string_equal(paths_of(arena, job, STREAM_ERRORS, true), CASES[i][2]);
        assert_true(job_file(arena, &job, STREAM_OUTPUT, &(JobPast){0}).is_guess);
        assert_false(job_is_interactive(arena, &job));
    }
    job.command = "/usr/bin/srun --pty bash";
    assert_true(job_is_interactive(arena, &job));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(symbols_are_filled_in_as_the_node_does),
                                       SCRATCH_TEST(from_25_11_the_earlier_rules_come_second),
                                       SCRATCH_TEST(the_default_is_in_the_working_folder_as_it_is),
                                       SCRATCH_TEST(a_renamed_job_has_the_name_that_its_release_uses_first),
                                       SCRATCH_TEST(without_a_pattern_the_command_line_tells)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
