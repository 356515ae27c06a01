// Applying a new version of a running cluster's Slurm configuration.
#include "runner/provision/configure.h"
#include "base/json.h"
#include "model/operations/output.h"
#include "model/slurm_config/config_history.h"

static bool try_version(Run *run) {
    return config_history_reopen(run->ctx, run->operation->cluster_id, json_get_int(run->parameters, "version")) &&
           configure_try(run);
}

static bool empty_partitions(Run *run) {
    return configure_empty_partitions(run, json_get_bool(run->parameters, "now"));
}

static bool accept_version(Run *run) {
    return run_shield(run) && configure_accept(run);
}

// Puts the version in force back on the nodes. The pending version is abandoned even where that fails, or it would
// stand in the way of every later one.
static bool roll_back(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->operation->cluster_id;
    const ConfigVersion *pending = config_history_pending(ctx, cluster_id);
    const Operation *operation = operation_get(ctx, run->operation->id);
    if (!operation || !pending || pending->number != json_get_int(run->parameters, "version"))
        return !failed(ctx);
    const char *error = operation_error(ctx, operation, ROLE_ADMIN);
    if (configure_roll_back(run))
        return config_history_abandon(ctx, cluster_id, error);
    if (failed_fatally(ctx))
        return false;
    const char *cause = error_take(ctx).message;
    config_history_abandon(ctx, cluster_id,
                           text_format(ctx->arena, "%s. The rollback did not finish: run Reconfigure Cluster.",
                                       text_or(error, "Cancelled")));
    return fail(ctx, ERROR_EXTERNAL, "%s. Run Reconfigure Cluster to put the stored configuration back", cause);
}

static const Step STEPS[] = {
    {"trial", "Try it on a scratch controller", try_version},
    {"empty", "Empty the partitions that go", empty_partitions},
    {"scripts", "Send the scripts to their nodes", configure_stage_scripts},
    {"apply", "Apply slurm.conf", configure_apply},
    {"test", "Run a test job on one worker", configure_test},
    {"accept", "Put the new version in force", accept_version},
};

const Kind KIND_CONFIGURE = {
    .name = "configure",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "The version before stays in force. To correct this one, open it under Slurm Configuration > History.",
    .undo = {"rollback", "Roll back", roll_back},
};
