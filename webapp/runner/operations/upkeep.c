#include "runner/operations/upkeep.h"

#include <stdlib.h>

#include "base/log.h"
#include "model/monitoring/watch.h"
#include "remote/step_script.h"
#include "runner/provision/peers.h"
#include "runner/provision/provision_steps.h"

enum {
    KEYS_SECONDS = 60,
    RESTART_SECONDS = 600
};

static bool write_keys(Run *run) {
    Script script = step_script(run, "steps/keys.sh", KEYS_SECONDS);
    provision_add_root_keys(run, &script);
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

// Leaves out the workers that have not joined, which may have no slurmd to restart.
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

static const struct {
    const char *name;
    Step step;
} REUSABLE[] = {
    {"write-keys", {"keys", "Replace root's keys on the login node", write_keys}},
    {"install-packages", {"packages", "Install the further packages", software_add_packages_in_service}},
    {"restart-controller", {"controller", "Restart the controller and accounting", restart_controller}},
    {"restart-login", {"login", "Restart the login node's services", restart_login}},
    {"restart-workers", {"workers", "Restart the workers' services", restart_workers}},
};

const Step *upkeep_step(const char *name) {
    for (size_t i = 0; i < COUNT_OF(REUSABLE); i++)
        if (text_equal(REUSABLE[i].name, name))
            return &REUSABLE[i].step;
    log_error("An action names the step %s, which does not exist", name);
    abort();
}

static const Step RECONFIGURE_STEPS[] = {PROVISION_STEPS};

const Kind KIND_RECONFIGURE = {
    .name = "reconfigure",
    .steps = RECONFIGURE_STEPS,
    .step_count = COUNT_OF(RECONFIGURE_STEPS),
    .advice = "Read the step's output and mend the cause, then retry. A worker that stays dead can be replaced.",
    .omits = provision_omits,
    .undo = {"undo", "Keep jobs off any untested worker", shut_out_untested},
    .succeeded = watch_ask_refresh,
};
