#include "runner/collector/collector.h"

#include <poll.h>
#include <sys/resource.h>

#include "base/log.h"
#include "db/db.h"
#include "model/operations/operation.h"

enum {
    TURN_MS = 250,
    ROSTER_MS = 3 * SECOND_MS,
    REFRESH_GAP_MS = 500,    // between two rounds of answering Refresh, however many people press it
    REST_MS = 3 * SECOND_MS, // after a fault
    OPENINGS_A_TURN = 16,
};

// A node's watch, which outlives the rosters that name it.
typedef struct {
    Arena *arena;
    Watch watch;
    Probe *probe;
    bool asked;
    int64_t asked_at;
    int64_t waited_seconds; // as the watcher was last told
    int64_t rest_until;
    Time refresh_seen;
} Post;

typedef LIST_OF(Post *) PostList;

// A cluster with its nodes as they were last read.
typedef struct {
    Context *owner;
    WatchedCluster cluster;
    PostList posts;
    bool listed;
} Group;

typedef struct {
    const Watcher *watcher;
    Arena *arena;
    LIST_OF(Group *) groups;
    int64_t roster_due;
    int64_t roster_read_at;
} Collector;

static void hang_up(Post *post) {
    if (post->probe)
        probe_close(post->probe);
    post->probe = NULL;
    post->asked = false;
}

static void free_group(const Watcher *watcher, Group *group) {
    for (size_t i = 0; i < group->posts.count; i++) {
        Post *post = group->posts.items[i];
        if (!post)
            continue;
        hang_up(post);
        if (watcher->forget)
            watcher->forget(post->watch.memory);
        arena_free(post->arena);
    }
    context_free(group->owner);
}

// Takes the node's post out of the old group, unless the way to the node has changed.
static Post *post_for(const Watcher *watcher, Group *old, const Node *node) {
    for (size_t i = 0; old && i < old->posts.count; i++) {
        Post *post = old->posts.items[i];
        if (post && post->watch.node->id == node->id && text_equal(post->watch.node->ssh_route, node->ssh_route)) {
            old->posts.items[i] = NULL;
            return post;
        }
    }
    Arena *arena = arena_new();
    Post *post = ARENA_NEW(arena, Post);
    *post = (Post){.arena = arena, .watch.memory = arena_alloc(arena, 1, watcher->memory_size)};
    return post;
}

// Reads the nodes of a cluster that has changed, and keeps the open probes of those that stay. Where the nodes cannot
// be read it gives the old group back, and the next roster tries again.
static Group *renew_group(Context *ctx, const Watcher *watcher, Group *old, const WatchedCluster *cluster) {
    Context *owner = context_new(ctx->settings, ctx->db);
    NodeList nodes = nodes_of_cluster(owner, cluster->id);
    if (failed(owner)) {
        fail(ctx, owner->error.kind, "%s", owner->error.message);
        context_free(owner);
        return old;
    }
    Group *group = ARENA_NEW(owner->arena, Group);
    *group =
        (Group){.owner = owner, .cluster = {.id = cluster->id, .version = text_copy(owner->arena, cluster->version)}};
    FOR_EACH (node, nodes) {
        if (!node->ssh_route || !(node->roles & watcher->roles))
            continue;
        Post *post = post_for(watcher, old, node);
        post->watch.cluster = &group->cluster;
        post->watch.node = node;
        *LIST_PUSH(owner->arena, &group->posts) = post;
    }
    if (old)
        free_group(watcher, old);
    return group;
}

static void list_cluster(Context *ctx, Collector *collector, const WatchedCluster *cluster) {
    size_t place = 0;
    while (place < collector->groups.count && collector->groups.items[place]->cluster.id != cluster->id)
        place++;
    Group *group = place < collector->groups.count ? collector->groups.items[place] : NULL;
    if (!group || !text_equal(group->cluster.version, cluster->version))
        group = renew_group(ctx, collector->watcher, group, cluster);
    if (!group)
        return;
    if (place == collector->groups.count)
        *LIST_PUSH(collector->arena, &collector->groups) = group;
    collector->groups.items[place] = group;
    const char *version = group->cluster.version;
    group->cluster = *cluster;
    group->cluster.version = version;
    group->listed = true;
}

static void drop_unlisted(Collector *collector) {
    for (size_t i = collector->groups.count; i-- > 0;) {
        Group *group = collector->groups.items[i];
        if (group->listed) {
            group->listed = false;
            continue;
        }
        free_group(collector->watcher, group);
        collector->groups.items[i] = collector->groups.items[--collector->groups.count];
    }
}

static void read_roster(Context *ctx, Collector *collector) {
    WatchedClusterList clusters = watch_list_clusters(ctx, collector->watcher->name);
    FOR_EACH (cluster, clusters)
        list_cluster(ctx, collector, cluster);
    drop_unlisted(collector);
    collector->roster_read_at = clock_ticks_ms();
    collector->roster_due = collector->roster_read_at + ROSTER_MS;
}

static void log_lesser_failure(Context *ctx, const Post *post) {
    if (failed(ctx) && !failed_fatally(ctx))
        log_error("watching %s of cluster %s: %s", post->watch.node->name, DB_INT(post->watch.cluster->id),
                  error_take(ctx).message);
}

// Hands a node's answer to the watcher in a context of its own, so that the memory for a large answer is freed at once.
// Only a lost database passes as fatal: anything else that one node causes must not restart the collector for all.
static void pass_on(Context *ctx, const Watcher *watcher, Post *post, const ProbeAnswer *answer) {
    Context *own = context_new(ctx->settings, ctx->db);
    watcher->hear(own, &post->watch, answer);
    if (failed(own))
        fail(ctx, own->error.kind == ERROR_UNAVAILABLE ? ERROR_UNAVAILABLE : ERROR_EXTERNAL, "%s", own->error.message);
    context_free(own);
    log_lesser_failure(ctx, post);
    post->asked = false;
    if (answer->fault) {
        hang_up(post);
        post->rest_until = clock_ticks_ms() + REST_MS;
    } else {
        probe_forget(post->probe);
    }
}

static void ask_if_due(Context *ctx, const Watcher *watcher, Post *post, int *openings) {
    if (clock_ticks_ms() < post->rest_until || (!post->probe && *openings >= OPENINGS_A_TURN))
        return;
    Watch *watch = &post->watch;
    watch->refresh = watch->cluster->refresh_asked_at != post->refresh_seen;
    const char *words = watcher->ask(ctx, watch);
    log_lesser_failure(ctx, post);
    if (!words)
        return;
    post->refresh_seen = watch->cluster->refresh_asked_at;
    if (!post->probe) {
        ++*openings;
        post->probe = probe_open(ctx, watch->node, watcher->script);
    }
    post->asked = post->probe != NULL;
    post->asked_at = clock_ticks_ms();
    post->waited_seconds = 0;
    if (post->probe)
        probe_ask(post->probe, words, watcher->seconds, watcher->answer_limit);
    else if (!failed_fatally(ctx))
        pass_on(ctx, watcher, post, &(ProbeAnswer){.output = bytes_of(""), .fault = error_take(ctx).message});
}

static void listen_to(Context *ctx, const Watcher *watcher, Post *post) {
    ProbeAnswer answer;
    int64_t waited_ms = clock_ticks_ms() - post->asked_at;
    if (probe_read(post->probe, ctx->arena, &answer) != PROBE_WAITING) {
        pass_on(ctx, watcher, post, &answer);
    } else if (watcher->wait && waited_ms / SECOND_MS > post->waited_seconds) {
        post->waited_seconds = waited_ms / SECOND_MS;
        watcher->wait(ctx, &post->watch, waited_ms);
        log_lesser_failure(ctx, post);
    }
}

static void take_turn(Context *ctx, Collector *collector) {
    const Watcher *watcher = collector->watcher;
    if (db_notifications(ctx).count)
        collector->roster_due = collector->roster_read_at + REFRESH_GAP_MS;
    if (clock_ticks_ms() >= collector->roster_due)
        read_roster(ctx, collector);

    LIST_OF(struct pollfd) awaited = {0};
    *LIST_PUSH(ctx->arena, &awaited) = (struct pollfd){.fd = db_socket(ctx->db), .events = POLLIN};
    int openings = 0;
    for (size_t g = 0; g < collector->groups.count; g++) {
        const Group *group = collector->groups.items[g];
        for (size_t p = 0; p < group->posts.count && !failed(ctx); p++) {
            Post *post = group->posts.items[p];
            if (post->asked)
                listen_to(ctx, watcher, post);
            if (!post->asked && !failed(ctx))
                ask_if_due(ctx, watcher, post, &openings);
            if (post->asked)
                *LIST_PUSH(ctx->arena, &awaited) =
                    (struct pollfd){.fd = probe_descriptor(post->probe), .events = POLLIN};
        }
    }
    poll(awaited.items, awaited.count, TURN_MS);
}

bool collector_run(Context *ctx, const Watcher *watcher) {
    // Each watched node needs a descriptor, and the usual soft limit is too low for a large installation.
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){descriptors.rlim_max, descriptors.rlim_max});

    Collector collector = {.watcher = watcher, .arena = ctx->arena};
    db_listen(ctx, WATCH_CHANNEL);
    db_listen(ctx, OPERATION_CHANNEL);
    while (!failed(ctx)) {
        Context *turn = context_new(ctx->settings, ctx->db);
        take_turn(turn, &collector);
        if (failed(turn))
            fail(ctx, turn->error.kind, "%s", turn->error.message);
        context_free(turn);
    }
    drop_unlisted(&collector);
    return false;
}
