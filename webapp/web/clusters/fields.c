#include "web/clusters/fields.h"

#include "model/billing/credit.h"
#include "model/catalog/slurm_support.h"
#include "model/clusters/action.h"
#include "model/clusters/cluster_clone.h"
#include "model/clusters/cluster_release.h"
#include "model/clusters/further_packages.h"
#include "model/clusters/gap.h"
#include "model/clusters/mpi.h"
#include "model/clusters/overview.h"
#include "model/clusters/provisioning.h"
#include "model/containers/container_image.h"
#include "model/kit/name.h"
#include "model/network/security_group.h"
#include "model/repair/incident.h"
#include "model/repair/repair_mode.h"
#include "model/volumes/mount_path.h"
#include "model/volumes/volume.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/repair/fields.h"

static const Field MOUNT_INPUT_FIELDS[] = {
    {"name", IN(MountRequest, name), .flags = FIELD_REQUIRED},
    {"mount_path", IN(MountRequest, mount_path), .flags = FIELD_REQUIRED, .most = MOUNT_PATH_LIMIT,
     .about = "Such as `/shared`."},
    {0},
};
const Shape MOUNT_INPUT = {INPUT("Mount", MountRequest), .fields = MOUNT_INPUT_FIELDS};

static const Field CLUSTER_INPUT_FIELDS[] = {
    {"name", IN(ClusterRequest, name), .flags = FIELD_REQUIRED, .most = NAME_LIMIT,
     .pattern = "^[a-z]([a-z0-9-]*[a-z0-9])?$"},
    {"image", IN(ClusterRequest, image), .about = "A version's name. Without it, the first that suits the plan."},
    {"packages", IN(ClusterRequest, packages), .flags = FIELD_OR_TEXT, .about = FURTHER_PACKAGES_ABOUT},
    {"plan", IN(ClusterRequest, plan), .about = "Required unless `private_cluster` is given."},
    {"private_cluster", IN(ClusterRequest, private_cluster), .about = "Takes the workers from this reserved capacity."},
    {"term", IN(ClusterRequest, term), .flags = FIELD_OR_NUMBER, .usual = "on-demand",
     .about = "Or a term that the plan offers, by name or in months, such as `3-month` or `12`."},
    {"workers", IN(ClusterRequest, workers), .flags = FIELD_REQUIRED, .least = 1, .most = WORKER_LIMIT},
    {"ssh_keys", IN(ClusterRequest, ssh_keys), .flags = FIELD_REQUIRED, .least = 1, .most = CLUSTER_KEY_LIMIT},
    {"volumes", AS(FIELD_OBJECTS, ClusterRequest, volumes), .flags = FIELD_REQUIRED, .shape = &MOUNT_INPUT, .least = 1,
     .most = CLUSTER_MOUNT_LIMIT},
    {"security_groups", IN(ClusterRequest, security_groups), .flags = FIELD_REQUIRED, .least = 1,
     .most = CLUSTER_GROUP_LIMIT, .about = "One of them must let TCP 22 in."},
    {"lifecycle_script", IN(ClusterRequest, lifecycle_script), .flags = FIELD_VERBATIM,
     .about = "Runs once as root on every node. Line 1 is a shebang. At most 64 KiB."},
    {"slurm", AS(FIELD_OBJECT, ClusterRequest, slurm), .shape = &SLURM_TEXTS_INPUT},
    {"auto_repair", IN(ClusterRequest, auto_repair), .choices = REPAIR_MODES, .usual = "on"},
    {0},
};
const Shape CLUSTER_INPUT = {INPUT("ClusterRequest", ClusterRequest), .fields = CLUSTER_INPUT_FIELDS};

static void complete_ssh(Request *request, const void *item, json_t *answer) {
    JSON_SET(answer, "{ss ss}", "user", "root", "command", cluster_ssh_command(request->arena, item));
}

static const Field SSH_ANSWER_FIELDS[] = {
    {"host", IN(Cluster, ssh_host)},
    {"port", IN(Cluster, ssh_port)},
    {"user", COMPUTED(FIELD_TEXT)},
    {"command", COMPUTED(FIELD_TEXT)},
    {"host_key_fingerprint", IN(Cluster, host_key_fingerprint), .flags = FIELD_NULLABLE},
    {0},
};
static const Shape SSH_ANSWER = {ANSWER(NULL, Cluster), .complete = complete_ssh, .fields = SSH_ANSWER_FIELDS};

static void complete_cluster_in_brief(Request *request, const void *item, json_t *answer) {
    const Cluster *cluster = item;
    JSON_SET(answer, "{ss}", "status", status_info(cluster->status)->label);
    if (cluster_ssh_command(request->arena, cluster))
        JSON_SET(answer, "{so}", "ssh", json_of(request, &SSH_ANSWER, cluster));
}

static const Field CLUSTER_IN_BRIEF_ANSWER_FIELDS[] = {
    {"name", IN(Cluster, name)},
    {"status", COMPUTED(FIELD_TEXT),
     .choices = "Creating|Initializing Worker Nodes|Running|Failed|Terminating|Deleting|Terminated"},
    {"plan", IN(Cluster, plan)},
    {"private_cluster", IN(Cluster, private_cluster), .flags = FIELD_NULLABLE},
    {"simulated_gpus", IN(Cluster, simulated)},
    {"image", IN(Cluster, whole_image),
     .about = "The last that every node had. It changes once an update has finished."},
    {"workers", IN(Cluster, workers), .about = "With any that are not in service yet, which `partly_applied` names."},
    {"ssh", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &SSH_ANSWER,
     .about = "Null unless the login node is up."},
    {"created_by", IN(Cluster, created_by)},
    {"created_at", AS(FIELD_TIME, Cluster, created_at)},
    {"terminated_at", AS(FIELD_TIME, Cluster, terminated_at)},
    {0},
};
const Shape CLUSTER_IN_BRIEF_ANSWER = {ANSWER("ClusterInBrief", Cluster), .complete = complete_cluster_in_brief,
                                       .fields = CLUSTER_IN_BRIEF_ANSWER_FIELDS};

static void complete_cluster_billing(Request *request, const void *item, json_t *answer) {
    const ClusterBilling *billing = item;
    JSON_SET(answer, "{ss ss? ss}", "plan_type", plan_type_name(billing->type), "term",
             billing->term ? billing->term->name : NULL, "currency", currency_get(request->ctx));
}

static const Field CLUSTER_BILLING_ANSWER_FIELDS[] = {
    {"plan_type", COMPUTED(FIELD_TEXT), .choices = "on-demand|committed|private-cluster"},
    {"term", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"private_cluster", IN(ClusterBilling, private_cluster), .flags = FIELD_NULLABLE},
    {"currency", COMPUTED(FIELD_TEXT)},
    {"node_hourly", AS(FIELD_MONEY, ClusterBilling, node_hourly)},
    {"hourly", AS(FIELD_MONEY, ClusterBilling, hourly)},
    {"prepaid", AS(FIELD_MONEY, ClusterBilling, prepaid)},
    {"ends_at", AS(FIELD_TIME, ClusterBilling, ends_at)},
    {0},
};
static const Shape CLUSTER_BILLING_ANSWER = {ANSWER(NULL, ClusterBilling), .complete = complete_cluster_billing,
                                             .fields = CLUSTER_BILLING_ANSWER_FIELDS};

static void complete_versions(Request *request, const void *item, json_t *answer) {
    const Cluster *cluster = item;
    NodeSlurmList others = cluster_other_releases(request->ctx, cluster);
    json_t *by_node = json_object();
    FOR_EACH (other, others)
        json_object_set_new(by_node, other->node, json_text(other->version));
    JSON_SET(answer, "{sbso}", "slurm_past_support",
             slurm_is_past_support(request->arena, cluster->found_slurm, request->ctx->now), "other_slurm", by_node);
}

static const Field VERSIONS_ANSWER_FIELDS[] = {
    {"slurm", IN(Cluster, found_slurm), .flags = FIELD_NULLABLE, .about = "The controller's."},
    {"slurm_past_support", COMPUTED(FIELD_FLAG), .about = "SchedMD no longer supports that release."},
    {"other_slurm", COMPUTED(FIELD_TEXT), .flags = FIELD_MAP, .about = "By node, where it reported another release."},
    {"driver", IN(Cluster, found_driver), .flags = FIELD_NULLABLE},
    {"cuda", IN(Cluster, found_cuda), .flags = FIELD_NULLABLE},
    {"nccl", IN(Cluster, found_nccl), .flags = FIELD_NULLABLE},
    {0},
};
static const Shape VERSIONS_ANSWER = {ANSWER(NULL, Cluster), .complete = complete_versions,
                                      .fields = VERSIONS_ANSWER_FIELDS};

static json_t *mounts_of(Request *request, const Cluster *cluster) {
    MountList mounts = mounts_of_cluster(request->ctx, cluster->id);
    json_t *items = json_array();
    FOR_EACH (mount, mounts)
        json_array_append_new(items, json_of(request, &MOUNT_INPUT, &(MountRequest){mount->volume.name, mount->path}));
    return items;
}

static TextList possible_actions(Request *request, const Cluster *cluster) {
    TextList names = {0};
    ActionFacts facts = action_facts(request->ctx, cluster);
    for (const Action *action = ACTIONS; action < ACTIONS + ACTION_COUNT; action++)
        if (!action->of_worker && action_is_permitted(action, request->project) &&
            !action_obstacle(request->arena, action, &facts).refusal)
            text_list_add(request->arena, &names, action->name);
    return names;
}

static const Field GAP_NODE_ANSWER_FIELDS[] = {
    {"name", IN(GapNode, name)},
    {"has", IN(GapNode, has), .flags = FIELD_NULLABLE, .about = "Such as its image. Null where that is not known."},
    {0},
};
static const Shape GAP_NODE_ANSWER = {ANSWER(NULL, GapNode), .fields = GAP_NODE_ANSWER_FIELDS};

static const Field GAP_ANSWER_FIELDS[] = {
    {"part", IN(Gap, part), .choices = GAP_PARTS},
    {"state", IN(Gap, label), .choices = "Partly applied|Partly updated"},
    {"wanted", IN(Gap, wanted), .flags = FIELD_NULLABLE},
    {"nodes", AS(FIELD_OBJECTS, Gap, nodes), .shape = &GAP_NODE_ANSWER, .about = "Those that differ."},
    {"summary", IN(Gap, summary)},
    {"under_way", IN(Gap, under_way), .about = "An unfinished operation is to close the gap."},
    {"advice", IN(Gap, advice), .about = "What to do otherwise."},
    {0},
};
static const Shape GAP_ANSWER = {ANSWER("PartlyApplied", Gap), .fields = GAP_ANSWER_FIELDS};

static void complete_cluster(Request *request, const void *item, json_t *answer) {
    Context *ctx = request->ctx;
    const Cluster *cluster = item;
    ClusterBilling billing = billing_of_cluster(ctx, cluster);
    Confinement confinement = provisioning_confinement(ctx, cluster->id);
    GapList gaps = gaps_of_cluster(ctx, cluster);
    TextList keys =
        request_is_read(request) ? cluster_actual_key_names(ctx, cluster) : cluster_key_names(ctx, cluster->id);
    JSON_SET(answer, "{so}", "partly_applied", JSON_OF_LIST(request, &GAP_ANSWER, gaps));
    JSON_SET(answer, "{so so so}", "ssh_keys", json_texts(keys), "volumes", mounts_of(request, cluster),
             "security_groups", json_texts(security_group_names_of_cluster(ctx, cluster->id)));
    JSON_SET(answer, "{so sb so}", "billing", json_of(request, &CLUSTER_BILLING_ANSWER, &billing),
             "has_lifecycle_script", lifecycle_script_exists(ctx, cluster->id), "actions",
             json_texts(possible_actions(request, cluster)));
    JSON_SET(answer, "{so ss?}", "packages", json_texts(further_packages(ctx, cluster->id)), "example",
             container_example_path(ctx, cluster));
    JSON_SET(answer, "{ss?}", "mpi", mpi_launch_name(mpi_launch_of(ctx, cluster->id)));
    JSON_SET(answer, "{ss}", "auto_repair", repair_mode_name(repair_mode_of(ctx, cluster->id)));
    if (confinement != CONFINEMENT_UNKNOWN)
        JSON_SET(answer, "{sb}", "confines_jobs", confinement == CONFINEMENT_CGROUPS);
}

static const Field CLUSTER_ANSWER_FIELDS[] = {
    {.type = FIELD_PART, .shape = &CLUSTER_IN_BRIEF_ANSWER},
    {"partly_applied", COMPUTED(FIELD_OBJECTS), .shape = &GAP_ANSWER,
     .about = "Where the nodes of a running cluster do not have what is wanted. Empty when they agree."},
    {"ssh_keys", COMPUTED(FIELD_TEXTS),
     .about = "Those that the login node last confirmed. In the answer to a change, those that it is to have."},
    {"volumes", COMPUTED(FIELD_OBJECTS), .shape = &MOUNT_INPUT},
    {"security_groups", COMPUTED(FIELD_TEXTS)},
    {"billing", COMPUTED(FIELD_OBJECT), .shape = &CLUSTER_BILLING_ANSWER,
     .about = "How it is billed now, or was when it ended."},
    {"packages", COMPUTED(FIELD_TEXTS), .about = "The further ones. `partly_applied` names the nodes that lack some."},
    {"example", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .about = "The path of the image's example on a volume."},
    {"has_lifecycle_script", COMPUTED(FIELD_FLAG)},
    {"auto_repair", COMPUTED(FIELD_TEXT), .choices = REPAIR_MODES},
    {"confines_jobs", COMPUTED(FIELD_FLAG), .flags = FIELD_NULLABLE,
     .about = "Whether cgroups hold jobs to their CPUs, memory and GPUs. Null until it has its machines."},
    {"mpi", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .choices = "srun|mpirun|on-request|none",
     .about =
         "What starts MPI ranks. With `on-request` and `none` no MPI is installed, and `srun --mpi=pmix` works only "
         "with the first. Null until the nodes have been asked."},
    {"versions", .type = FIELD_OBJECT, .shape = &VERSIONS_ANSWER,
     .about = "What was found on the nodes; null where nothing was."},
    {"actions", COMPUTED(FIELD_TEXTS), .about = "What the caller may do to it now."},
    {0},
};
const Shape CLUSTER_ANSWER = {ANSWER("Cluster", Cluster), .complete = complete_cluster,
                              .fields = CLUSTER_ANSWER_FIELDS};

static const Field JOB_AT_RISK_ANSWER_FIELDS[] = {
    {"id", IN(Job, id)},
    {"name", IN(Job, name)},
    {"user", IN(Job, user)},
    {0},
};
static const Shape JOB_AT_RISK_ANSWER = {ANSWER(NULL, Job), .fields = JOB_AT_RISK_ANSWER_FIELDS};

static void complete_preview(Request *request, const void *item, json_t *answer) {
    JSON_SET(answer, "{ss sI so}", "id", preview_id(request->ctx), "job_count",
             (json_int_t)((const Preview *)item)->jobs.count, "snapshot", snapshot_json(request, SOURCE_CONTROLLER));
}

static const Field PREVIEW_ANSWER_FIELDS[] = {
    {"id", COMPUTED(FIELD_TEXT),
     .about = "Sent back as `preview`, it binds the real call to this one. So does the whole object."},
    {"title", IN(Preview, title)},
    {"restarts", IN(Preview, restarts)},
    {"effects", IN(Preview, effects)},
    {"warnings", IN(Preview, warnings)},
    {"added", IN(Preview, added), .about = "New workers."},
    {"vacated", IN(Preview, vacated), .about = "The workers whose jobs it waits for or ends."},
    {"jobs", AS(FIELD_OBJECTS, Preview, jobs), .shape = &JOB_AT_RISK_ANSWER,
     .about = "The running jobs in its way, oldest first."},
    {"job_count", COMPUTED(FIELD_NUMBER)},
    {"snapshot", COMPUTED(FIELD_OBJECT), .shape = &SNAPSHOT_ANSWER},
    {0},
};
const Shape PREVIEW_ANSWER = {ANSWER("ChangePreview", Preview), .complete = complete_preview,
                              .fields = PREVIEW_ANSWER_FIELDS};

static const Field WITH_PREVIEW_FIELDS[] = {
    {"preview", COMPUTED(FIELD_OBJECT), .shape = &PREVIEW_ANSWER},
    {0},
};
const Shape WITH_PREVIEW = {.fields = WITH_PREVIEW_FIELDS};

static const Field LIFECYCLE_SCRIPT_ANSWER_FIELDS[] = {
    {"lifecycle_script", IN(LifecycleScriptChange, text), .flags = FIELD_NULLABLE,
     .about = "As the nodes get it; null where there is none."},
    {"skip_lifecycle_script", IN(LifecycleScriptChange, skip)},
    {0},
};
const Shape LIFECYCLE_SCRIPT_ANSWER = {ANSWER("LifecycleScript", LifecycleScriptChange),
                                       .fields = LIFECYCLE_SCRIPT_ANSWER_FIELDS};

// What is not set is left out, so that the result can be posted as it is.
static void complete_clone(Request *request, const void *item, json_t *answer) {
    const ClusterRequest *wanted = &((const ClusterClone *)item)->request;
    json_t *sent = json_object_get(answer, "request");
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(sent, next, key, value) {
        if (json_is_null(value) || (json_is_string(value) && !json_string_length(value)) ||
            (text_equal(key, "packages") && !json_array_size(value)))
            json_object_del(sent, key);
    }
    if (*slurm_config_summary(request->arena, &wanted->slurm))
        json_object_set_new(sent, "slurm", slurm_config_to_json(&wanted->slurm));
    else
        json_object_del(sent, "slurm");
}

static const Field CLONE_ANSWER_FIELDS[] = {
    {"request", AS(FIELD_OBJECT, ClusterClone, request), .shape = &CLUSTER_INPUT,
     .about = "With a free name, less whatever can no longer be chosen."},
    {"notes", IN(ClusterClone, notes), .about = "What could not be carried over."},
    {0},
};
const Shape CLONE_ANSWER = {ANSWER(NULL, ClusterClone), .complete = complete_clone, .fields = CLONE_ANSWER_FIELDS};

static json_t *settings_of(ConfSettings settings) {
    json_t *object = json_object();
    FOR_EACH (setting, settings)
        json_object_set_new(object, setting->key, json_text(setting->value));
    return object;
}

static const Field HEALTH_ANSWER_FIELDS[] = {
    {"name", IN(HealthCheck, name)},
    {"verdict", IN(HealthCheck, verdict), .choices = "ok|warning|fault|unknown"},
    {"detail", IN(HealthCheck, detail), .flags = FIELD_NULLABLE},
    {0},
};
static const Shape HEALTH_ANSWER = {ANSWER(NULL, HealthCheck), .fields = HEALTH_ANSWER_FIELDS};

static void complete_live_partition(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{so}", "settings", settings_of(((const PartitionInfo *)item)->settings));
}

static const Field LIVE_PARTITION_ANSWER_FIELDS[] = {
    {"name", IN(PartitionInfo, name)},
    {"default", IN(PartitionInfo, is_default)},
    {"managed", IN(PartitionInfo, managed)},
    {"disabled", IN(PartitionInfo, disabled), .about = "Stored but switched off."},
    {"live", IN(PartitionInfo, live)},
    {"state", IN(PartitionInfo, state), .flags = FIELD_NULLABLE},
    {"nodes", IN(PartitionInfo, node_list), .flags = FIELD_NULLABLE},
    {"node_count", IN(PartitionInfo, node_count)},
    {"gpus", IN(PartitionInfo, gpus)},
    {"max_minutes", IN(PartitionInfo, max_minutes), .flags = FIELD_NULL_IF_ZERO},
    {"default_minutes", IN(PartitionInfo, default_minutes), .flags = FIELD_NULL_IF_ZERO},
    {"by_hand", IN(PartitionInfo, by_hand), .about = "Root made it."},
    {"changed_by_hand", IN(PartitionInfo, changed),
     .about = "The keys in which one of Drover's differs from what is saved. Empty while an operation runs."},
    {"settings", COMPUTED(FIELD_TEXT), .flags = FIELD_MAP,
     .about = "Its other settings that are not at Slurm's default."},
    {0},
};
static const Shape LIVE_PARTITION_ANSWER = {ANSWER(NULL, PartitionInfo), .complete = complete_live_partition,
                                            .fields = LIVE_PARTITION_ANSWER_FIELDS};

static void complete_hand_made(Request *request, const void *item, json_t *answer) {
    (void)request;
    const HandMade *thing = item;
    JSON_SET(answer, "{ss so}", "kind", hand_made_kind_name(thing->kind), "settings", settings_of(thing->settings));
    if (thing->reservation)
        JSON_SET(answer, "{so so sb}", "starts_at", json_time(thing->reservation->starts_at), "ends_at",
                 json_time(thing->reservation->ends_at), "active", thing->reservation->active);
}

static const Field HAND_MADE_ANSWER_FIELDS[] = {
    {"kind", COMPUTED(FIELD_TEXT), .choices = "reservation|qos|account|user|feature"},
    {"name", IN(HandMade, name)},
    {"settings", COMPUTED(FIELD_TEXT), .flags = FIELD_MAP, .about = "Under Slurm's names, such as GrpJobs or Nodes."},
    {"starts_at", COMPUTED(FIELD_TIME), .flags = FIELD_OPTIONAL, .about = "This and the next two are a reservation's."},
    {"ends_at", COMPUTED(FIELD_TIME), .flags = FIELD_OPTIONAL},
    {"active", COMPUTED(FIELD_FLAG), .flags = FIELD_OPTIONAL},
    {0},
};
static const Shape HAND_MADE_ANSWER = {ANSWER(NULL, HandMade), .complete = complete_hand_made,
                                       .fields = HAND_MADE_ANSWER_FIELDS};

static void complete_gpu_counts(Request *request, const void *item, json_t *answer) {
    (void)item;
    JSON_SET(answer, "{sb}", "simulated", request->cluster->simulated);
}

static const Field GPU_COUNTS_ANSWER_FIELDS[] = {
    {"total", IN(Overview, gpus)},
    {"mig_slices", IN(Overview, mig_slices), .about = "How many of the total are MIG slices, which count as one each."},
    {"allocated", IN(Overview, gpus_allocated)},
    {"busy", IN(Overview, gpus_busy), .flags = FIELD_NULL_IF_NEGATIVE},
    {"unavailable", IN(Overview, gpus_unavailable)},
    {"simulated", COMPUTED(FIELD_FLAG)},
    {0},
};
static const Shape GPU_COUNTS_ANSWER = {ANSWER(NULL, Overview), .complete = complete_gpu_counts,
                                        .fields = GPU_COUNTS_ANSWER_FIELDS};

static const Field JOB_COUNTS_ANSWER_FIELDS[] = {
    {"running", IN(Overview, jobs_running)},
    {"pending", IN(Overview, jobs_pending)},
    {0},
};
static const Shape JOB_COUNTS_ANSWER = {ANSWER(NULL, Overview), .fields = JOB_COUNTS_ANSWER_FIELDS};

static void complete_overview(Request *request, const void *item, json_t *answer) {
    if (((const Overview *)item)->known)
        JSON_SET(answer, "{so so}", "gpus", json_of(request, &GPU_COUNTS_ANSWER, item), "jobs",
                 json_of(request, &JOB_COUNTS_ANSWER, item));
    LostTime lost = incidents_lost_time(request->ctx, request->cluster->id);
    JSON_SET(answer, "{so so}", "faults", json_of(request, &LOST_TIME_ANSWER, &lost), "snapshot",
             snapshot_json(request, SOURCE_CONTROLLER));
}

static const Field OVERVIEW_ANSWER_FIELDS[] = {
    {"gpus", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &GPU_COUNTS_ANSWER},
    {"jobs", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &JOB_COUNTS_ANSWER},
    {"faults", COMPUTED(FIELD_OBJECT), .shape = &LOST_TIME_ANSWER, .about = "Of the last 30 days."},
    {"health", AS(FIELD_OBJECTS, Overview, health), .shape = &HEALTH_ANSWER},
    {"partitions", AS(FIELD_OBJECTS, Overview, partitions), .shape = &LIVE_PARTITION_ANSWER},
    {"hand_made", AS(FIELD_OBJECTS, Overview, hand_made), .shape = &HAND_MADE_ANSWER,
     .about = "What else root has set with scontrol or sacctmgr."},
    {"snapshot", COMPUTED(FIELD_OBJECT), .shape = &SNAPSHOT_ANSWER},
    {0},
};
const Shape OVERVIEW_ANSWER = {ANSWER("Overview", Overview), .complete = complete_overview,
                               .fields = OVERVIEW_ANSWER_FIELDS};
