// `drover local ...`
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/local_nodes.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "base/unix_socket.h"
#include "providers/local/check.h"
#include "providers/local/child.h"
#include "providers/local/ids.h"
#include "providers/local/image.h"
#include "providers/local/keeper.h"
#include "providers/local/local.h"
#include "providers/local/network.h"
#include "providers/local/node.h"
#include "providers/local/outbound.h"
#include "providers/local/presence.h"
#include "providers/local/service.h"
#include "providers/local/work.h"

enum {
    REQUEST_LIMIT = 16 * 1024 * 1024,
    CANNOT_RUN = 127,
    SIGNAL_EXIT = 128,
};

// Gives the exit code.
typedef int Command(Context *ctx, char **arguments);

static int exit_code(bool done) {
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

// Exits without running the exit handlers. A process that has joined the keeper cannot see itself in /proc, which those
// handlers may need.
static _Noreturn void leave(Context *ctx, int code) {
    if (failed(ctx))
        fprintf(stderr, "%s\n", ctx->error.message);
    fflush(NULL);
    _exit(code);
}

static int check(Context *ctx, char **arguments) {
    (void)arguments;
    if (!check_host(ctx))
        return EXIT_FAILURE;
    puts("Local nodes can run on this host.");
    if (outbound_is_wanted(ctx) && !outbound_check(ctx))
        printf("%s.\n", error_take(ctx).message);
    return EXIT_SUCCESS;
}

static int stop(Context *ctx, char **arguments) {
    (void)arguments;
    return exit_code(keeper_stop(ctx));
}

static bool empty_folder(Context *ctx, const void *folder) {
    TextList names;
    return (chdir(folder) == 0 || fail_errno(ctx, "Cannot enter %s", (const char *)folder)) &&
           folder_list(ctx, ".", &names) && (!names.count || (ids_enter(ctx) && ids_remove(ctx, names)));
}

static int wipe(Context *ctx, char **arguments) {
    (void)arguments;
    const char *folder = home_path(ctx, "local");
    return exit_code(!file_exists(folder) || (keeper_stop(ctx) && child_run(ctx, empty_folder, folder) &&
                                              (rmdir(folder) == 0 || fail_errno(ctx, "Cannot delete %s", folder))));
}

static void print_cluster(Arena *arena, const LocalCluster *cluster) {
    FOR_EACH (node, cluster->nodes) {
        pid_t pid = presence_find(presence_path(arena, cluster->id, node->name, "node")).holder;
        const char *idle = node->is_lost ? "lost" : "stopped";
        const char *hosts = text_join(arena, node->endpoint.hosts, ",");
        printf("%-8" PRId64 " %-20s %-12s %-8s %s\n", cluster->id, node->name, network_address(arena, node->number),
               pid ? text_format(arena, "%d", pid) : idle,
               *hosts ? text_format(arena, "%s:%d", hosts, node->endpoint.port) : "-");
    }
}

static int list(Context *ctx, char **arguments) {
    (void)arguments;
    ClusterIds ids = {0};
    printf("%-8s %-20s %-12s %-8s %s\n", "CLUSTER", "NODE", "ADDRESS", "PID", "ENDPOINT");
    if (chdir(home_path(ctx, "local")) != 0)
        return EXIT_SUCCESS;
    // This process stays in the host's pid namespace, so the kernel tells it the holders of locks by the host's pids.
    if ((keeper_is_running(ctx) && !keeper_join(ctx)) || !record_list(ctx, &ids))
        return EXIT_FAILURE;
    for (size_t i = 0; i < ids.count; i++) {
        LocalCluster cluster;
        if (record_load(ctx, ids.items[i], &cluster))
            print_cluster(ctx->arena, &cluster);
    }
    return exit_code(!failed(ctx));
}

static bool parse_cluster_id(Context *ctx, const char *text, Id *id) {
    return text_to_int(text, 1, INT64_MAX, id) ||
           fail(ctx, ERROR_INVALID, "\"%s\" is not a cluster's id; see `drover local list`", text);
}

// A pid namespace takes in only the children of a process that joins it. The child gets false; the
// parent gets true once the child has ended, with its exit code in `code`.
static bool hand_over_to_child(Context *ctx, int *code) {
    int status = 0;
    pid_t child = fork();
    if (child == 0)
        return false;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        *code = exit_code(fail_errno(ctx, "Cannot start a process"));
    else
        *code = WIFSIGNALED(status) ? SIGNAL_EXIT + WTERMSIG(status) : WEXITSTATUS(status);
    return true;
}

// Runs a command as root in a node. It forks twice: first into the keeper's pid namespace, in which the node's recorded
// pid is valid, and then into the node's own.
static int enter(Context *ctx, char **arguments) {
    Id cluster_id;
    int code = EXIT_FAILURE;
    if (!parse_cluster_id(ctx, arguments[0], &cluster_id) || !keeper_join(ctx) || hand_over_to_child(ctx, &code))
        return code;
    int init = child_watch(node_pid(ctx->arena, cluster_id, arguments[1]));
    if (init < 0)
        return exit_code(fail(ctx, ERROR_NOT_FOUND, "No node %s runs in cluster %s; see `drover local list`",
                              arguments[1], arguments[0]));
    // Not dumpable, so that the node's root cannot read this process's memory before it runs the command.
    if (!ids_become_root(ctx) || prctl(PR_SET_DUMPABLE, 0) != 0 || setns(init, NODE_NAMESPACES) != 0)
        return exit_code(fail_errno(ctx, "Cannot enter %s", arguments[1]));
    const char *terminal = text_copy(ctx->arena, text_or(getenv("TERM"), "dumb"));
    clearenv();
    setenv("PATH", SYSTEM_PATH, true);
    setenv("HOME", "/root", true);
    setenv("TERM", terminal, true);
    closefrom(STDERR_FILENO + 1);
    if (hand_over_to_child(ctx, &code))
        return code;
    child_exec(ctx, (const char *const *)&arguments[2]);
    return CANNOT_RUN;
}

static int fail_node(Context *ctx, char **arguments) {
    Id cluster_id;
    bool is_lost = text_equal(arguments[2], "lost");
    if (!is_lost && !text_equal(arguments[2], "off"))
        return exit_code(fail(
            ctx, ERROR_INVALID,
            "\"%s\" is no way to fail a node; `off` cuts its power, and `lost` also destroys its disks", arguments[2]));
    return exit_code(parse_cluster_id(ctx, arguments[0], &cluster_id) &&
                     local_set_power(ctx, cluster_id, arguments[1], is_lost ? LOCAL_LOST : LOCAL_OFF));
}

static int boot(Context *ctx, char **arguments) {
    Id cluster_id;
    return exit_code(parse_cluster_id(ctx, arguments[0], &cluster_id) &&
                     local_set_power(ctx, cluster_id, arguments[1], LOCAL_ON));
}

static int keeper(Context *ctx, char **arguments) {
    (void)arguments;
    return exit_code(keeper_start(ctx));
}

static bool answer_request(Context *ctx, const void *action) {
    Bytes text;
    const json_t *json = file_read(ctx, "/dev/stdin", REQUEST_LIMIT, &text) ? json_parse(ctx, text) : NULL;
    if (!json)
        return false;
    LocalCluster request = record_from_json(ctx->arena, json);
    work_perform(ctx, action, &request);
    Error error = error_take(ctx);
    json_t *answer = record_to_json(ctx->arena, &request);
    if (error.message) {
        json_object_set_new(answer, "error", json_text(unicode_scrub(ctx->arena, bytes_of(error.message))));
        json_object_set_new(answer, "stale", json_boolean(error.kind == ERROR_UNAVAILABLE));
    }
    return puts(json_print(ctx->arena, answer)) >= 0;
}

static int work(Context *ctx, char **arguments) {
    // A change is finished even if the runner is killed in it; the cluster's lock makes the next one wait.
    prctl(PR_SET_PDEATHSIG, 0);
    return exit_code(keeper_join(ctx) && child_run(ctx, answer_request, arguments[0]));
}

static bool pass_socket(Context *ctx, int connection) {
    return unix_socket_send(STDOUT_FILENO, (Bytes){"", 1}, &connection, 1) ||
           fail_errno(ctx, "Cannot pass the connection to ssh");
}

// ssh's ProxyCommand for a local node, whose network the host cannot reach. It connects from inside that network and
// hands ssh the socket (ProxyUseFdpass), so no process has to stay and relay.
static int connect_to_node(Context *ctx, char **arguments) {
    Id cluster_id;
    int64_t number;
    if (!text_to_int(arguments[1], NETWORK_FIRST_NODE, NETWORK_LAST_NODE, &number))
        return exit_code(fail(ctx, ERROR_INVALID, "\"%s\" is not a node's number", arguments[1]));
    if (!parse_cluster_id(ctx, arguments[0], &cluster_id) || !keeper_join(ctx) || !network_enter(ctx, cluster_id))
        return EXIT_FAILURE;
    int connection = network_connect(ctx, NETWORK_CONSOLE, (int)number, SSH_PORT);
    return exit_code(connection >= 0 && pass_socket(ctx, connection));
}

static int serve(Context *ctx, char **arguments) {
    (void)arguments;
    return exit_code(service_run(ctx));
}

static int build(Context *ctx, char **arguments) {
    LocalImage image = {arguments[0], arguments[1], text_words(ctx->arena, arguments[2])};
    return exit_code(local_build_image(ctx, &image));
}

static const struct {
    const char *name;
    Command *run;
    int arguments;
    bool takes_more;
    bool joins_keeper;
    bool for_runner; // only Drover runs it, and where there is a service, that does the work
} COMMANDS[] = {
    {"check", check, .arguments = 0},
    {"list", list, .joins_keeper = true},
    {"enter", enter, 3, .takes_more = true, .joins_keeper = true},
    {"fail", fail_node, .arguments = 3},
    {"boot", boot, .arguments = 2},
    {"stop", stop, .arguments = 0},
    {"wipe", wipe, .arguments = 0},
    {"serve", serve, .arguments = 0},
    {"keeper", keeper, .for_runner = true},
    {"build", build, 3, .for_runner = true},
    {"work", work, 1, .joins_keeper = true, .for_runner = true},
    {"connect", connect_to_node, 2, .joins_keeper = true, .for_runner = true},
};

int local_command(Context *ctx, int argc, char **argv) {
    setenv("PATH", SYSTEM_PATH, true);
    umask(022);
    int given = argc - 2;
    for (size_t i = 0; given >= 0 && i < COUNT_OF(COMMANDS); i++) {
        if (!text_equal(argv[1], COMMANDS[i].name) || given < COMMANDS[i].arguments ||
            (given > COMMANDS[i].arguments && !COMMANDS[i].takes_more))
            continue;
        if (COMMANDS[i].for_runner && local_nodes_run_by_service(ctx->settings))
            return service_call(ctx, argv + 1);
        int code = COMMANDS[i].run(ctx, argv + 2);
        if (COMMANDS[i].joins_keeper)
            leave(ctx, code);
        return code;
    }
    return exit_code(fail(ctx, ERROR_MALFORMED, "Say what to do with the local nodes"));
}
