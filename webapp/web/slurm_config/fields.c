#include "web/slurm_config/fields.h"

#include "web/kit/kit.h"

// Anything but a list of names is a hostlist, or ALL.
static void settle_nodes(Context *ctx, const char *prefix, const json_t *sent, void *item) {
    Partition *partition = item;
    if (json_is_array(json_object_get(sent, "nodes")))
        return;
    const char *text = partition->nodes.count ? partition->nodes.items[0] : NULL;
    partition->nodes = (TextList){0};
    slurm_config_read_nodes(ctx, text_format(ctx->arena, "%snodes", prefix), text, partition);
}

static const Field PARTITION_INPUT_FIELDS[] = {
    {"name", IN(Partition, name), .flags = FIELD_REQUIRED, .most = PARTITION_NAME_LIMIT,
     .pattern = "^[A-Za-z0-9][A-Za-z0-9._-]*$"},
    {"enabled", IN(Partition, enabled), .usual = "true"},
    {"state", IN(Partition, state), .choices = "UP|DOWN|DRAIN|INACTIVE", .usual = "UP"},
    {"max_time", IN(Partition, max_time), .flags = FIELD_OR_NUMBER,
     .about = "Such as `90`, `30:00`, `2-12` or `UNLIMITED`."},
    {"default_time", IN(Partition, default_time), .flags = FIELD_OR_NUMBER},
    {"nodes", IN(Partition, nodes), .flags = FIELD_OR_TEXT,
     .about = "Names, a hostlist, or ALL (the default), which includes workers that are added later."},
    {"options", IN(Partition, options), .flags = FIELD_VERBATIM, .about = "Further Key=Value lines."},
    {"groups", IN(Partition, groups), .about = "Who may use it; none for everybody."},
    {"default", IN(Partition, is_default), .usual = "false"},
    {0},
};
const Shape PARTITION_INPUT = {INPUT("Partition", Partition), .preset = &(const Partition){.enabled = true},
                               .settle = settle_nodes, .fields = PARTITION_INPUT_FIELDS};

static const Field RESTORE_INPUT_FIELDS[] = {
    {"base_version", IN(ConfigureRequest, change.base_version),
     .about = "The version that you read. With another in force the answer is 409."},
    {"when", IN(ConfigureRequest, when), .choices = "drain|now", .usual = "drain",
     .about =
         "For the jobs of a partition that goes. `now` requeues or cancels running ones and moves queued ones to main."},
    {"if_busy", IN(ConfigureRequest, change.if_busy), .choices = IF_BUSY_CHOICES, .usual = "stop",
     .about =
         "For a new worker prolog or epilog, where no worker is idle to try it. `stop` rolls the change back, `beside` "
         "runs the script once on a worker that has jobs, and `untried` puts it in force as it is."},
    {0},
};
const Shape RESTORE_INPUT = {INPUT("SlurmChangeOptions", ConfigureRequest), .fields = RESTORE_INPUT_FIELDS};

static const Field CONFIGURE_INPUT_FIELDS[] = {
    {AS(FIELD_PART, ConfigureRequest, change.config), .shape = &SLURM_TEXTS_INPUT},
    {"partitions", AS(FIELD_OBJECTS, ConfigureRequest, change.config.partitions), .shape = &PARTITION_INPUT,
     .most = PARTITION_LIMIT, .about = "All of them but the managed one. One that is left out is deleted."},
    {.type = FIELD_PART, .shape = &RESTORE_INPUT},
    {0},
};
const Shape CONFIGURE_INPUT = {INPUT(NULL, ConfigureRequest), .fields = CONFIGURE_INPUT_FIELDS};

static json_t *diff_of(Arena *arena, ConfigDiffList diff) {
    json_t *parts = json_object();
    for (size_t i = 0; i < diff.count; i++)
        json_object_set_new(parts, diff.items[i].name, json_text(text_join(arena, diff.items[i].lines, "\n")));
    return parts;
}

static json_t *times_of(Arena *arena, PartitionList partitions) {
    json_t *times = json_object();
    FOR_EACH (partition, partitions) {
        const char *texts[] = {partition->max_time, partition->default_time};
        for (size_t t = 0; t < COUNT_OF(texts); t++) {
            const char *words = slurm_config_time_in_words(arena, texts[t]);
            if (words)
                json_object_set_new(times, texts[t], json_text(words));
        }
    }
    return times;
}

static const Field LEAVING_JOB_ANSWER_FIELDS[] = {
    {"id", IN(PartitionJob, id)},
    {"name", IN(PartitionJob, name)},
    {"user", IN(PartitionJob, user)},
    {"partition", IN(PartitionJob, partition)},
    {0},
};
static const Shape LEAVING_JOB_ANSWER = {ANSWER(NULL, PartitionJob), .fields = LEAVING_JOB_ANSWER_FIELDS};

static const Field LEAVING_ANSWER_FIELDS[] = {
    {"partitions", IN(SlurmPreview, leaving)},
    {"running_jobs", IN(SlurmPreview, running_jobs)},
    {"queued_jobs", IN(SlurmPreview, queued_jobs)},
    {"jobs", AS(FIELD_OBJECTS, SlurmPreview, jobs), .shape = &LEAVING_JOB_ANSWER,
     .about = "The first 20 of the running ones."},
    {0},
};
static const Shape LEAVING_ANSWER = {ANSWER(NULL, SlurmPreview), .fields = LEAVING_ANSWER_FIELDS};

static void complete_slurm_preview(Request *request, const void *item, json_t *answer) {
    Arena *arena = request->arena;
    const SlurmPreview *preview = item;
    TextList restarts = {0};
    if (preview->restarts.slurmctld.count)
        text_list_add(arena, &restarts, "slurmctld");
    if (preview->restarts.slurmd.count)
        text_list_add(arena, &restarts, "slurmd");
    TextList effects = {0};
    FOR_EACH_TEXT (warning, preview->warnings)
        text_list_add(arena, &effects, warning);
    FOR_EACH_TEXT (effect, preview->effects)
        text_list_add(arena, &effects, effect);
    JSON_SET(answer, "{so so so so}", "effects", json_texts(effects), "diff", diff_of(arena, preview->diff), "restarts",
             json_texts(restarts), "times", times_of(arena, preview->config.partitions));
}

static const Field SLURM_PREVIEW_ANSWER_FIELDS[] = {
    {"diff", COMPUTED(FIELD_TEXT), .flags = FIELD_MAP,
     .about = "For each part that differs, its lines marked with - and +."},
    {"restarts", COMPUTED(FIELD_TEXTS), .choices = "slurmctld|slurmd"},
    {"effects", COMPUTED(FIELD_TEXTS), .about = "Warnings come first."},
    {"may_end_jobs", IN(SlurmPreview, may_end_jobs),
     .about = "Under the new settings Slurm itself may end running jobs, beyond `jobs_ending`."},
    {"times", COMPUTED(FIELD_TEXT), .flags = FIELD_MAP, .about = "Each time limit in words."},
    {"jobs_ending", COMPUTED(FIELD_NUMBER), .about = "Running jobs that Drover would end; 0 unless `when` is now."},
    {"leaving", .type = FIELD_OBJECT, .shape = &LEAVING_ANSWER,
     .about = "The partitions that go, and their jobs as of the last snapshot."},
    {0},
};
const Shape SLURM_PREVIEW_ANSWER = {ANSWER("SlurmPreview", SlurmPreview), .complete = complete_slurm_preview,
                                    .fields = SLURM_PREVIEW_ANSWER_FIELDS};

static void complete_version_in_brief(Request *request, const void *item, json_t *answer) {
    int64_t current = config_history_current(request->ctx, request->cluster->id)->number;
    JSON_SET(answer, "{sb}", "current", ((const ConfigVersion *)item)->number == current);
}

static const Field VERSION_IN_BRIEF_ANSWER_FIELDS[] = {
    {"version", IN(ConfigVersion, number)},
    {"base_version", IN(ConfigVersion, base)},
    {"summary", IN(ConfigVersion, summary)},
    {"author", IN(ConfigVersion, author), .flags = FIELD_NULLABLE, .about = "Null for Drover itself."},
    {"state", IN(ConfigVersion, state), .choices = "pending|applied|refused|rolled back|cancelled"},
    {"current", COMPUTED(FIELD_FLAG)},
    {"note", IN(ConfigVersion, note), .flags = FIELD_NULLABLE, .about = "Why it failed, or what could not be tried."},
    {"created_at", AS(FIELD_TIME, ConfigVersion, created_at)},
    {"applied_at", AS(FIELD_TIME, ConfigVersion, applied_at)},
    {0},
};
const Shape VERSION_IN_BRIEF_ANSWER = {ANSWER("SlurmVersionInBrief", ConfigVersion),
                                       .complete = complete_version_in_brief, .fields = VERSION_IN_BRIEF_ANSWER_FIELDS};

static void complete_version(Request *request, const void *item, json_t *answer) {
    const ConfigVersion *version = item;
    json_object_update_new(answer, slurm_config_to_json(&version->config));
    JSON_SET(answer, "{so}", "diff",
             diff_of(request->arena, config_history_diff(request->ctx, request->cluster->id, version)));
}

static const Field VERSION_ANSWER_FIELDS[] = {
    {.type = FIELD_PART, .shape = &VERSION_IN_BRIEF_ANSWER},
    {AS(FIELD_PART, ConfigVersion, config), .shape = &SLURM_TEXTS_INPUT},
    {"partitions", COMPUTED(FIELD_OBJECTS), .shape = &PARTITION_INPUT},
    {"diff", COMPUTED(FIELD_TEXT), .flags = FIELD_MAP,
     .about = "For each part that differs, its lines marked with - and +."},
    {0},
};
const Shape VERSION_ANSWER = {ANSWER("SlurmVersion", ConfigVersion), .complete = complete_version,
                              .fields = VERSION_ANSWER_FIELDS};
