#include "providers/local/outbound.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/settings.h"
#include "providers/local/check.h"
#include "providers/local/child.h"
#include "providers/local/keeper.h"
#include "providers/local/network.h"
#include "providers/local/node.h"
#include "providers/local/presence.h"
#include "providers/local/uplink.h"

enum {
    CLOSE_MS = 10 * SECOND_MS
};

// The file is there while the cluster should have an uplink, and is locked while it has. It is not in the keeper's
// `run/`, which the runner cannot see.
static const char *presence_of(Arena *arena, Id cluster_id) {
    return record_path(arena, cluster_id, "uplink");
}

bool outbound_is_wanted(Context *ctx) {
    return text_equal(ctx->settings->local_outbound, "on");
}

bool outbound_check(Context *ctx) {
    Process help = {.arguments = ARGUMENTS("env", "PATH=" SYSTEM_PATH, UPLINK_PROGRAM, "--help")};
    process_run_all(ctx, &help, 1, 1, NULL);
    return (help.exit_code == 0 && strstr(text_or(help.output.data, ""), "--target-type")) ||
           fail(ctx, ERROR_EXTERNAL,
                "Local nodes need %s 1.2 or later to reach beyond their cluster. Run: sudo apt-get install %s, and "
                "start Drover again",
                UPLINK_PROGRAM, UPLINK_PROGRAM);
}

ClusterIds outbound_find_dead(Context *ctx) {
    ClusterIds dead = {0};
    TextList names = {0};
    const char *folder = home_path(ctx, "local/clusters");
    if (!file_exists(folder) || !folder_list(ctx, folder, &names))
        return dead;
    FOR_EACH_TEXT (name, names) {
        Id id;
        if (!text_to_int(name, 1, INT64_MAX, &id))
            continue;
        const char *path = home_path(ctx, text_format(ctx->arena, "local/%s", presence_of(ctx->arena, id)));
        if (file_exists(path) && !presence_find(path).holder)
            *LIST_PUSH(ctx->arena, &dead) = id;
    }
    return dead;
}

bool outbound_is_open(Context *ctx, Id cluster_id) {
    return file_exists(presence_of(ctx->arena, cluster_id));
}

void outbound_close(Context *ctx, Id cluster_id) {
    const char *path = presence_of(ctx->arena, cluster_id);
    pid_t uplink = presence_find(path).holder;
    int watch = child_watch(uplink);
    unlink(path);
    if (watch < 0)
        return;
    kill(-uplink, SIGKILL);
    child_ends_by(watch, clock_ticks_ms() + CLOSE_MS);
    close(watch);
}

static bool open_uplink(Context *ctx, Id cluster_id) {
    const char *path = presence_of(ctx->arena, cluster_id);
    return presence_find(path).holder ||
           (outbound_check(ctx) && network_make(ctx, cluster_id) && uplink_start(ctx, cluster_id, path));
}

// The work goes on, and nobody reads what work that succeeds has printed.
static void log_failure(Context *ctx, Id cluster_id, const char *outcome) {
    const char *cause = error_take(ctx).message;
    int log = open(home_path(ctx, KEEPER_LOG), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0)
        return;
    dprintf(log, "Cluster %" PRId64 " %s: %s\n", cluster_id, outcome, cause);
    close(log);
}

void outbound_settle(Context *ctx, const LocalCluster *cluster, bool tells_in_any_case) {
    bool was_open = outbound_is_open(ctx, cluster->id);
    bool is_open = cluster->nodes.count && outbound_is_wanted(ctx) && open_uplink(ctx, cluster->id);
    if (failed(ctx))
        log_failure(ctx, cluster->id, "has no way out");
    if (!is_open)
        outbound_close(ctx, cluster->id);
    if (is_open != was_open || tells_in_any_case) {
        NodeOutbound outbound = outbound_node_describe(ctx, is_open);
        if (!node_set_outbound_all(ctx, cluster, &outbound))
            log_failure(ctx, cluster->id, "has a node whose network changes only at its next boot");
    }
}
