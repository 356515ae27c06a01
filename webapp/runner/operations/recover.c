// After a restore: makes a cluster's record say what its nodes have. It changes no node. What it cannot adopt fails the
// operation, and until a retry succeeds or an admin gives that up, the cluster takes no change.
#include "db/db.h"
#include "model/access/audit.h"
#include "model/containers/registry_delivery.h"
#include "model/installation/recovery.h"
#include "model/members/roster.h"
#include "model/monitoring/watch.h"
#include "model/nodes/node_part.h"
#include "runner/restore/found_settings.h"

enum {
    MARK_LIMIT = 64,
    OBSTACLE_LIMIT = 12
};

// Whether a node has seen a fence above the backup's last, which means that an operation changed it after the backup.
// Otherwise the record is as new as the nodes, or newer: it may hold a change that was still queued.
static bool was_changed(Arena *arena, const RollCall *roll, const RestoreCheck *check) {
    int64_t fence;
    FOR_EACH (answer, roll->answers)
        if (text_to_int(survey_text(arena, *answer, "fence"), check->last_fence + 1, INT64_MAX, &fence))
            return true;
    return false;
}

static void adopt_members(Context *ctx, Adoption *adoption, const RollCall *roll) {
    FoundRoster roster;
    size_t before = adoption->obstacles.count;
    if (survey_roster(ctx, roll->login, roll->controller, &roster))
        adopt_roster(ctx, adoption, &roster);
    adoption_take_failure(ctx, adoption, "The members and groups");
    if (adoption->obstacles.count == before)
        restore_check_admit_members(ctx, adoption->cluster->id);
}

// The order matters: members' homes lie on volumes, and the partitions in slurm.conf name workers and groups.
static void adopt_settings(Run *run, Adoption *adoption, const RollCall *roll, const RestoreCheck *check) {
    Context *ctx = run->ctx;
    found_image(run, adoption, roll);
    found_mounts(run, adoption, roll);
    if (!check->has_members)
        adopt_members(ctx, adoption, roll);
    adopt_root_keys(ctx, adoption, text_split(ctx->arena, survey_file(ctx->arena, roll->login, "root_keys"), '\n'));
    if (!(run->blueprint = blueprint_load(ctx, adoption->cluster->id)))
        return;
    found_slurm_config(run, adoption, roll);
    if (adoption->cluster->status == STATUS_RUNNING)
        found_network(run, adoption, roll);
}

// Records what was adopted, and fails the step over any obstacle. After a clean adoption it has the members verified on
// the nodes, which shows whether each really works.
static bool conclude(Run *run, const Adoption *adoption, bool has_adopted) {
    Context *ctx = run->ctx;
    const Cluster *cluster = adoption->cluster;
    const char *news = text_join(ctx->arena, adoption->news, " ");
    TextList obstacles = adoption->obstacles;
    db_begin(ctx);
    step_log_note(ctx, run->place, text_or(news, NULL));
    if (*news)
        audit_record(ctx, cluster->project_id, "cluster.adopt", cluster->name, news);
    if (!obstacles.count && has_adopted)
        node_parts_adopt(ctx, cluster->id);
    if (!obstacles.count && recovery_end_check(ctx, cluster->id) && has_adopted && cluster->status == STATUS_RUNNING)
        roster_verify(ctx, cluster);
    watch_ask_refresh(ctx, cluster->id);
    if (!db_end(ctx) || !obstacles.count)
        return !failed(ctx);
    size_t more = obstacles.count > OBSTACLE_LIMIT ? obstacles.count - OBSTACLE_LIMIT : 0;
    obstacles.count -= more;
    return fail(ctx, ERROR_EXTERNAL, "%s%s", text_join(ctx->arena, obstacles, " "),
                more ? text_format(ctx->arena, " There are %zu more.", more) : "");
}

// A cluster that the backup has as Failed may have come up since, and a retry of its creation must find it whole.
static bool has_come_up(Arena *arena, const Cluster *cluster, const RollCall *roll) {
    return cluster->status == STATUS_RUNNING || (roll->controller && survey_text(arena, roll->controller, "admitted"));
}

// Entries cannot be adopted, since no password is read back. A node with others than the backup's then gets those.
static void note_registries(Context *ctx, Adoption *adoption, const RollCall *roll) {
    Id cluster_id = adoption->cluster->id;
    NodeList nodes = nodes_of_cluster(ctx, cluster_id);
    FOR_EACH (answer, roll->answers) {
        const Node *node = node_named(nodes, text_or(survey_text(ctx->arena, *answer, "name"), (*answer)->node->name));
        const char *mark = script_reported_text(ctx->arena, *answer, "registries", MARK_LIMIT);
        if (node)
            node_part_confirm(ctx, node->id, (NodePart){PART_REGISTRIES, mark});
    }
    if (registries_lacking_nodes(ctx, cluster_id, false).count)
        text_list_add(
            ctx->arena, &adoption->news,
            "The registries were changed since the backup, and go back to the backup's. Enter those changes again.");
}

static bool compare(Run *run) {
    Context *ctx = run->ctx;
    const Cluster *cluster = run->blueprint->cluster;
    Adoption adoption = {.cluster = cluster};
    RollCall roll = {0};
    RestoreCheck check;
    if (!restore_check_find(ctx, cluster->id, &check) || !roll_call_heads(run, &adoption, &roll))
        return !failed(ctx);
    if (roll.has_ended && cluster->status == STATUS_RUNNING)
        return recovery_end_cluster(ctx, cluster) &&
               step_log_note(ctx, run->place, "The cluster was terminated after the backup was taken.");
    if (roll.has_ended)
        adoption.obstacles.count = 0;
    else if (roll.controller && !survey_text(ctx->arena, roll.controller, "peers") && cluster->status == STATUS_RUNNING)
        adoption_object(ctx, &adoption, "Not checked (slurmctld is not set up)",
                        node_names(ctx->arena, run->blueprint->controller));
    if (adoption.obstacles.count || !roll.controller || !roll.login || !has_come_up(ctx->arena, cluster, &roll))
        return conclude(run, &adoption, false);
    if (!roll_call_workers(run, &adoption, &roll))
        return false;
    adopt_workers(ctx, &adoption, roll.arrivals, roll.gone);
    note_registries(ctx, &adoption, &roll);
    bool is_newer = was_changed(ctx->arena, &roll, &check);
    if (is_newer)
        adopt_settings(run, &adoption, &roll, &check);
    else
        restore_check_admit_members(ctx, cluster->id);
    return conclude(run, &adoption, is_newer);
}

static const Step STEPS[] = {
    {"compare", "Adopt what was changed since the backup", compare},
};

const Kind KIND_RECOVER = {
    .name = "recover",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice =
        "Jobs run on, and the cluster takes no change that could harm these. Mend the cause and retry, or give them up.",
};
