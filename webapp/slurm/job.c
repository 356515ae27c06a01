#include "slurm/job.h"

#include <string.h>

#include "base/unicode.h"
#include "slurm/duration.h"
#include "slurm/hostlist.h"
#include "slurm/job_state.h"
#include "slurm/task_list.h"

#define ARRAY_OUTPUT "slurm-%A_%a.out"

// clang-format off
enum {
    ID, RAW_ID, STATE, USER, UID, ACCOUNT, PARTITION, QOS, REASON, EXIT, TRES, NODE_COUNT, NODE_LIST, LIMIT, SUBMIT, START,
    END, NAME, COMMENT, WORK_DIR, COMMAND,
    // Only from squeue:
    OUTPUT, BATCH, DEPENDENCY, PER_NODE, PER_JOB, PER_TASK, TASK_COUNT, RESERVATION, REQUIRED_NODES, FEATURES, RESTARTS,
    ERRORS, BATCH_HOST, REQUEUE, PREEMPT_TIME, SHARING, RAN, SUSPENDED, HELD,
};
// Only from sacct, and the last two not from 22.05:
enum { ACCOUNTED_RAN = COMMAND + 1, ACCOUNTED_OUTPUT, ACCOUNTED_ERRORS, ACCOUNTED_COUNT };
// clang-format on

enum {
    COUNT_MOST = 10000000,
};

static bool is_from_queue(TextList fields) {
    return fields.count > ACCOUNTED_COUNT;
}

static const char *key_text(Arena *arena, const char *text) {
    return text_slice(arena, text, unicode_valid_size((Bytes){text, strnlen(text, JOB_ID_LIMIT)}));
}

static bool read_id(Arena *arena, const char *id, Job *job) {
    const char *rest = id + strspn(id, "0123456789");
    if (rest == id || rest[strspn(rest, "0123456789_+[],-:%.")])
        return false;
    job->id = key_text(arena, id);
    job->number = slurm_number(id, UINT32_MAX);
    job->part = slurm_number(rest + strspn(rest, "_+["), UINT32_MAX);
    job->task_list = text_starts_with(rest, "_[") ? text_slice(arena, rest + 2, strcspn(rest + 2, "%]")) : NULL;
    job->tasks = job->task_list ? task_list_size(task_list_parse(arena, job->task_list)) : 1;
    return true;
}

// "3:0", or from an old squeue the status that wait() gave.
static void read_exit(const char *text, Job *job) {
    const char *colon = strchr(text, ':');
    int64_t first = slurm_number(text, UINT16_MAX);
    job->exit_code = (int)(colon ? first : first / 256);
    job->exit_signal = (int)(colon ? slurm_number(colon + 1, UINT8_MAX) : first % 128);
}

// The TRES of a pending job may lack its GPUs, or count those of one node only.
static int count_gpus(Arena *arena, TextList fields, const Job *job) {
    int64_t most = slurm_tres(arena, fields.items[TRES], "gres/gpu");
    if (fields.count > TASK_COUNT && (!job->started_at || !most)) {
        int64_t times[] = {job->node_count, 1, slurm_number(fields.items[TASK_COUNT], COUNT_MOST)};
        for (size_t i = 0; i < COUNT_OF(times); i++) {
            GresCount each = slurm_gres(arena, fields.items[PER_NODE + i]);
            int64_t asked = times[i] * (each.gpus + each.mig_slices);
            most = asked > most ? asked : most;
        }
    }
    return (int)(most < COUNT_MOST ? most : COUNT_MOST);
}

// "Nodes=worker-[1-2] GRES=gpu:h100:2(IDX:0-1) Nodes=..."
static void read_held(Context *ctx, const char *text, Job *job) {
    TextList words = text_words(ctx->arena, text);
    for (size_t i = 0; i + 1 < words.count && job->held.count < job->nodes.count; i += 2) {
        IndexList gpus = {0};
        for (const char *at = words.items[i + 1]; (at = strstr(at, "gpu")) && (at = strstr(at, "(IDX:"));) {
            at += strlen("(IDX:");
            slurm_indices(ctx->arena, text_slice(ctx->arena, at, strcspn(at, ")")), &gpus);
        }
        TextList nodes = hostlist_reported(ctx->arena, slurm_setting(ctx->arena, words.items[i], "Nodes"),
                                           job->nodes.count - job->held.count);
        if (!nodes.count)
            return;
        FOR_EACH_TEXT (node, nodes)
            *LIST_PUSH(ctx->arena, &job->held) = (HeldGpus){node, gpus};
    }
}

// Slurm's times mean different things by state. A waiting job's start is only an estimate, a job that ended without
// nodes never ran whatever start it shows, and squeue's end is real only once the job has ended.
static void read_times(Arena *arena, TextList fields, Job *job) {
    bool from_queue = is_from_queue(fields);
    JobPhase phase = job_state_phase(job->state);
    job->submitted_at = slurm_time(fields.items[SUBMIT]);
    if (from_queue && phase == JOB_WAITS)
        job->expected_at = slurm_time(fields.items[START]);
    else if (job->node_list || phase != JOB_HAS_ENDED)
        job->started_at = slurm_time(fields.items[START]);
    if (!from_queue || phase == JOB_HAS_ENDED)
        job->ended_at = slurm_time(fields.items[END]) ? slurm_time(fields.items[END]) : job->submitted_at;
    if (!duration_parse(arena, fields.items[LIMIT], &job->limit_minutes) || job->limit_minutes > INT32_MAX)
        job->limit_minutes = 0;
}

// For an array's task that has the default, Slurm 22.05 names the file of a plain job.
static const char *output_pattern_of(Arena *arena, TextList fields) {
    if (text_equal(fields.items[BATCH], "0"))
        return "";
    const char *plain = text_format(arena, "%s/slurm-%s.out", fields.items[WORK_DIR], fields.items[RAW_ID]);
    return strchr(fields.items[ID], '_') && text_equal(fields.items[OUTPUT], plain) ? ARRAY_OUTPUT
                                                                                    : slurm_text(fields.items[OUTPUT]);
}

static void read_error_pattern(TextList fields, size_t output, size_t errors, Job *job) {
    if (!text_equal(fields.items[errors], fields.items[output]))
        job->error_pattern = slurm_text(fields.items[errors]);
}

static void read_queue_extras(TextList fields, Job *job) {
    read_error_pattern(fields, OUTPUT, ERRORS, job);
    job->batch_host = text_list_has(job->nodes, fields.items[BATCH_HOST]) ? fields.items[BATCH_HOST] : NULL;
    job->no_requeue = text_equal(fields.items[REQUEUE], "0");
    job->is_preempted = slurm_time(fields.items[PREEMPT_TIME]) != 0;
    job->is_exclusive = text_equal(fields.items[SHARING], "NO");
    job->run_seconds = *fields.items[RAN] ? slurm_number(fields.items[RAN], UINT32_MAX) : -1;
    job->suspended_seconds = slurm_number(fields.items[SUSPENDED], UINT32_MAX);
}

static void read_accounted_extras(TextList fields, Job *job) {
    job->run_seconds = slurm_number(fields.items[ACCOUNTED_RAN], UINT32_MAX);
    // The record that follows a resize is submitted at that time. Any later update gives it the job's first start back,
    // so that it overlaps the record before.
    if (job->started_at && job->started_at < job->submitted_at) {
        job->started_at = job->submitted_at;
        job->run_seconds = -1;
    }
    if (fields.count <= ACCOUNTED_ERRORS)
        return;
    job->output_pattern = slurm_text(fields.items[ACCOUNTED_OUTPUT]);
    read_error_pattern(fields, ACCOUNTED_OUTPUT, ACCOUNTED_ERRORS, job);
}

bool job_parse(Context *ctx, TextList fields, Job *job) {
    Arena *arena = ctx->arena;
    const char *const *field = fields.items;
    if (fields.count <= COMMAND)
        return false;
    *job = (Job){
        .raw_id = slurm_number(field[RAW_ID], UINT32_MAX),
        .state = key_text(arena, text_slice(arena, field[STATE], strcspn(field[STATE], " "))),
        .user = key_text(arena, field[USER]),
        .account = slurm_text(field[ACCOUNT]),
        .partition = key_text(arena, field[PARTITION]),
        .qos = slurm_text(field[QOS]),
        .reason = is_from_queue(fields) ? slurm_text(field[REASON]) : NULL, // sacct's is why it once waited
        .cpus = (int)slurm_tres(arena, field[TRES], "cpu"),
        .memory_mib = slurm_tres(arena, field[TRES], "mem"),
        .node_count = (int)slurm_number(field[NODE_COUNT], COUNT_MOST),
        .node_list = slurm_text(field[NODE_LIST]),
        .name = field[NAME],
        .comment = text_equal(field[COMMENT], "(null)") ? NULL : text_or(field[COMMENT], NULL),
        .work_dir = slurm_text(field[WORK_DIR]),
        .command = slurm_text(field[COMMAND]),
        .run_seconds = -1,
    };
    if (!text_to_int(field[UID], 0, UINT32_MAX - 1, &job->uid))
        job->uid = -1;
    job->nodes = hostlist_reported(ctx->arena, job->node_list, HOSTLIST_REPORTED_MOST);
    read_exit(field[EXIT], job);
    read_times(arena, fields, job);
    job->gpus = count_gpus(arena, fields, job);
    if (is_from_queue(fields)) {
        job->output_pattern = output_pattern_of(arena, fields);
        job->dependency = slurm_text(field[DEPENDENCY]);
    }
    if (fields.count > RESTARTS) {
        job->reservation = slurm_text(field[RESERVATION]);
        job->required_nodes = hostlist_reported(ctx->arena, slurm_text(field[REQUIRED_NODES]), HOSTLIST_REPORTED_MOST);
        job->features = slurm_text(field[FEATURES]);
        job->restarts = (int)slurm_number(field[RESTARTS], COUNT_MOST);
    }
    if (fields.count > SUSPENDED)
        read_queue_extras(fields, job);
    else if (!is_from_queue(fields) && fields.count > ACCOUNTED_RAN)
        read_accounted_extras(fields, job);
    if (fields.count > HELD)
        read_held(ctx, field[HELD], job);
    return read_id(arena, field[ID], job) && job->submitted_at;
}

bool job_is_task(const Job *job) {
    return strchr(job->id, '_') != NULL;
}

bool job_is_part(const Job *job) {
    return strchr(job->id, '+') != NULL;
}

bool job_is_scheduled(const Job *job) {
    return text_equal(job->comment, "scrontab entry");
}

int64_t job_run_time(const Job *job, Time now) {
    if (job->run_seconds >= 0)
        return job->run_seconds * SECOND_MS;
    int64_t since_start = job->started_at ? (job->ended_at ? job->ended_at : now) - job->started_at : 0;
    return since_start > job->suspended_seconds * SECOND_MS ? since_start - job->suspended_seconds * SECOND_MS : 0;
}

const char *job_exit_reason(Arena *arena, const Job *job) {
    if (!job->ended_at)
        return NULL;
    if (text_equal(job->reason, "ClusterTerminated"))
        return "Ended when the cluster was terminated";
    if (text_equal(job->state, "TIMEOUT") && job->limit_minutes > 0)
        return text_format(arena, "Reached its time limit of %s", duration_in_words(arena, job->limit_minutes));
    if (text_equal(job->state, "FAILED") && job->exit_signal)
        return text_format(arena, "Ended by signal %d", job->exit_signal);
    if (text_equal(job->state, "FAILED") && job->exit_code)
        return text_format(arena, "Exited with code %d", job->exit_code);
    if (text_equal(job->state, "FAILED") && text_equal(job->reason, "JobLaunchFailure"))
        return "Could not be launched";
    if (text_equal(job->state, "CANCELLED") && !job->started_at)
        return "Cancelled before it started";
    if (text_equal(job->state, "RESIZING"))
        return "Went on with another number of nodes";
    return text_or(job_state_meaning(job->state), job->state);
}
