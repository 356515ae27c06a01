#include "model/nodes/head_action.h"

#include "model/catalog/site.h"
#include "model/clusters/controller_copy.h"
#include "model/jobs/job_row.h"
#include "model/machines/machine_holdings.h"
#include "model/machines/machine_use.h"
#include "model/network/address.h"
#include "model/nodes/head_swap.h"
#include "model/nodes/login_host_keys.h"

static ActionPart preview_reboot, preview_swap;

#define SHARED                                                                                                         \
    "/docs/controller-and-login", .role = ROLE_ADMIN, .statuses = IN_STATUS(STATUS_RUNNING),                           \
                                  .when = "when the cluster is running", .inputs = &HEAD_INPUT, .cancellable = true

static const Field HEAD_INPUT_FIELDS[] = {
    {"when", IN(ActionRequest, when), .choices = "wait|now", .usual = "wait",
     .about = "For the jobs of `srun` and `salloc`, which end with the login node. `now` does not wait for them."},
    {0},
};
static const Shape HEAD_INPUT = {INPUT(NULL, ActionRequest), .fields = HEAD_INPUT_FIELDS};

// clang-format off
const Action HEAD_ACTIONS[] = {
    {"reboot-controller", "Reboot", "power", SHARED, .head = NODE_CONTROLLER, .path = "/nodes/controller/reboot",
     .summary = "Stop Slurm in good order and reboot the controller", .preview = preview_reboot},
    {"replace-controller", "Replace", "replace", SHARED, .head = NODE_CONTROLLER, .path = "/nodes/controller/replace",
     .summary = "Give the controller another machine, with its queue and history", .preview = preview_swap,
     .destructive = true},
    {"reboot-login", "Reboot", "power", SHARED, .head = NODE_LOGIN, .path = "/nodes/login/reboot",
     .summary = "Reboot the login node", .preview = preview_reboot},
    {"replace-login", "Replace", "replace", SHARED, .head = NODE_LOGIN, .path = "/nodes/login/replace",
     .summary = "Give the login node another machine, with its addresses and host key", .preview = preview_swap,
     .destructive = true},
};
// clang-format on

const size_t HEAD_ACTION_COUNT = COUNT_OF(HEAD_ACTIONS);

const char *head_action_obstacle(Arena *arena, const Action *action, HeadList heads) {
    const Head *head = head_with_role(heads, action->head);
    const Head *controller = head_with_role(heads, NODE_CONTROLLER);
    bool replaces = action->preview == preview_swap;
    if (!head || !controller)
        return "The cluster has no machines.";
    if (head->work)
        return text_format(arena, "\"%s\" is under way. See Activity.", head->work);
    if (controller->is_unfinished && !(replaces && head == controller))
        return "The controller's replacement comes first. See Activity.";
    return head->is_unfinished && !replaces ? "Its replacement is unfinished. Retry it under Activity." : NULL;
}

// A job whose output goes to a terminal has an srun or salloc. One that is still waiting ends with it too.
static JobList interactive_jobs(Context *ctx, Id cluster_id) {
    return jobs_from(db_query(ctx, "select * from " FROM_QUEUE " and output_pattern = '' order by number, part",
                              PARAMS(DB_INT(cluster_id))));
}

// What both actions say and store first. NULL on failure.
static const Head *begin(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    HeadList heads = head_list(ctx, cluster->id);
    const char *obstacle = head_action_obstacle(ctx->arena, request->action, heads);
    if (obstacle) {
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
        return NULL;
    }
    const Head *head = head_with_role(heads, request->action->head);
    preview->title = text_format(ctx->arena, "%s %s", request->action->label, head_in_words(head->roles));
    preview->restarts_machine = true;
    json_object_set_new(preview->parameters, "node", json_string(head->name));
    json_object_set_new(preview->parameters, "nodes", json_pack("[s]", head->name));
    json_object_set_new(preview->parameters, "last_swap", json_integer(head_swap_last(ctx, head->id).id));
    preview->facts = json_print(ctx->arena, json_object_get(preview->parameters, "last_swap"));
    if (head->roles & NODE_CONTROLLER)
        preview_add(ctx, &preview->warnings, "No job starts and none can be submitted until the controller is back.");
    if (head->roles & NODE_LOGIN) {
        preview->ends_interactive_jobs = true;
        preview->jobs = interactive_jobs(ctx, cluster->id);
        preview_add(ctx, &preview->effects, "Batch jobs run on.");
        preview_add(ctx, &preview->warnings,
                    "Every SSH session on it ends, and all else that runs there, such as tmux, srun and salloc.%s",
                    head->is_silent ? " It does not answer, so none of that can be waited for." : "");
        if (head->people.count)
            preview_add(ctx, &preview->warnings, "At work there, at the last reading: %s.",
                        text_join(ctx->arena, head->people, ", "));
    }
    return head;
}

// "the volumes data, home"; NULL where the machine, which may be NULL, serves none.
static const char *served_files(Context *ctx, const Machine *machine) {
    return machine ? holdings_text(ctx->arena, holdings_of(ctx, machine)) : NULL;
}

static bool has_power_switch(Context *ctx, const Machine *machine) {
    const CatalogSite *site = machine ? site_get(ctx, machine->site_id) : NULL;
    return !site || site->power_cycle_command;
}

static bool preview_reboot(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    const Head *head = begin(ctx, cluster, request, preview);
    if (!head)
        return false;
    const Machine *machine = machine_of_node(ctx, head->id);
    const char *served = served_files(ctx, machine);
    preview->kind = "reboot-head";
    preview_add(ctx, &preview->restarts, "the machine of %s", head_in_words(head->roles));
    preview_add(ctx, &preview->effects, "It keeps its disks, addresses and host key.");
    if (head->roles & NODE_CONTROLLER && !head->is_silent)
        preview_add(ctx, &preview->effects, "Slurm saves its state first, so no submitted job is lost.");
    if (head->is_silent)
        preview_add(ctx, &preview->warnings, "%s",
                    has_power_switch(ctx, machine)
                        ? "If it still does not answer, its power is cut and given back."
                        : "The site has no power command, so this fails unless the machine answers again.");
    if (served)
        preview_add(ctx, &preview->warnings,
                    "The machine holds %s. Jobs in any cluster that use these stall, or get errors, until it is back.",
                    served);
    return true;
}

static void tell_login_address(Context *ctx, const Cluster *cluster, const Machine *machine, Preview *preview) {
    AddressList addresses = addresses_of_cluster(ctx, cluster->id);
    TextList kept = {0};
    FOR_EACH (address, addresses)
        if (address->state != ADDRESS_DETACHING)
            text_list_add(ctx->arena, &kept, address->address);
    if (kept.count)
        preview_add(ctx, &preview->effects, "It stays at %s.", text_join(ctx->arena, kept, ", "));
    if (machine)
        preview_add(ctx, &preview->warnings, "%s is the old machine's own address, and stays with it. %s",
                    machine->ssh.address,
                    kept.count ? "Whoever uses that needs the new one from Connect."
                               : "No address is attached, so everybody needs the new one from Connect.");
}

static void tell_login(Context *ctx, const Cluster *cluster, const Machine *machine, Preview *preview) {
    tell_login_address(ctx, cluster, machine, preview);
    preview_add(ctx, &preview->effects, "Members, root's keys, volumes and security groups are set up again.");
    if (login_host_keys_are_kept(ctx, cluster->id))
        preview_add(ctx, &preview->effects, "It keeps its SSH host key.");
    else
        preview_add(ctx, &preview->warnings,
                    "Drover has no copy of its SSH host key. Unless the old machine answers, it gets a new one.");
}

static void tell_old_machine(Context *ctx, const Head *head, const Machine *machine, Preview *preview) {
    const char *served = served_files(ctx, machine);
    preview_add(ctx, &preview->warnings,
                "The new machine lacks what is on the old one's own disks: /root, /tmp, /usr/local, packages that were "
                "added by hand, and crontabs. Members' homes and all else on volumes stay.");
    preview_add(ctx, &preview->effects, "%s",
                machine ? "The old machine is shut out of the cluster and held, with its files, until an operator "
                          "cleans it."
                        : "The old machine is switched off. An operator can read what is left of its disks until the "
                          "cluster is terminated.");
    if (served)
        preview_add(ctx, &preview->warnings,
                    "The old machine holds %s, which do not move. The new one can mount them only while the old one "
                    "serves them.",
                    served);
    else if (machine && head->roles & NODE_CONTROLLER && has_power_switch(ctx, machine))
        preview_add(ctx, &preview->effects, "If the old machine does not answer, its power is cycled.");
}

static bool preview_swap(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    const Head *head = begin(ctx, cluster, request, preview);
    if (!head)
        return false;
    const Machine *machine = machine_of_node(ctx, head->id);
    if (machine && machines_free_for(ctx, cluster->id, false) == 0)
        return fail(ctx, ERROR_CONFLICT,
                    "Inventory not available: the site %s has no free service machine that suits the image %s. Ask an "
                    "operator to register one.",
                    machine->site, cluster->image);
    preview->kind = head->roles & NODE_CONTROLLER ? "replace-controller" : "replace-login";
    preview_add(ctx, &preview->effects, "It gets another machine, set up as at the cluster's creation%s.",
                lifecycle_script_exists(ctx, cluster->id) && !lifecycle_script_is_skipped(ctx, cluster->id)
                    ? ", with the lifecycle script"
                    : "");
    if (head->roles & NODE_CONTROLLER && !controller_copy_preview(ctx, cluster, preview))
        return false;
    if (head->roles & NODE_LOGIN)
        tell_login(ctx, cluster, machine, preview);
    tell_old_machine(ctx, head, machine, preview);
    action_tell_job_defaults(ctx, cluster, false, preview);
    preview_add(ctx, &preview->effects, "The price stays the same.");
    return true;
}
