// Update Image. Each node says in `old_image_id` whether it is still to be done, so the operation can stop, wait or be
// asked for again at any point.
#include "model/clusters/update_image.h"
#include "db/db.h"
#include "model/containers/image_containers.h"
#include "model/monitoring/watch.h"
#include "model/nodes/node_change.h"
#include "model/nodes/worker_guard.h"
#include "providers/providers.h"
#include "remote/step_script.h"
#include "runner/provision/peers.h"
#include "runner/provision/provision_steps.h"
#include "runner/provision/vacate.h"

// Known to templates/node/kit/drain.sh.
#define REASON_IMAGE REASON_OURS "image update"

enum {
    HALT_SECONDS = 300,
    DATABASE_SECONDS = 3600, // years of accounting take long to save, and to convert
    MARGIN_SECONDS = 180
};

static bool is_half_changed(const Run *run, const Node *node) {
    return node->old_image_id == run->blueprint->image->id;
}

static bool evicts(const Run *run) {
    return json_get_bool(run->parameters, "now");
}

// Marks the nodes as half changed before it touches them, so that after a crash none passes for having either image.
// Workers then count as new, and get a test job, unless they are `untestable`.
static bool swap_image(Run *run, NodeList nodes, TextList untestable) {
    Context *ctx = run->ctx;
    db_begin(ctx);
    FOR_EACH (node, nodes) {
        node_mark_changing_image(ctx, node->id, node->roles & NODE_WORKER && !text_list_has(untestable, node->name));
        if (provider_of(run->blueprint)->boots_from_image)
            node_part_confirm(ctx, node->id, (NodePart){.name = PART_LIFECYCLE});
    }
    if (!db_end(ctx) ||
        !(run->blueprint = blueprint_load_for(ctx, run->operation->cluster_id, node_names(ctx->arena, nodes))))
        return false;
    Script script = step_script(run, "steps/halt.sh", HALT_SECONDS);
    bundle_add_flag(&script.files, "gets-fresh-disk", provider_of(run->blueprint)->boots_from_image);
    return step_script_run(run, &script, script_calls(ctx->arena, nodes)) &&
           provider_of(run->blueprint)->set_image(run);
}

static bool bring_up(Run *run, NodeList nodes) {
    if (!provision_nodes(run, node_names(run->ctx->arena, nodes), "prepare", NULL))
        return false;
    FOR_EACH (node, nodes)
        node_mark_image_changed(run->ctx, node->id);
    return watch_ask_refresh(run->ctx, run->operation->cluster_id);
}

// An update that evicts ends only the jobs that ran when it was asked for. So the workers are drained at its start, or
// it would have to wait for any job that began while it backed up and updated the controller.
static bool close_workers(Run *run) {
    Vacancy vacancy;
    return vacate_look(run, json_get_texts(run->ctx->arena, run->parameters, "vacated"), REASON_IMAGE, false,
                       &vacancy) &&
           step_log_note(run->ctx, run->place, NULL);
}

// Backs up only a controller that the update has not touched. A second backup, of one that is changed or half changed,
// would no longer hold the state from before the update.
static bool back_up(Run *run) {
    const Node *controller = run->blueprint->controller.items;
    bool is_resumed = run->blueprint->image->id == json_get_int(run->parameters, "image_id");
    if (is_half_changed(run, controller) || (is_resumed && !controller->old_image_id))
        return step_log_note(run->ctx, run->place, "The backup from the earlier attempt stands");
    if (evicts(run) && !close_workers(run))
        return false;
    Script script = step_script(run, "steps/backup.sh", DATABASE_SECONDS);
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->controller));
}

// Debian's testing moves, so a build may find another Slurm than the preview was about.
static bool prepare_image(Run *run, Id image_id) {
    const Image *image = image_get(run->ctx, image_id);
    if (!image || !provider_of(run->blueprint)->prepare_image(run, image) || !(image = image_get(run->ctx, image_id)))
        return false;
    const Cluster *cluster = run->blueprint->cluster;
    const char *obstacle = cluster->image_id == image_id ? NULL : update_image_slurm_obstacle(run->ctx, cluster, image);
    if (!obstacle)
        return true;
    run->advice = "No node was changed. Choose another image.";
    return fail(run->ctx, ERROR_CONFLICT, "%s", obstacle);
}

// Gives the controller its new image, and starts only accounting on it. slurmdbd may take long to convert its database,
// so this step waits for it, and the next one starts slurmctld.
static bool update_accounting(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->operation->cluster_id;
    Id image_id = json_get_int(run->parameters, "image_id");
    if (!prepare_image(run, image_id) || !run_shield(run) || !nodes_begin_image(ctx, cluster_id, image_id) ||
        !(run->blueprint = blueprint_load(ctx, cluster_id)))
        return false;
    NodeList controller = nodes_behind(ctx->arena, run->blueprint->controller);
    if (!controller.count)
        return true;
    Script script = step_script(run, "steps/await-accounting.sh", DATABASE_SECONDS + MARGIN_SECONDS);
    bundle_add_value(&script.files, "patience", "%d", DATABASE_SECONDS);
    return swap_image(run, controller, (TextList){0}) &&
           provision_nodes(run, node_names(ctx->arena, controller), "prepare", "prepare") &&
           step_script_run(run, &script, script_calls(ctx->arena, controller));
}

static bool update_controller(Run *run) {
    NodeList controller = nodes_behind(run->ctx->arena, run->blueprint->controller);
    return !controller.count || bring_up(run, controller);
}

// A worker that stays drained for another reason can run no test job, so it is updated without one.
static bool update_workers(Run *run, TextList names, const Vacancy *vacancy) {
    NodeList workers = nodes_named(run->ctx->arena, run->blueprint->workers, names);
    return run_shield(run) && swap_image(run, workers, vacancy->barred) && bring_up(run, workers);
}

static TextList workers_behind(const Run *run) {
    return node_names(run->ctx->arena, nodes_behind(run->ctx->arena, run->blueprint->workers));
}

// The worker that failed last time comes first, and then one that can run a test job. Empty where none will do.
static TextList pick_for_trial(const Run *run, TextList among, const Vacancy *vacancy) {
    Arena *arena = run->ctx->arena;
    bool none_is_testable = vacancy->barred.count == vacancy->idle.count + vacancy->busy.count;
    TextList picked = {0};
    for (size_t i = 0; i < among.count; i++) {
        if (is_half_changed(run, node_named(run->blueprint->workers, among.items[i])))
            return text_words(arena, among.items[i]);
        if (!picked.count && (none_is_testable || !text_list_has(vacancy->barred, among.items[i])))
            text_list_add(arena, &picked, among.items[i]);
    }
    return picked;
}

// Updates one worker first, so that a bad image costs the cluster no more than that one. If a worker is idle, only it
// is drained. Otherwise, unless the update evicts, all are drained, and the first to fall idle is the trial.
static bool update_trial_worker(Run *run) {
    TextList behind = workers_behind(run);
    Vacancy vacancy;
    if (!behind.count)
        return true;
    if (!vacate_look(run, behind, NULL, false, &vacancy))
        return false;
    TextList candidates = pick_for_trial(run, vacancy.idle, &vacancy);
    if (!candidates.count)
        candidates = evicts(run) ? pick_for_trial(run, behind, &vacancy) : behind;
    if (!vacate_look(run, candidates, REASON_IMAGE, evicts(run), &vacancy))
        return false;
    TextList trial = pick_for_trial(run, vacancy.idle, &vacancy);
    if (!trial.count)
        return vacate_wait(run);
    return step_log_note(run->ctx, run->place, trial.items[0]) && update_workers(run, trial, &vacancy);
}

static bool update_other_workers(Run *run) {
    TextList behind = workers_behind(run);
    Vacancy vacancy;
    if (!behind.count)
        return true;
    if (!vacate_look(run, behind, REASON_IMAGE, evicts(run), &vacancy) ||
        (vacancy.idle.count && !update_workers(run, vacancy.idle, &vacancy)))
        return false;
    return !vacancy.busy.count || vacate_wait(run);
}

// Where a new image means a new boot, this first waits for the jobs of srun and salloc, which that boot would end.
static bool update_login(Run *run) {
    NodeList login = nodes_behind(run->ctx->arena, run->blueprint->login);
    if (!login.count)
        return true;
    if (provider_of(run->blueprint)->boots_from_image && (!vacate_login(run) || run->wake_at))
        return false;
    return run_shield(run) && swap_image(run, login, (TextList){0}) && bring_up(run, login);
}

// The undo of Update Image. No node goes back to its old image: a half changed controller or login node is set up with
// what it has, half changed workers stay closed to jobs, and the other workers' drains are lifted.
static bool return_to_service(Run *run) {
    Arena *arena = run->ctx->arena;
    NodeList heads = {0};
    NodeList unfinished = {0};
    for (size_t i = 0; i < run->blueprint->nodes.count; i++) {
        const Node *node = &run->blueprint->nodes.items[i];
        if (is_half_changed(run, node))
            *LIST_PUSH(arena, node->roles & NODE_WORKER ? &unfinished : &heads) = *node;
    }
    return (!heads.count || provision_nodes(run, node_names(arena, heads), "prepare", "controller")) &&
           peers_shut_out(run, unfinished) &&
           vacate_undo(run, node_names(arena, run->blueprint->workers), REASON_IMAGE);
}

static const Step STEPS[] = {
    {"backup", "Back up the controller's state and the accounting database", back_up},
    {"accounting", "Update accounting", update_accounting},
    {"controller", "Update the controller", update_controller},
    {"trial", "Update one trial worker", update_trial_worker},
    {"workers", "Update the other workers, each as it falls idle", update_other_workers},
    {"login", "Update the login node", update_login},
};

const Kind KIND_UPDATE_IMAGE = {
    .name = "update-image",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice =
        "No further node was changed. Mend the cause and retry, or use Update Image to go back to the earlier version "
        "if that has the same release of Slurm.",
    .undo = {"undo", "Return the other nodes to service", return_to_service},
    .succeeded = image_containers_queue,
};
