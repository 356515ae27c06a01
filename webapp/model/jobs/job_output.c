#include "model/jobs/job_output.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/unicode.h"
#include "model/jobs/job.h"
#include "model/nodes/slurm_node.h"
#include "slurm/release.h"

enum {
    READ_SECONDS = 10,
    HOSTS_TRIED = 4,
    CLOCK_SLACK_MS = 5 * SECOND_MS,
    LAST_WORDS_MS = 2 * MINUTE_MS, // a job goes on writing between its end and its kill
};

static const char *obstacle_of(Arena *arena, const Cluster *cluster, const Job *job) {
    if (cluster->status != STATUS_RUNNING)
        return "The cluster is not running.";
    if (job_is_interactive(arena, job))
        return "This is no batch job, so Slurm keeps no file for it: its output went to the srun or salloc that started it.";
    if (job_is_part(job) && job->part > 0)
        return "A heterogeneous job's script runs in its first part, which has the output.";
    return job->uid < 0 ? "The job's owner is not known." : NULL;
}

static const Job *last_started_run(Context *ctx, Id cluster_id, const Job *job) {
    if (job->started_at && !job_is_requeueing(job))
        return job;
    JobList runs = job_earlier_runs(ctx, cluster_id, job);
    while (runs.count && !runs.items[runs.count - 1].started_at)
        runs.count--;
    if (!runs.count)
        return job->started_at ? job : NULL;
    Job *run = &runs.items[runs.count - 1];
    if (!run->output_pattern) {
        run->output_pattern = job->output_pattern;
        run->error_pattern = job->error_pattern;
    }
    return run;
}

const Job *job_output_run(Context *ctx, const Cluster *cluster, const Job *job) {
    const char *obstacle = obstacle_of(ctx->arena, cluster, job);
    const Job *run = obstacle ? NULL : last_started_run(ctx, cluster->id, job);
    if (run)
        return run;
    if (obstacle)
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    else if (job->restarts)
        fail(ctx, ERROR_CONFLICT, "The job was requeued. Its output shows once accounting has reported the last run.");
    else
        fail(ctx, ERROR_CONFLICT, "The job %s, so it has no output.",
             job->ended_at ? "never started" : "has not started");
    return NULL;
}

static const char *script_node_of(const Job *run) {
    return run->batch_host ? run->batch_host : run->nodes.count ? run->nodes.items[0] : NULL;
}

static bool is_away(Context *ctx, Id cluster_id, const char *node) {
    SlurmNodeList nodes = node ? slurm_nodes_of(ctx, cluster_id, node) : (SlurmNodeList){0};
    return nodes.count == 0 || text_list_has(nodes.items->state.flags, "NOT_RESPONDING");
}

// %N is the node's name from Slurm 25.11, and before that the host name, which on a registered machine is another. The
// host names come last then, for a job that ran before the cluster's Slurm was updated.
static TextList hosts_of(Context *ctx, Id cluster_id, const Job *run, bool is_slurm_25_11) {
    TextList nodes = run->batch_host ? text_words(ctx->arena, run->batch_host) : run->nodes;
    nodes.count = nodes.count < HOSTS_TRIED ? nodes.count : HOSTS_TRIED;
    TextList hosts = {0};
    for (size_t i = 0; is_slurm_25_11 && i < nodes.count; i++)
        text_list_add(ctx->arena, &hosts, nodes.items[i]);
    TextList host_names =
        db_texts(ctx,
                 "select coalesce(n.hostname, name) from unnest($2::text[]) with ordinality asked (name, place)"
                 " left join (select * from nodes where cluster_id = $1) n using (name)"
                 " order by place, n.id desc limit $3",
                 PARAMS(DB_INT(cluster_id), db_array(ctx->arena, nodes), DB_INT(HOSTS_TRIED)));
    FOR_EACH_TEXT (name, host_names)
        text_list_add(ctx->arena, &hosts, name);
    return hosts;
}

static JobPast past_of(Context *ctx, const Cluster *cluster, const Job *run) {
    bool is_slurm_25_11 = slurm_release_is_before(ctx->arena, "25.05", cluster->found_slurm);
    JobPast past = {.hosts = hosts_of(ctx, cluster->id, run, is_slurm_25_11),
                    .is_slurm_25_11 = is_slurm_25_11,
                    .is_slurm_22 = cluster->found_slurm && strstr(cluster->found_slurm, "22.05")};
    JobList runs = job_earlier_runs(ctx, cluster->id, run);
    if (runs.count)
        text_list_add(ctx->arena, &past.former_names, text_or(runs.items->submitted_name, runs.items->name));
    return past;
}

static const char *escaped_line(Arena *arena, const char *path) {
    Buffer line = {.arena = arena};
    for (const char *at = path; *at; at++) {
        if (*at == '\\' || *at == '\n')
            buffer_add_char(&line, '\\');
        buffer_add_char(&line, *at == '\n' ? 'n' : *at);
    }
    buffer_add_char(&line, '\n');
    return buffer_text(&line);
}

// A path that was cut at its limit may end inside a character.
static const char *as_text(Arena *arena, const char *path) {
    return unicode_scrub(arena, bytes_of(path));
}

static const char *seconds_of(Arena *arena, Time time) {
    return text_format(arena, "%" PRId64, time / SECOND_MS);
}

const Task *job_output_read(Context *ctx, const Project *project, const Cluster *cluster, const Job *run,
                            JobStream stream) {
    if (!job_require_control(ctx, project, cluster, run))
        return NULL;
    Arena *arena = ctx->arena;
    JobPast past = past_of(ctx, cluster, run);
    JobFile file = job_file(arena, run, stream, &past);
    Buffer paths = {.arena = arena};
    FOR_EACH_TEXT (path, file.paths)
        buffer_add(&paths, escaped_line(arena, as_text(arena, path)));
    const char *holds = !job_has_error_file(arena, run) ? "both" : stream == STREAM_ERRORS ? "errors" : "output";
    // The file may be on that node's own disk. If the node is away, the login node has it only if it is on a volume.
    const char *node = script_node_of(run);
    bool away = is_away(ctx, cluster->id, node);
    json_t *inputs =
        JSON_MAKE(arena, "{ss ss ss ss}", "uid", text_format(arena, "%" PRId64, run->uid), "paths", buffer_text(&paths),
                  "search", as_text(arena, file.search), "since", seconds_of(arena, run->started_at));
    json_t *about =
        JSON_MAKE(arena, "{ss ss sb ss* sI}", "path", as_text(arena, file.paths.items[0]), "holds", holds, "is_guess",
                  file.is_guess, "away", away ? node : NULL, "ended_at", (json_int_t)run->ended_at);
    return task_start(ctx, &(TaskRequest){.cluster_id = cluster->id,
                                          .node = away ? NULL : node,
                                          .roles = NODE_LOGIN,
                                          .script = JOB_OUTPUT_SCRIPT,
                                          .inputs = inputs,
                                          .about = about,
                                          .seconds = READ_SECONDS});
}

// Takes the text up to a NUL off the answer. NULL where there is none.
static const char *take_field(Arena *arena, Bytes *answer) {
    const char *end = answer->size ? memchr(answer->data, '\0', answer->size) : NULL;
    if (!end || end - answer->data > 2 * (ptrdiff_t)PATH_MAX)
        return NULL;
    Bytes field = {answer->data, (size_t)(end - answer->data)};
    *answer = (Bytes){end + 1, answer->size - field.size - 1};
    return unicode_scrub(arena, field);
}

TaskEnd job_output_digest(Context *ctx, Bytes answer) {
    Arena *arena = ctx->arena;
    TextList facts = text_words(arena, take_field(arena, &answer));
    const char *path = take_field(arena, &answer);
    int64_t size;
    int64_t modified;
    if (!path || facts.count < 2 || !text_to_int(facts.items[facts.count - 2], 0, INT64_MAX, &size) ||
        !text_to_int(facts.items[facts.count - 1], 0, UINT32_MAX, &modified))
        return (TaskEnd){.error = "The node's answer cannot be understood"};
    bool is_tail = size > (int64_t)answer.size && answer.size >= JOB_OUTPUT_RAW_LIMIT;
    TerminalText shown = terminal_render(arena, answer, is_tail);
    json_t *spans = json_array();
    FOR_EACH (span, shown.spans)
        json_array_append_new(spans, json_pack("[ss]", span->text, span->style));
    size_t raw = answer.size < JOB_OUTPUT_RAW_LIMIT ? answer.size : JOB_OUTPUT_RAW_LIMIT;
    return (TaskEnd){.output = unicode_scrub(arena, (Bytes){answer.data + answer.size - raw, raw}),
                     .result = JSON_MAKE(arena, "{ss sI sI sb so}", "path", path, "size", (json_int_t)size, "modified",
                                         (json_int_t)modified, "is_cut", shown.is_cut, "spans", spans)};
}

static TextList notes_on(Arena *arena, const Task *task, const JobOutput *output) {
    const json_t *about = task->request.about;
    const json_t *inputs = task->request.inputs;
    Time started_at = slurm_time(json_get_text(inputs, "since"));
    Time ended_at = json_get_int(about, "ended_at");
    TextList notes = {0};
    if (json_get_bool(about, "is_guess"))
        text_list_add(
            arena, &notes,
            "Slurm has not said where this job wrote. This is the name from its command line, or the default.");
    if (json_get_text(about, "away"))
        text_list_format(arena, &notes, "%s, which ran the job, is away, so only a file on a volume can be found.",
                         json_get_text(about, "away"));
    if (!task->result)
        return notes;
    if (!strstr(json_get_text(inputs, "paths"), escaped_line(arena, output->path)))
        text_list_add(arena, &notes, "It was found by the job's id, under another job name.");
    if (output->modified_at + CLOCK_SLACK_MS < started_at)
        text_list_add(arena, &notes, "It has not changed since this run started, so its text is from before.");
    if (ended_at && output->modified_at > ended_at + LAST_WORDS_MS)
        text_list_add(arena, &notes, "It was changed after this run ended, so its text may be another job's.");
    return notes;
}

const JobOutput *job_output_of(Arena *arena, const Task *task) {
    if (!text_equal(task->request.script, JOB_OUTPUT_SCRIPT) || !task->request.about)
        return NULL;
    JobOutput *output = ARENA_NEW(arena, JobOutput);
    *output = (JobOutput){.path = json_get_text(task->result ? task->result : task->request.about, "path"),
                          .holds = json_get_text(task->request.about, "holds"),
                          .size = json_get_int(task->result, "size"),
                          .modified_at = json_get_int(task->result, "modified") * SECOND_MS,
                          .shown.is_cut = json_get_bool(task->result, "is_cut")};
    size_t i;
    json_t *span;
    json_array_foreach(json_object_get(task->result, "spans"), i, span) * LIST_PUSH(arena, &output->shown.spans) =
        (TerminalSpan){json_string_value(json_array_get(span, 0)), json_string_value(json_array_get(span, 1))};
    output->notes = notes_on(arena, task, output);
    return output;
}
