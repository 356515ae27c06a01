// A controller is a tenant's machine, so what an answer can cost the console is bounded whatever it says.
#include "slurm/report.h"

#include <string.h>

#include "slurm/node_state.h"
#include "support/scratch.h"

static const char *repeated(Arena *arena, const char *text, int times) {
    Buffer all = {.arena = arena};
    for (int i = 0; i < times; i++)
        buffer_add(&all, text);
    return buffer_text(&all);
}

static const char *job_line(Arena *arena, const char *id, const char *nodes, const char *name) {
    return text_format(arena, "job\t%s\t1\tRUNNING\tada\t1\t\tmain\t\t\t0\t\t1\t%s\t90\t10\t20\t30\t%s\t\t/\t\n", id,
                       nodes, name);
}

static void assert_refused(Context *ctx, const char *line, int times) {
    slurm_report_parse(ctx, bytes_of(repeated(ctx->arena, line, times)));
    assert_int_equal(error_take(ctx).kind, ERROR_TOO_LARGE);
}

static void a_piece_full_of_the_widest_jobs_is_read(void **state) {
    Context *ctx = *state;
    const char *piece = repeated(ctx->arena, job_line(ctx->arena, "1", "worker-[1-256]", "train"), 1500);
    assert_int_equal(slurm_report_parse(ctx, bytes_of(piece)).jobs.count, 1500);
    assert_false(failed(ctx));
}

static void more_than_any_cluster_has_is_refused(void **state) {
    Context *ctx = *state;
    const char *long_names = text_format(ctx->arena, "%s[1-4096]", repeated(ctx->arena, "n", 240));
    assert_refused(ctx, job_line(ctx->arena, "1", long_names, "train"), 20);
    assert_refused(ctx, job_line(ctx->arena, "no id", long_names, "train"), 20);
    assert_refused(ctx, "node\tNodeName=a\t\n", 1025);
    assert_refused(ctx, "partition\tPartitionName=a\n", 257);
    assert_refused(ctx, "\n", 50001);
}

static void long_fields_are_cut_between_characters(void **state) {
    Context *ctx = *state;
    const char *line = job_line(ctx->arena, "1", "a", repeated(ctx->arena, "€", 100000));
    assert_string_equal(slurm_report_parse(ctx, bytes_of(line)).jobs.items[0].name, repeated(ctx->arena, "€", 5461));
}

static void a_state_has_few_flags(void **state) {
    Context *ctx = *state;
    Buffer text = {.arena = ctx->arena};
    for (int i = 0; i < 1000; i++)
        buffer_format(&text, "%s+F%d", i ? "" : "IDLE", i);
    NodeState parsed = node_state_parse(ctx->arena, buffer_text(&text));
    assert_int_equal(parsed.flags.count, 32);
    assert_false(parsed.schedulable);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_piece_full_of_the_widest_jobs_is_read),
        SCRATCH_TEST(more_than_any_cluster_has_is_refused),
        SCRATCH_TEST(long_fields_are_cut_between_characters),
        SCRATCH_TEST(a_state_has_few_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
