// Replace of the controller or the login node, which is the blueprint's one target. No step needs the old machine or
// any other node to answer. The parameter "last_swap" is the node's newest swap when this was asked for, so a newer one
// is this operation's own, or that of the attempt which it retries.
#include "model/machines/machine_use.h"
#include "model/monitoring/watch.h"
#include "model/nodes/head_swap.h"
#include "model/nodes/node_change.h"
#include "providers/providers.h"
#include "remote/ssh.h"
#include "runner/provision/controller_state.h"
#include "runner/provision/host_keys.h"
#include "runner/provision/launchers.h"
#include "runner/provision/login_addresses.h"
#include "runner/provision/peers.h"
#include "runner/provision/provision_steps.h"

enum {
    QUESTION_SECONDS = 20,
    CONFIGURATION_SECONDS = 300,
};

// A part without a value leaves no record, and this file has no version of its own.
static const NodePart MISSED_CONFIGURATION = {PART_SLURM_CONF, "moved"};

static const Node *head_of(const Run *run) {
    return run->blueprint->targets.items;
}

static HeadSwap last_swap(const Run *run) {
    return head_swap_last(run->ctx, head_of(run)->id);
}

static bool is_swapped(const Run *run) {
    return last_swap(run).id != json_get_int(run->parameters, "last_swap");
}

// Whether the node's machine is one that has served the cluster, and not one from this or an earlier attempt.
static bool has_served(const Run *run) {
    return !is_swapped(run) && !head_is_unfinished(run->ctx, head_of(run)->id);
}

static bool has_moved(const Run *run) {
    return head_former_addresses(run->ctx, run->operation->cluster_id, head_of(run)->roles).count > 0;
}

static bool await_launchers(Run *run) {
    return !has_served(run) || launchers_await(run, head_of(run));
}

static size_t count_answers(Run *run, NodeList nodes) {
    Script script = {.path = "steps/stop.sh", .seconds = QUESTION_SECONDS, .files = {.arena = run->ctx->arena}};
    ScriptCalls calls = script_calls(run->ctx->arena, nodes);
    size_t answers = 0;
    if (script_run(run->ctx, &script, calls, NULL, NULL))
        FOR_EACH (call, calls)
            answers += call->outcome == SCRIPT_SUCCEEDED;
    return answers;
}

// Where the console reaches neither the controller nor most workers, it may be the one that is cut off. The old
// controller would then go on starting jobs, and the new one would start them again. A Retry is the admin's word that
// the old one is off.
static bool refuse_if_cut_off(Run *run) {
    const Blueprint *blueprint = run->blueprint;
    if (provider_of(blueprint)->has_own_network || json_get_bool(run->parameters, "is_warned") ||
        count_answers(run, blueprint->targets))
        return !failed(run->ctx);
    size_t answers = count_answers(run, blueprint->workers);
    if (2 * answers >= blueprint->workers.count)
        return !failed(run->ctx);
    operation_set_parameter(run->ctx, run->operation->id, "is_warned", json_true());
    run->advice = "Nothing was changed. Mend the network, or make sure that the old controller is off and then retry.";
    return fail(run->ctx, ERROR_CONFLICT,
                "The console reaches neither the controller nor %zu of %zu workers, so the controller may still be at "
                "work with those",
                blueprint->workers.count - answers, blueprint->workers.count);
}

// All that can refuse comes before anything is stopped.
static bool look_around(Run *run) {
    Context *ctx = run->ctx;
    const Node *head = head_of(run);
    if (is_swapped(run))
        return step_log_note(ctx, run->place, "It has its new machine from the earlier attempt");
    db_begin(ctx);
    if (machines_free_for(ctx, head->cluster_id, false) == 0)
        fail(ctx, ERROR_CONFLICT, "The site has no free service machine any more");
    if (!db_end(ctx) || (head->roles & NODE_CONTROLLER && !refuse_if_cut_off(run)))
        return false;
    return !(head->roles & NODE_LOGIN) || !has_served(run) || host_keys_keep(ctx, run->blueprint->targets);
}

static bool save_last_copy(Run *run) {
    return !has_served(run) || controller_state_save_last(run);
}

static bool resume_old_controller(Run *run) {
    if (has_served(run))
        return controller_state_resume_old(run);
    return step_log_note(run->ctx, run->place, "It has been replaced, and there is no way back to it");
}

static bool swap(Run *run) {
    if (!run_shield(run))
        return false;
    if (is_swapped(run))
        return true;
    ssh_close(run->ctx, run->blueprint->targets);
    return head_swap_begin(run->ctx, head_of(run));
}

// All but the target, and with `only_told` all but those that missed the last change too.
static NodeList others(const Run *run, bool only_told) {
    TextList missed = only_told ? nodes_that_missed_peers(run->ctx, run->operation->cluster_id) : (TextList){0};
    NodeList nodes = {0};
    FOR_EACH (node, run->blueprint->nodes)
        if (node->id != head_of(run)->id && !text_list_has(missed, node->name))
            *LIST_PUSH(run->ctx->arena, &nodes) = *node;
    return nodes;
}

static bool shut_out_old(Run *run) {
    return has_moved(run) ? peers_update_answering(run, others(run, false))
                          : step_log_note(run->ctx, run->place, "It keeps its address");
}

static bool retire_old(Run *run) {
    HeadSwap own = last_swap(run);
    return provider_of(run->blueprint)->retire_head(run, head_of(run), &own);
}

// Not `provision_acquire`, which asks the controller to forget any workers that are leaving.
static bool acquire(Run *run) {
    return provider_step(provider_of(run->blueprint), "acquire")->perform(run);
}

// The machine's other addresses are known only since its image was installed.
static bool prepare(Run *run) {
    return (!has_moved(run) || peers_update_answering(run, others(run, true))) && provision_prepare(run);
}

// Slurm needs no volume, and a file server may have been lost with the controller. Nothing could unmount that volume
// either, since all other work waits for this.
static bool mount_volumes(Run *run) {
    if (provision_mount(run))
        return true;
    if (!(head_of(run)->roles & NODE_CONTROLLER) || !run->culprits || !run_forget_failure(run))
        return false;
    return step_log_note(run->ctx, run->place,
                         "Not all could be mounted, and Slurm comes back without. Mend the cause and reconfigure the "
                         "cluster, or unmount the volume");
}

// Left to itself, that step also visits the other of the two nodes.
static bool configure_containers(Run *run) {
    Blueprint *alone = ARENA_NEW(run->ctx->arena, Blueprint);
    *alone = *run->blueprint;
    alone->nodes = alone->targets;
    run->blueprint = alone;
    return containers_configure(run);
}

// The login node needs the new controller's slurm.conf. One that is silent keeps the old, with which its firewall still
// leads it to the controller.
static bool open_login(Run *run) {
    const NodeList login = run->blueprint->login;
    if (head_of(run)->roles & NODE_LOGIN || count_answers(run, login))
        return provision_login(run);
    return node_part_doubt(run->ctx, login, MISSED_CONFIGURATION) &&
           step_log_note(run->ctx, run->place, "It does not answer. Reboot or replace it next");
}

// A worker that is silent now fetches the file once it answers.
static bool send_configuration(Run *run) {
    Context *ctx = run->ctx;
    Script script = step_script(run, "steps/spread-conf.sh", CONFIGURATION_SECONDS);
    NodeList missed =
        nodes_named(ctx->arena, run->blueprint->workers, nodes_that_missed_peers(ctx, run->operation->cluster_id));
    return node_part_doubt(ctx, missed, MISSED_CONFIGURATION) &&
           step_script_run(run, &script, script_calls(ctx->arena, run->blueprint->controller));
}

static bool finish_controller(Context *ctx, Id cluster_id) {
    return head_swap_finish(ctx, cluster_id, NODE_CONTROLLER) && watch_ask_refresh(ctx, cluster_id);
}

static bool finish_login(Context *ctx, Id cluster_id) {
    return head_swap_finish(ctx, cluster_id, NODE_LOGIN) && watch_ask_refresh(ctx, cluster_id);
}

static bool omits(Context *ctx, Id cluster_id, const Step *step) {
    Step usual = *step;
    if (step->perform == mount_volumes)
        usual.perform = provision_mount;
    return provision_omits(ctx, cluster_id, &usual);
}

static bool omits_for_controller(Context *ctx, Id cluster_id, const Step *step) {
    if (!text_equal(step->name, "wait"))
        return omits(ctx, cluster_id, step);
    NodeList nodes = nodes_of_cluster(ctx, cluster_id);
    return node_named(nodes, "login") != NULL;
}

// clang-format off
#define NEW_MACHINE_STEPS \
    {"swap", "Take another machine", swap}, \
    {"shut-out", "Shut the old one out of the cluster", shut_out_old}, \
    {"retire", "Stop the old one, and keep its files", retire_old}, \
    {"preflight", "Check the new machine", provision_check}, \
    {"acquire", "Acquire it", acquire}, \
    {"install", "Install the image", provision_install}, \
    {"prepare", "Set up names, firewall and munge", prepare}, \
    {"registries", "Add the project's registries", registries_install}, \
    {"accounts", "Add the members' accounts", members_add_accounts}, \
    {"volumes", "Mount the volumes", mount_volumes}, \
    {"containers", "Set up containers", configure_containers}
// clang-format on

static const Step CONTROLLER_STEPS[] = {
    {"wait", "Wait for the jobs of srun and salloc", await_launchers},
    {"look", "Check that it can be replaced", look_around},
    {"last-copy", "Take a last copy of Slurm's state", save_last_copy},
    NEW_MACHINE_STEPS,
    {"scripts", "Install the prologs and epilogs", configure_install_scripts},
    {"login", "Bring the login node up to date", open_login},
    {"restore", "Put Slurm's state back", controller_state_restore},
    {"controller", "Start accounting and the controller", provision_controller},
    {"example", "Put the image's example on a volume", software_write_example},
    {"packages", "Install the further packages", software_add_packages},
    {"lifecycle", "Run the lifecycle script, if there is one", lifecycle_run},
    {"members", "Set up members and groups", members_apply},
    {"admit", "Open the workers to jobs", provision_admit},
    {"settle", "Let jobs start", controller_state_settle},
    {"workers", "Send the workers their configuration", send_configuration},
};

static const Step LOGIN_STEPS[] = {
    {"wait", "Wait for the jobs of srun and salloc", await_launchers},
    {"look", "Check that it can be replaced", look_around},
    NEW_MACHINE_STEPS,
    {"example", "Put the image's example on a volume", software_write_example},
    {"packages", "Install the further packages", software_add_packages},
    {"lifecycle", "Run the lifecycle script, if there is one", lifecycle_run},
    {"members", "Set up members and groups", members_apply},
    {"login", "Open the login node", provision_login},
    {"addresses", "Check its addresses", login_addresses_apply},
};

const Kind KIND_REPLACE_CONTROLLER = {
    .name = "replace-controller",
    .steps = CONTROLLER_STEPS,
    .step_count = COUNT_OF(CONTROLLER_STEPS),
    .advice = "Read the step's output. Then retry, or replace the controller again to try another machine. Once it has "
              "a new machine, other changes to the cluster wait for this one.",
    .omits = omits_for_controller,
    .has_targets = true,
    .undo = {"undo", "Start Slurm again on the old machine", resume_old_controller},
    .succeeded = finish_controller,
};

const Kind KIND_REPLACE_LOGIN = {
    .name = "replace-login",
    .steps = LOGIN_STEPS,
    .step_count = COUNT_OF(LOGIN_STEPS),
    .advice = "Read the step's output. Then retry, or replace the login node again to try another machine.",
    .omits = omits,
    .has_targets = true,
    .succeeded = finish_login,
};
