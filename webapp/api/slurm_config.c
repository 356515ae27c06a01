#include "api/billing_input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "api/slurm_input.h"
#include "http/listing_query.h"
#include "model/clusters/cluster.h"
#include "model/slurm_config/slurm_change.h"

static SlurmConfig read_texts(Input *input) {
    SlurmConfig config = {.extra_conf = input_raw(input, "extra_conf")};
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        config.scripts[i] = input_raw(input, JOB_SCRIPTS[i].name);
    return config;
}

SlurmConfig input_slurm(Input *input) {
    Input slurm = input_object(input, "slurm");
    SlurmConfig config = read_texts(&slurm);
    input_finish(&slurm);
    return config;
}

// A list of names, a hostlist, or ALL.
static void read_nodes(Input *item, Partition *partition) {
    if (json_is_array(json_object_get(item->object, "nodes"))) {
        partition->nodes = input_texts(item, "nodes");
        return;
    }
    slurm_config_read_nodes(item->ctx, text_format(item->ctx->arena, "%snodes", item->prefix),
                            input_text(item, "nodes"), partition);
}

static Partition read_partition(Input *item) {
    Partition partition = {0};
    partition.name = input_text(item, "name");
    partition.enabled = input_bool(item, "enabled", true);
    partition.state = input_text(item, "state");
    partition.max_time = input_decimal(item, "max_time");
    partition.default_time = input_decimal(item, "default_time");
    read_nodes(item, &partition);
    partition.options = input_raw(item, "options");
    partition.groups = input_texts(item, "groups");
    partition.is_default = input_bool(item, "default", false);
    input_finish(item);
    return partition;
}

static void read_timing(Input *input, SlurmChange *change) {
    const char *when = text_or(input_text(input, "when"), "drain");
    change->now = text_equal(when, "now");
    if (!change->now && !text_equal(when, "drain"))
        fail_field(input->ctx, "when", "when is drain or now");
    change->base_version = input_int(input, "base_version", ANY_VERSION);
}

static json_t *diff_as_json(Arena *arena, ConfigDiffList diff) {
    json_t *parts = json_object();
    for (size_t i = 0; i < diff.count; i++)
        json_object_set_new(parts, diff.items[i].name, json_text(text_join(arena, diff.items[i].lines, "\n")));
    return parts;
}

static json_t *times_as_json(Arena *arena, PartitionList partitions) {
    json_t *times = json_object();
    for (size_t i = 0; i < partitions.count; i++) {
        const char *texts[] = {partitions.items[i].max_time, partitions.items[i].default_time};
        for (size_t t = 0; t < COUNT_OF(texts); t++) {
            const char *words = slurm_config_time_in_words(arena, texts[t]);
            if (words)
                json_object_set_new(times, texts[t], json_text(words));
        }
    }
    return times;
}

static json_t *preview_as_json(Arena *arena, const SlurmPreview *preview, bool now) {
    json_t *restarts = json_array();
    if (preview->restarts.slurmctld.count)
        json_array_append_new(restarts, json_string("slurmctld"));
    if (preview->restarts.slurmd.count)
        json_array_append_new(restarts, json_string("slurmd"));
    json_t *jobs = json_array();
    for (size_t i = 0; i < preview->jobs.count; i++) {
        const PartitionJob *job = &preview->jobs.items[i];
        json_array_append_new(jobs, json_pack("{s:s, s:s, s:s, s:s}", "id", job->id, "name", job->name, "user",
                                              job->user, "partition", job->partition));
    }
    return json_pack("{s:o, s:o, s:o, s:o, s:I, s:{s:o, s:I, s:I, s:o}}", "diff", diff_as_json(arena, preview->diff),
                     "restarts", restarts, "effects", json_texts(preview->effects), "times",
                     times_as_json(arena, preview->config.partitions), "jobs_ending",
                     (json_int_t)(now ? preview->running_jobs : 0), "leaving", "partitions",
                     json_texts(preview->leaving), "running_jobs", (json_int_t)preview->running_jobs, "queued_jobs",
                     (json_int_t)preview->queued_jobs, "jobs", jobs);
}

static void submit(Request *request, const SlurmChange *change) {
    Id operation_id = 0;
    const SlurmPreview *preview =
        slurm_change_submit(request->ctx, request->project, request->cluster, change, &operation_id);
    if (preview)
        reply_accepted(request, operation_id, preview_as_json(request->arena, preview, change->now));
}

static void configure(Request *request) {
    Input input = input_of(request);
    SlurmChange change = {.config = read_texts(&input)};
    change.config.has_partitions = input_has(&input, "partitions");
    for (size_t i = 0, count = input_count(&input, "partitions"); i < count; i++) {
        Input item = input_item(&input, "partitions", i);
        *LIST_PUSH(request->arena, &change.config.partitions) = read_partition(&item);
    }
    read_timing(&input, &change);
    if (input_finish(&input))
        submit(request, &change);
}

static const ConfigVersion *version_in_path(Request *request) {
    return config_history_named(request->ctx, request->cluster->id, request_parameter(request, "id"));
}

static void restore(Request *request) {
    const ConfigVersion *version = version_in_path(request);
    if (!version)
        return;
    Input input = input_of(request);
    SlurmChange change = {.config = version->config, .restores = version};
    read_timing(&input, &change);
    if (input_finish(&input))
        submit(request, &change);
}

static json_t *version_as_json(const ConfigVersion *version, int64_t current) {
    return json_pack("{s:I, s:I, s:s, s:s?, s:s, s:b, s:s?, s:o, s:o}", "version", (json_int_t)version->number,
                     "base_version", (json_int_t)version->base, "summary", version->summary, "author", version->author,
                     "state", version->state, "current", version->number == current, "note", version->note,
                     "created_at", json_time(version->created_at), "applied_at", json_time(version->applied_at));
}

static void reply_with_version(Request *request, const ConfigVersion *version) {
    Context *ctx = request->ctx;
    Id cluster_id = request->cluster->id;
    json_t *body = version_as_json(version, config_history_current(ctx, cluster_id)->number);
    json_object_update_new(body, slurm_config_to_json(&version->config));
    json_object_set_new(body, "diff", diff_as_json(ctx->arena, config_history_diff(ctx, cluster_id, version)));
    reply(request, 200, body);
}

static void get_current(Request *request) {
    reply_with_version(request, config_history_current(request->ctx, request->cluster->id));
}

static void get_version(Request *request) {
    const ConfigVersion *version = version_in_path(request);
    if (version)
        reply_with_version(request, version);
}

static void list_versions(Request *request) {
    Listing listing;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    int64_t total;
    int64_t current = config_history_current(request->ctx, request->cluster->id)->number;
    ConfigVersionList versions = config_history_list(request->ctx, request->cluster->id, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < versions.count; i++)
        json_array_append_new(items, version_as_json(&versions.items[i], current));
    reply_page(request, items, &listing, total);
}

const Route api_slurm_config_routes[] = {
    {"POST", CLUSTER_API "/actions/configure", configure, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_API "/configuration", get_current, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_API "/configuration/versions", list_versions, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_API "/configuration/versions/{id}", get_version, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/configuration/versions/{id}/restore", restore, ACCESS_ADMIN, 0},
    {0},
};
