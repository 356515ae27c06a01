// The changes that end no job: root's keys, the restarts, and Reconfigure.
#include "model/monitoring/watch.h"
#include "remote/step_script.h"
#include "runner/engine/kinds.h"
#include "runner/provision/peers.h"
#include "runner/provision/provision_steps.h"

#define RESTART_ADVICE                                                                                                 \
    "Read the step's output and the node's logs, then retry. Reconfigure Cluster mends damaged files."

enum {
    KEYS_SECONDS = 60,
    RESTART_SECONDS = 600
};

static bool write_keys(Run *run) {
    Script script = step_script(run, "steps/keys.sh", KEYS_SECONDS);
    provision_add_root_keys(run, &script.files);
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->login));
}

static bool restart(Run *run, NodeList nodes, const char *services, bool with_sshd) {
    Script script = step_script(run, "steps/restart.sh", RESTART_SECONDS);
    bundle_add_value(&script.files, "services", "%s\n", services);
    bundle_add_flag(&script.files, "sshd", with_sshd);
    return step_script_run(run, &script, script_calls(run->ctx->arena, nodes));
}

static bool restart_controller(Run *run) {
    return restart(run, run->blueprint->controller, "slurmctld slurmdbd mariadb munge", false);
}

static bool restart_login(Run *run) {
    return restart(run, run->blueprint->login, "munge", true);
}

// One that has not been set up has no slurmd to restart.
static bool restart_workers(Run *run) {
    NodeList joined = {0};
    for (size_t i = 0; i < run->blueprint->workers.count; i++)
        if (run->blueprint->workers.items[i].joined_at)
            *LIST_PUSH(run->ctx->arena, &joined) = run->blueprint->workers.items[i];
    return restart(run, joined, "slurmd munge", false);
}

static bool shut_out_untested(Run *run) {
    return peers_shut_out(run, run->blueprint->new_workers);
}

static const Step KEY_STEPS[] = {
    {"keys", "Replace root's keys on the login node", write_keys},
};

static const Step RESTART_STEPS[] = {
    {"controller", "Restart the controller and accounting", restart_controller},
    {"login", "Restart the login node's services", restart_login},
    {"workers", "Restart the workers' services", restart_workers},
};

static const Step RECONFIGURE_STEPS[] = {PROVISION_STEPS};

const Kind KIND_UPDATE_SSH_KEYS = {
    .name = "update-ssh-keys",
    .steps = KEY_STEPS,
    .step_count = COUNT_OF(KEY_STEPS),
    .advice = "The earlier keys may still log in. Mend the cause, then retry.",
};

const Kind KIND_RESTART_CLUSTER = {
    .name = "restart-cluster",
    .steps = RESTART_STEPS,
    .step_count = COUNT_OF(RESTART_STEPS),
    .advice = RESTART_ADVICE,
    .succeeded = watch_ask_refresh,
};

const Kind KIND_RESTART_LOGIN = {
    .name = "restart-login",
    .steps = &RESTART_STEPS[1],
    .step_count = 1,
    .advice = RESTART_ADVICE,
};

const Kind KIND_RESTART_WORKERS = {
    .name = "restart-workers",
    .steps = &RESTART_STEPS[2],
    .step_count = 1,
    .advice = RESTART_ADVICE,
    .succeeded = watch_ask_refresh,
};

const Kind KIND_RECONFIGURE = {
    .name = "reconfigure",
    .steps = RECONFIGURE_STEPS,
    .step_count = COUNT_OF(RECONFIGURE_STEPS),
    .advice = "Read the step's output and mend the cause, then retry. A worker that stays dead can be replaced.",
    .omits = provision_omits,
    .undo = {"undo", "Keep jobs off any untested worker", shut_out_untested},
    .succeeded = watch_ask_refresh,
};
