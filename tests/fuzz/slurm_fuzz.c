// What a controller says of its jobs, nodes, partitions and limits, and all that is derived from it.
#include <limits.h>

#include "slurm/duration.h"
#include "slurm/job_files.h"
#include "slurm/node_state.h"
#include "slurm/report.h"
#include "support/fuzz.h"

static void check_job(Arena *arena, const Job *job, const Policy *policy) {
    const char *texts[] = {job->state,     job->user,           job->partition, job->name,     job->account,
                           job->qos,       job->reason,         job->comment,   job->work_dir, job->command,
                           job->node_list, job->output_pattern, job->dependency};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        CHECK(is_text(texts[i]));
    CHECK(has_only(job->id, DIGITS "_+[],-:%.") && strlen(job->id) <= JOB_ID_LIMIT && job->submitted_at > 0);
    CHECK(job->gpus >= 0 && job->cpus >= 0 && job->memory_mib >= 0 && job->node_count >= 0 && job->tasks >= 0);
    CHECK(job->limit_minutes >= DURATION_UNLIMITED && job->limit_minutes <= INT32_MAX);
    CHECK(job->held.count <= job->nodes.count);
    for (size_t i = 0; i < job->nodes.count; i++)
        CHECK(is_text(job->nodes.items[i]));

    CHECK(is_text(job_exit_reason(arena, job)) && job_run_time(job, job->submitted_at) >= 0);
    for (JobStream stream = STREAM_OUTPUT; stream <= STREAM_ERRORS; stream++) {
        TextList paths = job_file(arena, job, stream, &(JobPast){.hosts = job->nodes}).paths;
        CHECK(paths.count >= 1 && paths.count <= JOB_FILE_PATHS_MOST);
        FOR_EACH_TEXT (path, paths)
            CHECK(*path == '/' || !text_starts_with(job->work_dir, "/"));
    }
    const char *explanation = pending_explain(arena, job, policy).text;
    CHECK(is_text(explanation) && (explanation == NULL) == (job->ended_at || text_equal(job->state, "RUNNING")));
}

static void check_node(Arena *arena, const ReportedNode *node) {
    CHECK(is_text(node->settings) && is_text(node->reason) && is_text(node->reason_by));
    GresCount gres = slurm_gres(arena, slurm_setting(arena, node->settings, "Gres"));
    CHECK(gres.gpus >= 0 && gres.mig_slices >= 0);
    NodeState state = node_state_parse(arena, slurm_setting(arena, node->settings, "State"));
    CHECK(*state.base && is_text(state.base));
    if (state.schedulable)
        CHECK(!text_equal(state.base, "DOWN") && !text_list_has(state.flags, "DRAIN"));
}

void fuzz(Context *ctx, Bytes input) {
    SlurmReport report = slurm_report_parse(ctx, input);
    if (!accepted(ctx, !failed(ctx)))
        return;
    for (size_t i = 0; i < report.jobs.count; i++)
        check_job(ctx->arena, &report.jobs.items[i], &report.policy);
    for (size_t i = 0; i < report.nodes.count; i++)
        check_node(ctx->arena, &report.nodes.items[i]);
}
