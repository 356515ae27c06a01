#include "runner/provision/provision.h"

#include <string.h>

#include "db/db.h"
#include "model/access/ssh_key.h"
#include "model/checks/check_job.h"
#include "model/clusters/cluster_outcome.h"
#include "model/clusters/mpi.h"
#include "model/clusters/provisioning.h"
#include "model/members/member.h"
#include "model/nodes/login_host_keys.h"
#include "model/nodes/node_change.h"
#include "providers/providers.h"
#include "remote/step_script.h"
#include "runner/checks/verdicts.h"
#include "runner/provision/containers.h"
#include "runner/provision/host_keys.h"
#include "runner/provision/job_defaults.h"
#include "runner/provision/login_addresses.h"
#include "runner/provision/member_ssh.h"
#include "runner/provision/node_conf.h"
#include "runner/provision/peers.h"
#include "runner/provision/releases.h"
#include "runner/provision/slices.h"
#include "runner/provision/slurm_layout.h"
#include "runner/provision/software.h"
#include "slurm/hardware.h"

enum {
    STEP_SECONDS = 120,
    SLOW_STEP_SECONDS = 300,
    TEST_SECONDS = 600,
    TEST_MEMBER_LIMIT = 3,
    WORD_LIMIT = 63,
};

// Nodes are untrusted: NULL unless the report is one short word.
static const char *reported_word(Arena *arena, const ScriptCall *call, const char *name) {
    static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    const char *word = script_reported(arena, call, name);
    return !text_is_empty(word) && strlen(word) <= WORD_LIMIT && !word[strspn(word, ALLOWED)] ? word : NULL;
}

static bool record_report(Run *run, const ScriptCall *call) {
    Context *ctx = run->ctx;
    Arena *arena = ctx->arena;
    bool real_worker = call->node->roles & NODE_WORKER && !provider_of(run->blueprint)->simulates_hardware;
    NodeFacts facts = {reported_word(arena, call, "hostname"),
                       slurm_hardware_from_report(arena, script_reported(arena, call, "hardware"))};
    if (!facts.hostname || (real_worker && !facts.hardware)) {
        TextList culprits = {0};
        text_list_add(arena, &culprits, call->node->name);
        return run_blame(run, culprits,
                         facts.hostname ? "slurmd -C did not give its CPUs and memory"
                                        : "Its hostname is not 1 to 63 letters, digits, hyphens and underscores",
                         NULL);
    }
    if (real_worker)
        provisioning_set_versions(ctx, run->blueprint->cluster->id,
                                  (FoundVersions){.driver = reported_word(arena, call, "driver"),
                                                  .cuda = reported_word(arena, call, "cuda"),
                                                  .nccl = reported_word(arena, call, "nccl")});
    return provisioning_set_node_facts(ctx, call->node->id, facts) &&
           mpi_record(ctx, call->node->id, reported_word(arena, call, "pmix"), reported_word(arena, call, "mpirun"));
}

static void add_role_files(Context *ctx, ScriptCall *call, View *cluster, View *firewall) {
    unsigned roles = call->node->roles;
    bundle_add_template(ctx, &call->files, "firewall.nft", firewall);
    bundle_add_flag(&call->files, "is-worker", roles & NODE_WORKER);
    bundle_add_flag(&call->files, "is-controller", roles & NODE_CONTROLLER);
    if (roles & NODE_CONTROLLER) {
        bundle_add_template(ctx, &call->files, "mariadb.cnf", cluster);
        bundle_add_template(ctx, &call->files, "slurmdbd.conf", cluster);
    }
}

static bool leave_to_provider(Run *run, const char *step) {
    return provider_step(provider_of(run->blueprint), step)->perform(run);
}

bool provision_check(Run *run) {
    return leave_to_provider(run, "preflight");
}

bool provision_install(Run *run) {
    return leave_to_provider(run, "install");
}

bool provision_mount(Run *run) {
    return leave_to_provider(run, "volumes");
}

bool provision_acquire(Run *run) {
    return peers_retire_leaving(run) && leave_to_provider(run, "acquire");
}

// Gives the rest of the cluster the names and addresses of new targets. Without that, their firewalls would turn a new
// worker away when it tries to join.
static bool introduce_new_nodes(Run *run) {
    const Blueprint *blueprint = run->blueprint;
    NodeList others = {0};
    bool any_is_new = false;
    FOR_EACH (node, blueprint->nodes) {
        if (!node_named(blueprint->targets, node->name))
            *LIST_PUSH(run->ctx->arena, &others) = *node;
        else
            any_is_new = any_is_new || !provisioning_node_facts(run->ctx, node->id).hostname;
    }
    return !any_is_new || !others.count || peers_update(run, others);
}

// They come whole, and nobody has been on the node to slice them.
static bool has_new_simulated_gpus(Context *ctx, const Blueprint *blueprint, const Node *node) {
    return provider_of(blueprint)->simulates_hardware && blueprint->plan->gpus && node->roles & NODE_WORKER &&
           !provisioning_node_facts(ctx, node->id).hostname;
}

bool provision_prepare(Run *run) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    Bytes munge_key;
    if (!provisioning_munge_key(ctx, blueprint->cluster->id, &munge_key) || !introduce_new_nodes(run))
        return false;
    View *cluster = node_conf_cluster(ctx, blueprint);
    View *closed = node_conf_firewall(ctx, blueprint, false);
    View *opened = node_conf_firewall(ctx, blueprint, true);
    Script script = step_script(run, "steps/prepare.sh", SLOW_STEP_SECONDS);
    bundle_add(&script.files, "munge.key", munge_key);
    bundle_add_flag(&script.files, "is-simulated", provider_of(blueprint)->simulates_hardware);
    bundle_add_template(ctx, &script.files, "hosts", cluster);
    ScriptCalls calls = script_calls(ctx->arena, blueprint->targets);
    TextList unsliced = {0};
    FOR_EACH (call, calls) {
        add_role_files(ctx, call, cluster, call->node->roles & NODE_LOGIN ? opened : closed);
        if (has_new_simulated_gpus(ctx, blueprint, call->node)) {
            bundle_add_flag(&call->files, "is-unsliced", true);
            text_list_add(ctx->arena, &unsliced, call->node->name);
        }
    }
    if (!step_script_run(run, &script, calls) || !releases_record(run, calls))
        return false;
    db_begin(ctx);
    for (size_t i = 0; i < calls.count && !failed(ctx); i++)
        record_report(run, &calls.items[i]);
    return db_end(ctx) && slices_discover(run, unsliced);
}

void provision_add_root_keys(Run *run, Script *script) {
    step_script_delivers(script, node_part_root_keys(run->ctx, run->blueprint->cluster->id));
    SshKeyList keys = ssh_keys_of_cluster(run->ctx, run->blueprint->cluster->id);
    TextList lines = {0};
    FOR_EACH (key, keys)
        text_list_add(run->ctx->arena, &lines, key->public_key);
    bundle_add_lines(&script->files, "authorized_keys", lines);
}

bool provision_login(Run *run) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    if (!job_defaults_settle(ctx, blueprint))
        return false;
    Script script = step_script(run, "steps/login.sh", STEP_SECONDS);
    provision_add_root_keys(run, &script);
    banner_add(ctx, blueprint, &script.files);
    software_add_module_files(run, &script);
    if (!(blueprint->login.items->roles & NODE_CONTROLLER))
        step_script_delivers(&script, (NodePart){.name = PART_SLURM_CONF});
    bundle_add_flag(&script.files, "is-controller", blueprint->login.items->roles & NODE_CONTROLLER);
    View *cluster = node_conf_cluster(ctx, blueprint);
    node_conf_add_slurm(ctx, &script.files, blueprint, NULL);
    bundle_add_template(ctx, &script.files, "topology.conf", cluster);
    return step_script_run(run, &script, script_calls(ctx->arena, blueprint->login)) && login_addresses_publish(run) &&
           (login_host_keys_are_kept(ctx, blueprint->cluster->id) || host_keys_keep(ctx, blueprint->login));
}

bool provision_controller(Run *run) {
    static const char *const FILES[] = {"gres.conf", "cgroup.conf", "topology.conf", "hosts"};
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    Script script = step_script(run, "steps/controller.sh", SLOW_STEP_SECONDS);
    step_script_delivers(&script, (NodePart){.name = PART_SLURM_CONF});
    View *cluster = node_conf_cluster(ctx, blueprint);
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        bundle_add_template(ctx, &script.files, FILES[i], cluster);
    node_conf_add_slurm(ctx, &script.files, blueprint, NULL);
    NodeList workers = nodes_named(ctx->arena, blueprint->workers, node_names(ctx->arena, blueprint->targets));
    TextList lines = {0};
    FOR_EACH (worker, workers)
        text_list_format(ctx->arena, &lines, "%s %s %s %s", worker->name, worker->joined_at ? "joined" : "new",
                         worker->address, node_conf_definition(ctx, blueprint, worker));
    bundle_add_lines(&script.files, "workers", lines);
    bundle_add_flag(&script.files, "is-reconfigure", text_equal(run->operation->kind, "reconfigure"));
    ScriptCalls calls = script_calls(ctx->arena, blueprint->controller);
    if (!step_script_run(run, &script, calls))
        return false;
    NodeList lost =
        nodes_named(ctx->arena, workers, text_words(ctx->arena, script_reported(ctx->arena, calls.items, "lost")));
    for (size_t i = 0; i < lost.count; i++)
        worker_mark_lost(ctx, lost.items[i].id);
    return provisioning_set_versions(ctx, blueprint->cluster->id,
                                     (FoundVersions){.slurm = reported_word(ctx->arena, calls.items, "slurm")}) &&
           cluster_mark_initializing(ctx, blueprint->cluster->id);
}

bool provision_join(Run *run) {
    const Blueprint *blueprint = run->blueprint;
    Script script = step_script(run, "steps/join.sh", SLOW_STEP_SECONDS);
    bundle_add_value(&script.files, "slurmd/controller", "%s", blueprint->controller.items->name);
    software_add_module_files(run, &script);
    NodeList workers = {0};
    FOR_EACH (target, blueprint->targets)
        if (target->roles & NODE_WORKER)
            *LIST_PUSH(run->ctx->arena, &workers) = *target;
    ScriptCalls calls = script_calls(run->ctx->arena, workers);
    FOR_EACH (call, calls) {
        bundle_add_flag(&call->files, "is-new", !call->node->joined_at);
        bundle_add_value(&call->files, "slurmd/name", "%s", call->node->name);
        bundle_add_value(&call->files, "slurmd/definition", "%s",
                         node_conf_definition(run->ctx, blueprint, call->node));
    }
    return containers_add_for_join(run, &script) && step_script_run(run, &script, calls);
}

// A few, in case Slurm refuses the first for a reason of their own.
static TextList test_members(Context *ctx, const Cluster *cluster) {
    MemberList members =
        cluster->status == STATUS_RUNNING ? member_list(ctx, cluster->id, NULL, NULL) : (MemberList){0};
    TextList lines = {0};
    FOR_EACH (member, members)
        if (text_equal(member->state, "ready") && lines.count < TEST_MEMBER_LIMIT)
            text_list_format(ctx->arena, &lines, "%s %s", member->login, member->home);
    return lines;
}

// The job asks the same of each worker, and their MIG slices may differ.
static int fewest_gpus(Context *ctx, const Blueprint *blueprint, NodeList workers) {
    int fewest = INT32_MAX;
    FOR_EACH (worker, workers) {
        int gpus = slices_gpu_count(ctx, blueprint, worker);
        fewest = gpus < fewest ? gpus : fewest;
    }
    return fewest;
}

bool provision_test(Run *run) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    // A creation may be retried with another lifecycle script or configuration than its workers have passed with.
    bool is_repeat = !blueprint->new_workers.count && blueprint->cluster->status != STATUS_RUNNING;
    NodeList workers = is_repeat ? blueprint->workers : blueprint->new_workers;
    if (!workers.count) {
        Script script = step_script(run, "steps/test-srun.sh", STEP_SECONDS);
        return step_script_run(run, &script, script_calls(ctx->arena, blueprint->login));
    }
    TextList paths = {0};
    FOR_EACH (mount, blueprint->mounts)
        text_list_add(ctx->arena, &paths, mount->path);
    Script script = step_script(run, "steps/test.sh", TEST_SECONDS);
    bundle_add_shipped(ctx, &script.files, "test-job.sh", "steps/test-job.sh");
    bundle_add_lines(&script.files, "workers", node_names(ctx->arena, workers));
    bundle_add_lines(&script.files, "mounts", paths);
    bundle_add_lines(&script.files, "members", test_members(ctx, blueprint->cluster));
    bundle_add_flag(&script.files, "is-repeat", is_repeat);
    bundle_add_flag(&script.files, "is-simulated", provider_of(blueprint)->simulates_hardware);
    bundle_add_flag(&script.files, "has-topology", layout_has_topology(ctx->arena, blueprint));
    bundle_add_flag(&script.files, "is-running", blueprint->cluster->status == STATUS_RUNNING);
    bundle_add_value(&script.files, "gpus", "%d", fewest_gpus(ctx, blueprint, workers));
    bundle_add_value(&script.files, "check-mib", "%d", check_message_mib(blueprint->plan->gpu_memory_mib));
    if (!step_script_run(run, &script, script_calls(ctx->arena, blueprint->login)) ||
        !verdicts_record_joining(run, workers))
        return false;
    db_begin(ctx);
    FOR_EACH (worker, workers)
        provisioning_set_joined(ctx, worker->id);
    return db_end(ctx);
}

bool provision_admit(Run *run) {
    Context *ctx = run->ctx;
    NodeList targets = run->blueprint->targets;
    TextList drains = {0};
    for (size_t i = 0; i < targets.count; i++)
        if (targets.items[i].kept_reason)
            text_list_format(ctx->arena, &drains, "%s %s", targets.items[i].name, targets.items[i].kept_reason);
    Script script = step_script(run, "steps/admit.sh", STEP_SECONDS);
    bundle_add_lines(&script.files, "kept-drains", drains);
    if (!verdicts_carry_out(run) ||
        !step_script_run(run, &script, script_calls(ctx->arena, run->blueprint->controller)))
        return false;
    FOR_EACH (target, targets)
        if (target->kept_reason)
            worker_forget_kept_reason(ctx, target->id);
    return !failed(ctx);
}
