#include "providers/local/work.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "providers/local/child.h"
#include "providers/local/disk.h"
#include "providers/local/gateway.h"
#include "providers/local/ids.h"
#include "providers/local/keeper.h"
#include "providers/local/network.h"
#include "providers/local/node.h"
#include "providers/local/outbound.h"

enum {
    LONGEST_NAME = 63
};

typedef bool LocalWork(Context *ctx, LocalCluster *cluster, LocalCluster *request);

// A name becomes a host name and a folder.
static bool check_name(Context *ctx, const char *name) {
    size_t length = name ? strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-") : 0;
    return (length && length <= LONGEST_NAME && !name[length]) ||
           fail(ctx, ERROR_INVALID, "\"%s\" cannot name a node: use up to %d lower-case letters, digits and hyphens",
                text_or(name, ""), LONGEST_NAME);
}

static bool add_node(Context *ctx, LocalCluster *cluster, const LocalNode *wanted) {
    bool taken[NETWORK_LAST_NODE + 1] = {false};
    for (size_t i = 0; i < cluster->nodes.count; i++)
        taken[(size_t)cluster->nodes.items[i].number % COUNT_OF(taken)] = true;
    for (int number = NETWORK_FIRST_NODE; number <= NETWORK_LAST_NODE; number++)
        if (!taken[number]) {
            *LIST_PUSH(ctx->arena, &cluster->nodes) = (LocalNode){.name = wanted->name,
                                                                  .number = number,
                                                                  .gpus = wanted->gpus,
                                                                  .gpu_model = wanted->gpu_model,
                                                                  .gpu_memory_mib = wanted->gpu_memory_mib,
                                                                  .image = wanted->image};
            return true;
        }
    return fail(ctx, ERROR_CONFLICT, "A local cluster has room for %d nodes",
                NETWORK_LAST_NODE - NETWORK_FIRST_NODE + 1);
}

// Replaces the request's nodes with the cluster's own of those names.
static bool look_up(Context *ctx, const LocalCluster *cluster, LocalCluster *request) {
    for (size_t i = 0; i < request->nodes.count; i++) {
        const LocalNode *node = record_node(cluster, request->nodes.items[i].name);
        if (!node)
            return fail(ctx, ERROR_NOT_FOUND, "The cluster has no machine for %s", request->nodes.items[i].name);
        request->nodes.items[i] = *node;
    }
    return true;
}

// Ends the nodes that have a folder and no record, and deletes their disks. So a release that was cut short is
// finished by the next change, and a new node never boots from what is left of an old one.
static bool sweep(Context *ctx, const LocalCluster *cluster) {
    const char *folder = record_path(ctx->arena, cluster->id, "nodes");
    TextList names = {0};
    if (file_exists(folder) && !folder_list(ctx, folder, &names))
        return false;
    LocalNodeList strays = {0};
    TextList disks = {0};
    for (size_t i = 0; i < names.count; i++)
        if (!record_node(cluster, names.items[i])) {
            gateway_close(ctx, cluster->id, names.items[i]);
            LIST_PUSH(ctx->arena, &strays)->name = names.items[i];
            text_list_add(ctx->arena, &disks, record_node_path(ctx->arena, cluster->id, names.items[i]));
        }
    // Volumes are mounted only in a node's own namespaces, so no path from here leads into one.
    return node_halt_all(ctx, cluster->id, strays, 0) && ids_remove(ctx, disks);
}

static bool bring_up(Context *ctx, const LocalCluster *cluster, LocalNodeList nodes) {
    NodeOutbound outbound = outbound_node_describe(ctx, outbound_is_open(ctx, cluster->id));
    node_boot_all(ctx, cluster, nodes, &outbound);
    for (size_t i = 0; i < nodes.count && !failed(ctx); i++)
        if (!nodes.items[i].fault && !gateway_open(ctx, cluster->id, &nodes.items[i]))
            nodes.items[i].fault = error_take(ctx).message;
    FOR_EACH (node, nodes)
        if (node->fault)
            return fail(ctx, ERROR_EXTERNAL, "%s: %s", node->name, node->fault);
    return !failed(ctx);
}

static bool acquire(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    if (!sweep(ctx, cluster))
        return false;
    cluster->console_key = request->console_key;
    cluster->volumes = request->volumes;
    FOR_EACH (wanted, request->nodes) {
        if (!check_name(ctx, wanted->name) || (!record_node(cluster, wanted->name) && !add_node(ctx, cluster, wanted)))
            return false;
        // The same image may have been built again under another name, after the cache was emptied.
        if (!file_exists(record_node(cluster, wanted->name)->image))
            record_node(cluster, wanted->name)->image = wanted->image;
    }
    if (!record_save(ctx, cluster) || !look_up(ctx, cluster, request))
        return false;
    outbound_settle(ctx, cluster, false);
    return bring_up(ctx, cluster, request->nodes);
}

static bool publish(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    LocalNode wanted = request->nodes.items[0];
    if (!look_up(ctx, cluster, request))
        return false;
    LocalNode *node = record_node(cluster, wanted.name);
    TextList hosts = wanted.endpoint.hosts;
    if (hosts.count && !node->endpoint.port && !gateway_choose_port(ctx, hosts.items[0], &node->endpoint.port))
        return false;
    node->endpoint.hosts = hosts;
    node->rules = wanted.rules;
    if (!record_same_nodes(ctx->arena, node, &request->nodes.items[0]))
        gateway_close(ctx, cluster->id, node->name);
    request->nodes.items[0] = *node;
    return record_save(ctx, cluster) && gateway_open(ctx, cluster->id, node);
}

static bool set_volume(Context *ctx, LocalCluster *cluster, const LocalCluster *request, bool attached) {
    if (request->volumes.count != 1)
        return fail(ctx, ERROR_MALFORMED, "The request must name one volume");
    const LocalVolume *volume = request->volumes.items;
    size_t kept = 0;
    for (size_t i = 0; i < cluster->volumes.count; i++)
        if (!text_equal(cluster->volumes.items[i].mount_path, volume->mount_path))
            cluster->volumes.items[kept++] = cluster->volumes.items[i];
    cluster->volumes.count = kept;
    if (attached)
        *LIST_PUSH(ctx->arena, &cluster->volumes) = *volume;
    return record_save(ctx, cluster) && node_set_volume_all(ctx, cluster, volume, attached);
}

static bool attach_volume(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    return set_volume(ctx, cluster, request, true);
}

static bool detach_volume(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    return set_volume(ctx, cluster, request, false);
}

static bool set_key(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    cluster->console_key = request->console_key;
    return record_save(ctx, cluster);
}

static bool reboot(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    return look_up(ctx, cluster, request) && record_save(ctx, cluster) &&
           node_halt_all(ctx, cluster->id, request->nodes, SHUTDOWN_MS) && bring_up(ctx, cluster, request->nodes);
}

static bool power_off(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    return look_up(ctx, cluster, request) && node_halt_all(ctx, cluster->id, request->nodes, 0);
}

// The record changes first, so that nothing boots from a disk that is half deleted.
static bool destroy(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    if (!look_up(ctx, cluster, request))
        return false;
    record_node(cluster, request->nodes.items->name)->is_lost = true;
    return record_save(ctx, cluster) && node_halt_all(ctx, cluster->id, request->nodes, 0) &&
           disk_destroy(ctx, cluster->id, request->nodes.items->name);
}

static bool power_on(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    return look_up(ctx, cluster, request) && bring_up(ctx, cluster, request->nodes);
}

// The record changes only once the disks are clear, so a repeat finishes what was cut short.
static bool set_image(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    const char *image = request->nodes.items[0].image;
    if (!look_up(ctx, cluster, request))
        return false;
    LocalNodeList outdated = {0};
    for (size_t i = 0; i < request->nodes.count; i++)
        if (!text_equal(request->nodes.items[i].image, image))
            *LIST_PUSH(ctx->arena, &outdated) = request->nodes.items[i];
    if (!node_halt_all(ctx, cluster->id, outdated, SHUTDOWN_MS))
        return false;
    for (size_t i = 0; i < outdated.count; i++) {
        if (!disk_clear(ctx, cluster->id, outdated.items[i].name))
            return false;
        record_node(cluster, outdated.items[i].name)->image = image;
    }
    return record_save(ctx, cluster) && look_up(ctx, cluster, request) && bring_up(ctx, cluster, request->nodes);
}

// The node keeps its address and its endpoint, and boots from an empty disk when it is next acquired. The record
// changes last, so a repeat finishes what was cut short, and after that does nothing.
static bool renew(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    LocalNode wanted = request->nodes.items[0];
    if (!look_up(ctx, cluster, request))
        return false;
    LocalNode *node = record_node(cluster, wanted.name);
    if (node->renewed_at == wanted.renewed_at)
        return true;
    if (!node_halt_all(ctx, cluster->id, request->nodes, SHUTDOWN_MS) || !disk_renew(ctx, cluster->id, &wanted))
        return false;
    node->image = wanted.image;
    node->is_lost = false;
    node->renewed_at = wanted.renewed_at;
    return record_save(ctx, cluster);
}

static bool release(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    LocalNodeList kept = {0};
    for (size_t i = 0; i < cluster->nodes.count; i++)
        if (!record_node(request, cluster->nodes.items[i].name))
            *LIST_PUSH(ctx->arena, &kept) = cluster->nodes.items[i];
    cluster->nodes = kept;
    if (!record_save(ctx, cluster) || !sweep(ctx, cluster))
        return false;
    if (!kept.count) {
        outbound_close(ctx, cluster->id);
        network_remove(ctx, cluster->id);
    }
    return true;
}

// The cluster's record stays, without nodes, so that its fence still refuses a late request from a stale runner.
static bool release_all(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    request->nodes = cluster->nodes;
    return release(ctx, cluster, request) &&
           ids_remove(ctx, text_words(ctx->arena, record_path(ctx->arena, cluster->id, "held")));
}

static bool restore(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    (void)request;
    LocalNodeList whole = {0};
    FOR_EACH (node, cluster->nodes)
        if (!node->is_lost)
            *LIST_PUSH(ctx->arena, &whole) = *node;
    if (!sweep(ctx, cluster))
        return false;
    outbound_settle(ctx, cluster, true);
    return bring_up(ctx, cluster, whole);
}

static bool mend_outbound(Context *ctx, LocalCluster *cluster, LocalCluster *request) {
    (void)request;
    outbound_settle(ctx, cluster, false);
    return true;
}

static bool pass_fence(Context *ctx, LocalCluster *cluster, int64_t fence) {
    if (fence < cluster->fence)
        return fail(ctx, ERROR_UNAVAILABLE, "A newer operation has taken over this cluster's machines");
    cluster->fence = fence;
    return true;
}

// These actions neither add nor remove nodes or volumes, and belong to no operation that could give them a
// fence.
static bool needs_no_fence(LocalWork *action) {
    return action == restore || action == power_off || action == power_on || action == destroy || action == set_key ||
           action == mend_outbound;
}

// Checks the fence and acts under one lock, so that a stale runner's request cannot pass the check and then act after a
// newer one.
static bool perform_locked(Context *ctx, LocalWork *action, LocalCluster *request) {
    const char *path = record_path(ctx->arena, request->id, "lock");
    if (!folder_make(ctx, record_path(ctx->arena, request->id, "nodes"), 0700))
        return false;
    // Unlike flock, a lock from fcntl is not inherited by the supervisors and gateways that the action leaves running.
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0)
        return fail_errno(ctx, "Cannot open %s", path);
    LocalCluster cluster;
    bool done =
        (fcntl(lock, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) == 0 || fail_errno(ctx, "Cannot lock %s", path)) &&
        record_load(ctx, request->id, &cluster) &&
        (needs_no_fence(action) || pass_fence(ctx, &cluster, request->fence)) && action(ctx, &cluster, request);
    close(lock);
    return done;
}

static bool restore_one(Context *ctx, const void *id) {
    return perform_locked(ctx, restore, &(LocalCluster){.id = *(const Id *)id});
}

// Side by side, so that a cluster that does not boot keeps no other waiting.
static bool restore_all(Context *ctx) {
    ClusterIds ids = {0};
    if (!record_list(ctx, &ids))
        return false;
    Child *children = ARENA_ARRAY(ctx->arena, Child, ids.count);
    for (size_t i = 0; i < ids.count; i++) {
        LocalCluster cluster;
        TextList disks = {0};
        if (record_load(ctx, ids.items[i], &cluster) &&
            (cluster.nodes.count ||
             (folder_list(ctx, record_path(ctx->arena, cluster.id, "nodes"), &disks) && disks.count)))
            children[i] = child_start(ctx, restore_one, &ids.items[i]);
    }
    for (size_t i = 0; i < ids.count; i++)
        if (children[i].pid)
            child_await(ctx, children[i]);
    return !failed(ctx);
}

static const struct {
    const char *name;
    LocalWork *perform;
    size_t least_nodes;
} KINDS_OF_WORK[] = {
    {"acquire", acquire, 0},
    {"publish", publish, 1},
    {"reboot", reboot, 1},
    {"power_off", power_off, 1},
    {"power_on", power_on, 1},
    {"destroy", destroy, 1},
    {"set_image", set_image, 1},
    {"renew", renew, 1},
    {"set_key", set_key, 0},
    {"mend_outbound", mend_outbound, 0},
    {"attach_volume", attach_volume, 0},
    {"detach_volume", detach_volume, 0},
    {"release", release, 0},
    {"release_all", release_all, 0},
};

bool work_perform(Context *ctx, const char *action, LocalCluster *request) {
    if (text_equal(action, "start"))
        return restore_all(ctx);
    for (size_t i = 0; i < COUNT_OF(KINDS_OF_WORK); i++)
        if (text_equal(action, KINDS_OF_WORK[i].name) && request->id > 0 &&
            request->nodes.count >= KINDS_OF_WORK[i].least_nodes)
            return perform_locked(ctx, KINDS_OF_WORK[i].perform, request);
    return fail(ctx, ERROR_MALFORMED, "The local provider cannot \"%s\" that", action);
}
