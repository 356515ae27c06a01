#include "model/clusters/change.h"

#include <string.h>

#include "model/access/audit.h"
#include "model/access/ssh_key.h"
#include "model/clusters/change_planners.h"
#include "model/clusters/lifecycle_script.h"
#include "model/clusters/provisioning.h"
#include "model/nodes/node_change.h"

enum {
    WORKERS_NAMED = 6
};

void plan_say(Context *ctx, TextList *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_list_add(ctx->arena, list, text_vformat(ctx->arena, format, arguments));
    va_end(arguments);
}

const char *plan_name_workers(Arena *arena, TextList names) {
    return names.count > WORKERS_NAMED ? text_count(arena, (int64_t)names.count, "worker")
                                       : text_join(arena, names, ", ");
}

static bool plan_ssh_keys(Context *ctx, const Cluster *cluster, const ChangeRequest *request, ChangePlan *plan) {
    if (!ssh_keys_check_choice(ctx, cluster->project_id, request->ssh_keys))
        return false;
    plan_say(ctx, &plan->effects, "The chosen keys become root's only ones on the login node. Open sessions go on.");
    if (provisioning_is_on_pool(ctx, cluster->id))
        plan_say(ctx, &plan->effects, "The keys that the operator had on the machine before this cluster stay.");
    plan_say(ctx, &plan->warnings,
             "Any other key of root's stops working, also one that was added on the node itself.");
    return true;
}

static bool plan_restart_workers(Context *ctx, const Cluster *cluster, const ChangeRequest *request, ChangePlan *plan) {
    (void)request;
    plan_say(ctx, &plan->restarts, "slurmd and munge on %s", text_count(ctx->arena, cluster->workers, "worker"));
    plan_say(ctx, &plan->effects, "No machine reboots, and a worker that is drained stays so.");
    plan_say(ctx, &plan->warnings, "A job or step that starts in those seconds can be delayed, or fail to launch.");
    return true;
}

static bool plan_restart_login(Context *ctx, const Cluster *cluster, const ChangeRequest *request, ChangePlan *plan) {
    (void)cluster;
    (void)request;
    plan_say(ctx, &plan->restarts, "sshd and munge on the login node");
    plan_say(ctx, &plan->effects, "The login node keeps its host key. Open SSH sessions go on, and their srun too.");
    plan_say(ctx, &plan->warnings, "A new login or Slurm command can fail for a few seconds.");
    return true;
}

static bool plan_restart_cluster(Context *ctx, const Cluster *cluster, const ChangeRequest *request, ChangePlan *plan) {
    plan_say(ctx, &plan->restarts, "slurmctld, slurmdbd, MariaDB and munge on the controller");
    plan_say(ctx, &plan->effects, "The queue, the accounting history, partitions and reservations are kept.");
    plan_say(ctx, &plan->warnings, "No job starts and none can be submitted until the controller is back.");
    return plan_restart_login(ctx, cluster, request, plan) && plan_restart_workers(ctx, cluster, request, plan);
}

static bool plan_reconfigure(Context *ctx, const Cluster *cluster, const ChangeRequest *request, ChangePlan *plan) {
    (void)request;
    plan_say(ctx, &plan->effects, "On a healthy cluster it changes and restarts nothing.");
    if (lifecycle_script_exists(ctx, cluster->id) && !lifecycle_script_is_skipped(ctx, cluster->id))
        plan_say(ctx, &plan->effects, "The lifecycle script runs on any node where it has not succeeded.");
    plan_say(ctx, &plan->effects,
             "It starts a service that has stopped, and restarts one only if its files had to be mended.");
    plan_say(
        ctx, &plan->effects,
        "What root has made with scontrol and sacctmgr stays. A worker that Slurm has lost, or that one of Drover's "
        "partitions lacks, is put back.");
    plan_say(ctx, &plan->warnings,
             "Changes made by hand to the files that Drover writes, such as slurm.conf, are lost.");
    return true;
}

static const struct {
    const char *kind;
    Planner *plan;
    Action action;
    bool cancellable;
} CHANGES[CHANGE_COUNT] = {
    [CHANGE_SSH_KEYS] = {"update-ssh-keys", plan_ssh_keys, ACTION_UPDATE_SSH_KEYS, false},
    [CHANGE_IMAGE] = {"update-image", plan_image, ACTION_UPDATE_IMAGE, true},
    [CHANGE_SCALE] = {"scale", plan_scale, ACTION_SCALE, true},
    [CHANGE_RESTART_WORKERS] = {"restart-workers", plan_restart_workers, ACTION_RESTART_WORKERS, false},
    [CHANGE_RESTART_CLUSTER] = {"restart-cluster", plan_restart_cluster, ACTION_RESTART_CLUSTER, false},
    [CHANGE_RESTART_LOGIN] = {"restart-login", plan_restart_login, ACTION_RESTART_LOGIN, false},
    [CHANGE_RECONFIGURE] = {"reconfigure", plan_reconfigure, ACTION_RECONFIGURE, true},
    [CHANGE_REPLACE] = {"replace", plan_replace, ACTION_COUNT, true},
};

Change change_in_path(const char *path) {
    Change change = 0;
    while (change < CHANGE_COUNT && !text_equal(CHANGES[change].kind, strrchr(path, '/') + 1))
        change++;
    return change;
}

Action change_action(Change change) {
    return CHANGES[change].action;
}

static const Cluster *begin(Context *ctx, Action action, const Project *project, const Cluster *cluster) {
    if (action != ACTION_COUNT)
        return action_begin(ctx, action, project, cluster);
    return project_require_role(ctx, project, ROLE_ADMIN) ? cluster_lock(ctx, cluster->id) : NULL;
}

const ChangePlan *change_plan(Context *ctx, const Project *project, const Cluster *cluster,
                              const ChangeRequest *request) {
    Action action = CHANGES[request->change].action;
    const char *when = text_or(request->when, "wait");
    ChangePlan *plan = ARENA_NEW(ctx->arena, ChangePlan);
    plan->kind = CHANGES[request->change].kind;
    plan->title = action == ACTION_COUNT ? NULL : action_info(action)->label;
    plan->parameters = json_keep(ctx->arena, json_pack("{s:b}", "now", text_equal(when, "now")));
    db_begin(ctx);
    if ((cluster = begin(ctx, action, project, cluster))) {
        if (!text_equal(when, "wait") && !text_equal(when, "now"))
            fail_field(ctx, "when", "Choose \"wait\" or \"now\"");
        CHANGES[request->change].plan(ctx, cluster, request, plan);
    }
    return db_end(ctx) ? plan : NULL;
}

static bool store(Context *ctx, const Cluster *cluster, const ChangeRequest *request, const ChangePlan *plan) {
    bool sets_keys = request->change == CHANGE_SSH_KEYS;
    const char *detail = sets_keys ? text_join(ctx->arena, request->ssh_keys, ", ") : plan->title;
    if (plan->vacated.count && json_get_bool(plan->parameters, "now"))
        detail = text_format(ctx->arena, "%s, without waiting for jobs", detail);
    return (!sets_keys || ssh_keys_set_for_cluster(ctx, cluster->project_id, cluster->id, request->ssh_keys)) &&
           (!plan->added.count || workers_add(ctx, cluster->id, plan->added)) &&
           audit_record(ctx, cluster->project_id, text_format(ctx->arena, "cluster.%s", CHANGES[request->change].kind),
                        cluster->name, detail);
}

Id change_submit(Context *ctx, const Project *project, const Cluster *cluster, const ChangeRequest *request,
                 const ChangePlan **plan) {
    Id operation_id = 0;
    db_begin(ctx);
    const ChangePlan *made = change_plan(ctx, project, cluster, request);
    if (made && store(ctx, cluster, request, made))
        operation_id = operation_queue(ctx, &(OperationRequest){.kind = made->kind,
                                                                .title = made->title,
                                                                .project_id = project->id,
                                                                .cluster_id = cluster->id,
                                                                .parameters = made->parameters,
                                                                .cancellable = CHANGES[request->change].cancellable});
    if (plan)
        *plan = made;
    return db_end(ctx) ? operation_id : 0;
}

bool change_request_for_retry(Context *ctx, const Cluster *cluster, const Operation *operation,
                              ChangeRequest *request) {
    const json_t *parameters = json_parse(ctx, bytes_of(operation->parameters));
    *request = (ChangeRequest){.when = "wait",
                               .image = json_get_text(parameters, "image"),
                               .workers = json_get_int(parameters, "workers"),
                               .node = json_get_text(parameters, "node"),
                               .is_retry = true,
                               .named_ties = json_get_texts(ctx->arena, parameters, "ties")};
    if (json_get_bool(parameters, "picked"))
        request->remove = json_get_texts(ctx->arena, parameters, "nodes");
    // Where the size is right or the old worker is gone, only the rest of the work is left.
    if (text_starts_with(operation->kind, "scale-")) {
        request->change = CHANGE_SCALE;
        return request->workers != cluster->workers;
    }
    if (text_equal(operation->kind, "replace")) {
        request->change = CHANGE_REPLACE;
        const Node *node = node_named(nodes_of_cluster(ctx, cluster->id), request->node);
        return node && node->id == json_get_int(parameters, "node_id");
    }
    request->change = CHANGE_IMAGE;
    return text_equal(operation->kind, "update-image");
}
