#include "web/nodes/routes.h"

#include "web/monitoring/fields.h"
#include "web/nodes/fields.h"

const Route NODES_ROUTES[] = {
    PAGE(CLUSTER_PATH "/nodes/{node}/drain", page_show_drain, ACCESS_ADMIN),
    SUBMIT(CLUSTER_PATH "/nodes/{node}/drain", page_drain_node, ACCESS_ADMIN),
    PAGE(CLUSTER_PATH "/nodes/{node}/resume", page_show_resume, ACCESS_ADMIN),
    SUBMIT(CLUSTER_PATH "/nodes/{node}/resume", page_resume_node, ACCESS_ADMIN),
    PAGE(CLUSTER_PATH "/nodes/{node}/reboot", page_show_reboot, ACCESS_ADMIN),
    SUBMIT(CLUSTER_PATH "/nodes/{node}/reboot", page_reboot_node, ACCESS_ADMIN, ROUTE_PREVIEWED),
    PAGE(CLUSTER_PATH "/nodes/{node}", page_show_drawer, ACCESS_VIEWER),

    {"GET", CLUSTER_API "/nodes", call_list_nodes, ACCESS_VIEWER,
     CALL("listNodes", "List the workers, with their state and health", .tag = "Nodes", .query = &NODE_QUERY,
          .searches = true, .form = ANSWER_PAGE, .answer = &NODE_IN_BRIEF_ANSWER, .beside = &BESIDE_NODES_ANSWER)},
    {"GET", CLUSTER_API "/nodes/{node}", call_get_node, ACCESS_VIEWER,
     CALL("getNode", "Read a worker, with each GPU, its jobs and its XID history", .answer = &NODE_ANSWER)},
    {"POST", CLUSTER_API "/nodes/{node}/drain", call_drain_node, ACCESS_ADMIN,
     CALL("drainNode", "Keep new jobs off a worker", .body = &DRAIN_INPUT, .status = 202,
          .answer = &TASK_STARTED_ANSWER)},
    {"POST", CLUSTER_API "/nodes/{node}/resume", call_resume_node, ACCESS_ADMIN,
     CALL("resumeNode", "Return a worker to service", "409 while it has a fault or is being repaired.", .status = 202,
          .answer = &TASK_STARTED_ANSWER)},
    {"POST", CLUSTER_API "/nodes/{node}/reboot", call_reboot_node, ACCESS_ADMIN, ROUTE_PREVIEWED,
     CALL("rebootNode", "Drain, reboot and check a worker",
          "By default it waits for jobs. With `now` they are requeued, or cancelled where they cannot be.",
          .body = &REBOOT_INPUT, .status = 202, .form = ANSWER_OPERATION, .answer = &REBOOT_ANSWER)},
    {"PUT", CLUSTER_API "/auto-drain", call_set_auto_drain, ACCESS_ADMIN,
     CALL("setAutoDrain", "Switch the draining of workers with GPU faults on or off",
          "Off is the repair mode `off`. On is `ask`, unless the mode is `on` already.", .body = &AUTO_DRAIN_INPUT,
          .answer = &AUTO_DRAIN_INPUT)},
    {0},
};
