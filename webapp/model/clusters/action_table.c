// The one table of actions. action.h explains the columns, and docs/dev/recipes.md how to add a row.
#include "model/clusters/action.h"
#include "model/clusters/further_packages.h"

// Each of these is in the file of its action.
ActionPart preview_retry, store_retry, preview_ssh_keys, store_ssh_keys, preview_image, preview_scale, store_scale,
    preview_replace, preview_restart_workers, preview_restart_cluster, preview_restart_login, preview_reconfigure,
    preview_packages, store_packages, preview_check, preview_commit, store_commit, preview_terminate, store_terminate,
    preview_delete, store_delete;
void prepare_retry(Context *ctx, const Cluster *cluster);

#define HAS_MACHINES                                                                                                   \
    (IN_STATUS(STATUS_CREATING) | IN_STATUS(STATUS_INITIALIZING) | IN_STATUS(STATUS_RUNNING) | IN_STATUS(STATUS_FAILED))
#define WHILE_RUNNING .role = ROLE_ADMIN, .statuses = IN_STATUS(STATUS_RUNNING), .when = "when the cluster is running"
#define UNLESS_ENDING                                                                                                  \
    .role = ROLE_ADMIN, .statuses = HAS_MACHINES | IN_STATUS(STATUS_TERMINATED),                                       \
    .when = "except while the cluster is shutting down"
#define AFTER_SCALING .waits_for = "scale-", .once = "once the present scaling has ended"
#define CHANGING "/docs/changing-a-cluster"
#define RESTART_ADVICE                                                                                                 \
    "Read the step's output and the node's logs, then retry. Reconfigure Cluster mends damaged files."

// clang-format off
#define WHEN {"when", IN(ActionRequest, when), .choices = "wait|now", .usual = "wait", \
              .about = "For jobs in the way. `now` requeues those that can be requeued, and cancels the rest."}
#define PACKAGES {"packages", IN(ActionRequest, packages), .flags = FIELD_OR_TEXT, \
                  .about = FURTHER_PACKAGES_ABOUT " It replaces the cluster's list, which stays if this is left out."}
#define INPUTS(...) .inputs = &(const Shape){INPUT(NULL, ActionRequest), .fields = (const Field[]){__VA_ARGS__, {0}}}

const Action ACTIONS[] = {
    {"connect", "Connect", "square-terminal", "/docs/troubleshooting#ssh-does-not-get-in",
     .role = ROLE_VIEWER, .statuses = IN_STATUS(STATUS_INITIALIZING) | IN_STATUS(STATUS_RUNNING),
     .when = "while the login node is up"},

    {"retry", "Retry", "rotate-ccw", "/docs/troubleshooting#creation-failed",
     .role = ROLE_ADMIN, .statuses = IN_STATUS(STATUS_FAILED), .when = "when creation has failed", .needs = "credit",
     .summary = "Run the creation of a Failed cluster again", .call_id = "retryCreation",
     INPUTS({AS(FIELD_PART, ActionRequest, script), .shape = &LIFECYCLE_SCRIPT_INPUT}, PACKAGES,
            {"slurm", AS(FIELD_OBJECT, ActionRequest, slurm), .shape = &SLURM_TEXTS_INPUT}),
     .prepare = prepare_retry, .preview = preview_retry, .store = store_retry, .cancellable = true},

    {"update-ssh-keys", "Update SSH Keys", "key-round", CHANGING "#update-ssh-keys-and-reconfigure", WHILE_RUNNING,
     .summary = "Make the chosen keys root's only ones",
     INPUTS({"ssh_keys", IN(ActionRequest, ssh_keys), .flags = FIELD_REQUIRED, .most = CLUSTER_KEY_LIMIT}, WHEN),
     .preview = preview_ssh_keys, .store = store_ssh_keys,
     .steps = "write-keys", .advice = "The earlier keys may still log in. Mend the cause, then retry."},

    {"update-image", "Update Image", "hard-drive-download", CHANGING "#update-image", WHILE_RUNNING,
     .waits_for = "update-image", .once = "once the present update has ended",
     .summary = "Roll the cluster to another image, node by node",
     INPUTS({"image", IN(ActionRequest, image), .flags = FIELD_REQUIRED}, WHEN),
     .preview = preview_image, .cancellable = true, .heading = "Confirm Image Update"},

    {"install-packages", "Install Packages", "package", "/docs/creating-a-cluster#further-packages", WHILE_RUNNING,
     .summary = "Change the further packages, and install them on every node",
     INPUTS(PACKAGES), .preview = preview_packages, .store = store_packages, .cancellable = true, .button = "Install",
     .steps = "install-packages", .advice = "Read the step's output and mend the cause, then retry."},

    {"configure", "Slurm Configuration", "sliders-horizontal", "/docs/slurm-configuration", WHILE_RUNNING},

    {"scale", "Scale Cluster", "scaling", CHANGING "#scale-cluster-and-replace", WHILE_RUNNING, AFTER_SCALING,
     .plan_types = ~(1U << PLAN_COMMITTED), .for_whom = "for clusters that are not committed",
     .summary = "Add or remove workers", .call_id = "scaleCluster",
     INPUTS({"workers", IN(ActionRequest, workers), .least = 1, .most = WORKER_LIMIT,
             .about = "The size wanted. It may be left out where `remove` is given."},
            {"remove", IN(ActionRequest, remove), .about = "The workers to remove. Idle ones are chosen otherwise."},
            WHEN),
     .preview = preview_scale, .store = store_scale, .cancellable = true},

    {"replace", "Replace", "replace", CHANGING "#scale-cluster-and-replace", WHILE_RUNNING, .of_worker = true,
     .needs = "a worker that is not being added, removed or replaced and, at a pool site, a free machine",
     .summary = "Give a worker another machine under the same name", .call_id = "replaceNode",
     INPUTS(WHEN), .preview = preview_replace, .cancellable = true},

    {"commit", "Convert to Committed", "calendar-check", "/docs/billing#terms", WHILE_RUNNING, AFTER_SCALING,
     .plan_types = 1U << PLAN_ON_DEMAND, .for_whom = "for On-Demand clusters only", .needs = "credit for the term",
     .summary = "Convert a running On-Demand cluster to a committed plan",
     .about = "The whole term is charged at once, and never refunded. The operation has already succeeded.",
     .call_id = "commitCluster",
     INPUTS({"term", IN(ActionRequest, term), .flags = FIELD_REQUIRED | FIELD_OR_NUMBER,
             .about = "1-month, 3-month, 6-month, 1-year, 2-year or 3-year; or a number of months."}),
     .preview = preview_commit, .store = store_commit},

    {"restart-workers", "Restart All Workers", "rotate-cw", CHANGING, WHILE_RUNNING,
     .summary = "Restart slurmd and munge on every worker",
     INPUTS(WHEN), .preview = preview_restart_workers, .steps = "restart-workers", .advice = RESTART_ADVICE,
     .button = "Restart Workers"},

    {"restart-cluster", "Restart Cluster", "refresh-ccw-dot", CHANGING, WHILE_RUNNING,
     .summary = "Restart the services of every node",
     INPUTS(WHEN), .preview = preview_restart_cluster,
     .steps = "restart-controller restart-login restart-workers", .advice = RESTART_ADVICE},

    {"restart-login", "Restart Login Service", "log-in", CHANGING, WHILE_RUNNING,
     .summary = "Restart sshd and munge on the login node",
     INPUTS(WHEN), .preview = preview_restart_login, .steps = "restart-login", .advice = RESTART_ADVICE,
     .button = "Restart"},

    {"reconfigure", "Reconfigure Cluster", "wrench", CHANGING "#update-ssh-keys-and-reconfigure", WHILE_RUNNING,
     .summary = "Apply the stored settings again", .call_id = "reconfigureCluster",
     INPUTS(WHEN), .preview = preview_reconfigure, .cancellable = true, .button = "Reconfigure"},

    {"check", "Run Checks", "list-checks", "/docs/active-checks", WHILE_RUNNING,
     .summary = "Run active checks on idle workers", .call_id = "runChecks",
     .about = "The operation succeeds whether or not the workers pass. `listChecks` has the results.",
     INPUTS({"level", IN(ActionRequest, level), .least = 1, .most = 3, .usual = "1",
             .about = "DCGM's level. From 2, pairs of workers are measured too."},
            {"nodes", IN(ActionRequest, nodes), .most = WORKER_LIMIT, .about = "The workers to check. All otherwise."}),
     .preview = preview_check, .cancellable = true},

    {"clone", "Clone Cluster", "copy", "/docs/creating-a-cluster#clone-cluster", UNLESS_ENDING},

    {"terminate", "Terminate Cluster", "power", "/docs/faq#which-files-outlive-a-cluster",
     .role = ROLE_ADMIN, .statuses = HAS_MACHINES, .when = "until the cluster is shut down",
     .summary = "Release a cluster's machines and keep its record",
     .about = "It overrides whatever is under way. Running jobs end. Volumes keep their data.",
     .call_id = "terminateCluster",
     .preview = preview_terminate, .store = store_terminate, .destructive = true},

    {"delete", "Delete Training Cluster", "trash-2", "/docs/faq#which-files-outlive-a-cluster", UNLESS_ENDING,
     .summary = "Terminate a cluster if need be, and remove it from the list",
     .about = "Running jobs end. Volumes keep their data.",
     .call_id = "deleteCluster",
     .preview = preview_delete, .store = store_delete, .destructive = true, .details_label = "Delete Cluster"},
};
// clang-format on

const size_t ACTION_COUNT = COUNT_OF(ACTIONS);
