#include "runner/collector/feed.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/log.h"
#include "base/unicode.h"
#include "model/monitoring/slurm_store.h"
#include "runner/collector/collector.h"
#include "runner/engine/chores.h"

#define SCRIPT "probes/slurm.sh"

enum {
    ANSWER_SECONDS = 45, // above the script's own limits
    ANSWER_LIMIT = 2 * 1024 * 1024,
    FAULT_LIMIT = 300,
    LAST_ANSWER_SECONDS = 10,
    LAST_READ_MS = 60 * SECOND_MS,
    BURST_BYTES = 128 * 1024 * 1024, // several times the longest queue
    PIECE_BYTES = 256 * 1024,        // what an answer counts for at least, if it asks for another
};

// From one question to the next, while somebody looks and otherwise. Past a first burst, a cluster is read no faster
// than `bytes_a_second`, so that one cannot take the collector's time or the database's disk from the others.
static const struct {
    const char *name;
    int viewed_ms;
    int unseen_ms;
    int bytes_a_second;
    int patience_ms; // an answer that takes longer shows as a fault until it comes
} PACES[] = {
    [SOURCE_CONTROLLER] = {"controller", 2500, 15 * SECOND_MS, 128 * 1024, SNAPSHOT_FRESH_MS},
    [SOURCE_ACCOUNTING] = {"accounting", 3000, MINUTE_MS, 16 * 1024, 15 * SECOND_MS},
};

// A round is a question and all the pieces of its answer.
typedef struct {
    bool in_step; // Postgres holds all that the node has sent
    bool more;
    bool wanted; // another round, at once
    bool whole;  // this round brings everything, and not only changes
    char after[JOB_ID_LIMIT + 1];
    Time asked_at;
    int64_t asked_ticks;
    int64_t rest_until; // a slow controller gets as much rest as work
    int64_t paid_at;    // when all that was read would have come, at the pace's rate
    int64_t usual_ms;   // what the last good round took
} Feed;

static int64_t time_for(SnapshotSource source, size_t bytes) {
    return (int64_t)bytes * SECOND_MS / PACES[source].bytes_a_second;
}

// Moves `paid_at` on by the time that these bytes take at the allowed rate. Once it lies more than a burst ahead of the
// clock, `is_overdrawn` stops the questions until the clock has caught up.
static void charge(Feed *feed, SnapshotSource source, size_t bytes) {
    int64_t now = clock_ticks_ms();
    feed->paid_at = (feed->paid_at > now ? feed->paid_at : now) + time_for(source, bytes);
}

static bool is_overdrawn(const Feed *feed, SnapshotSource source) {
    return feed->paid_at - clock_ticks_ms() > time_for(source, BURST_BYTES);
}

// The node sends only what has changed since its last answer. That is safe only if Postgres has all of that answer, so
// after a round that did not finish, the question asks for everything.
static const char *next_question(Context *ctx, Feed *feed, const StorePlace *place) {
    if (feed->more)
        return "more";
    *feed = (Feed){.whole = !feed->in_step,
                   .asked_at = clock_now(),
                   .asked_ticks = clock_ticks_ms(),
                   .paid_at = feed->paid_at,
                   .usual_ms = feed->usual_ms};
    const char *question = text_format(ctx->arena, "%s %s", PACES[place->source].name, feed->whole ? "all" : "changes");
    if (place->source != SOURCE_ACCOUNTING)
        return question;
    Time since = slurm_store_unread_since(ctx, place->cluster_id);
    return text_format(ctx->arena, "%s %" PRId64 " %s", question, since / SECOND_MS,
                       text_join(ctx->arena, slurm_store_lately_suspended(ctx, place->cluster_id), ","));
}

static const char *fault_in(Arena *arena, const ProbeAnswer *answer) {
    if (answer->fault || answer->exit_code == 0)
        return answer->fault;
    Bytes start = {answer->output.data, answer->output.size < FAULT_LIMIT ? answer->output.size : FAULT_LIMIT};
    return text_or(text_trim(arena, unicode_scrub(arena, start)), "The query failed");
}

static const char *store(Context *ctx, Feed *feed, StorePlace place, Bytes output) {
    SlurmReport report = slurm_report_parse(ctx, output);
    charge(feed, place.source,
           (report.more || report.behind) && report.weight < PIECE_BYTES ? PIECE_BYTES : report.weight);
    place.after = feed->whole && place.source == SOURCE_CONTROLLER ? feed->after : NULL;
    if (failed(ctx) || !slurm_store_report(ctx, &place, &report))
        return error_take(ctx).message;
    if (report.jobs.count)
        snprintf(feed->after, sizeof feed->after, "%s", report.jobs.items[report.jobs.count - 1].id);
    feed->more = report.more;
    feed->in_step = !report.more;
    feed->wanted = feed->wanted || report.behind;
    return NULL;
}

// Gives the fault, if any. After one the next round starts from nothing.
static const char *take_answer(Context *ctx, Feed *feed, const StorePlace *place, const ProbeAnswer *answer) {
    feed->more = false;
    const char *fault = fault_in(ctx->arena, answer);
    return fault ? fault : store(ctx, feed, *place, answer->output);
}

static const char *ask(Context *ctx, Watch *watch, SnapshotSource source) {
    Feed *feed = watch->memory;
    if (watch->cluster->status != STATUS_RUNNING && watch->cluster->status != STATUS_INITIALIZING)
        return NULL;
    if (is_overdrawn(feed, source))
        return NULL;
    feed->wanted = feed->wanted || watch->refresh;
    int64_t due = feed->asked_ticks + (watch->cluster->viewed ? PACES[source].viewed_ms : PACES[source].unseen_ms);
    if (feed->asked_at && !feed->more && !feed->wanted &&
        (clock_ticks_ms() < due || clock_ticks_ms() < feed->rest_until))
        return NULL;
    return next_question(ctx, feed, &(StorePlace){.cluster_id = watch->cluster->id, .source = source});
}

static void hear(Context *ctx, Watch *watch, const ProbeAnswer *answer, SnapshotSource source) {
    Feed *feed = watch->memory;
    const char *fault =
        take_answer(ctx, feed, &(StorePlace){.cluster_id = watch->cluster->id, .source = source}, answer);
    if (feed->more && is_overdrawn(feed, source))
        snapshot_record(ctx, watch->cluster->id, source, feed->asked_at,
                        "It sends so much that Drover reads it slowly");
    if (feed->more)
        return;
    int64_t took = clock_ticks_ms() - feed->asked_ticks;
    feed->rest_until = clock_ticks_ms() + (fault || feed->whole ? 0 : took);
    feed->usual_ms = fault ? 0 : took;
    snapshot_record(ctx, watch->cluster->id, source, feed->asked_at, fault);
}

// Shows an answer as late only once it has also taken twice the usual time: a long queue makes every round slow.
static void note_delay(Context *ctx, const Watch *watch, int64_t waited_ms, SnapshotSource source) {
    const Feed *feed = watch->memory;
    if (waited_ms >= PACES[source].patience_ms && waited_ms >= 2 * feed->usual_ms)
        snapshot_record(ctx, watch->cluster->id, source, clock_now(),
                        text_format(ctx->arena, "No answer in %" PRId64 " s so far", waited_ms / SECOND_MS));
}

static const char *ask_controller(Context *ctx, Watch *watch) {
    return ask(ctx, watch, SOURCE_CONTROLLER);
}

static void hear_controller(Context *ctx, Watch *watch, const ProbeAnswer *answer) {
    hear(ctx, watch, answer, SOURCE_CONTROLLER);
}

static void await_controller(Context *ctx, Watch *watch, int64_t waited_ms) {
    note_delay(ctx, watch, waited_ms, SOURCE_CONTROLLER);
}

static const char *ask_accounting(Context *ctx, Watch *watch) {
    return ask(ctx, watch, SOURCE_ACCOUNTING);
}

static void hear_accounting(Context *ctx, Watch *watch, const ProbeAnswer *answer) {
    hear(ctx, watch, answer, SOURCE_ACCOUNTING);
}

static void await_accounting(Context *ctx, Watch *watch, int64_t waited_ms) {
    note_delay(ctx, watch, waited_ms, SOURCE_ACCOUNTING);
}

#define WATCHER(source, asking, hearing, waiting)                                                                      \
    {                                                                                                                  \
        .name = PACES[source].name, .script = SCRIPT, .roles = NODE_CONTROLLER, .seconds = ANSWER_SECONDS,             \
        .answer_limit = ANSWER_LIMIT, .memory_size = sizeof(Feed), .ask = (asking), .hear = (hearing),                 \
        .wait = (waiting)                                                                                              \
    }

static bool watch_controllers(Context *ctx) {
    return collector_run(ctx, &(Watcher)WATCHER(SOURCE_CONTROLLER, ask_controller, hear_controller, await_controller));
}

static bool watch_accounting(Context *ctx) {
    return collector_run(ctx, &(Watcher)WATCHER(SOURCE_ACCOUNTING, ask_accounting, hear_accounting, await_accounting));
}

const Chore CHORE_WATCH_CONTROLLERS = {"drover-queue", watch_controllers, SECOND_MS};
const Chore CHORE_WATCH_ACCOUNTING = {"drover-history", watch_accounting, SECOND_MS};

// Asks and waits until the source has nothing more to send, on a probe of its own, since the collector does not watch a
// cluster that is shutting down. Gives the fault, or NULL.
static const char *read_to_end(Context *ctx, const Node *controller, const StorePlace *place) {
    Probe *probe = probe_open(ctx, controller, SCRIPT);
    const char *fault = probe ? NULL : error_take(ctx).message;
    Feed feed = {.wanted = true};
    for (int64_t deadline = clock_ticks_ms() + LAST_READ_MS; !fault && (feed.more || feed.wanted);) {
        Context *piece = context_new(ctx->settings, ctx->db);
        ProbeAnswer answer;
        probe_ask(probe, next_question(piece, &feed, place), LAST_ANSWER_SECONDS, ANSWER_LIMIT);
        probe_await(probe, piece->arena, &answer);
        fault = text_copy(ctx->arena, take_answer(piece, &feed, place, &answer));
        context_free(piece);
        if (!fault && clock_ticks_ms() > deadline)
            fault = "There was too much to read";
    }
    if (probe)
        probe_close(probe);
    return fault;
}

bool feed_read_last(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    NodeList controller = run->blueprint->controller;
    // slurmdbd may answer while slurmctld is down, or the reverse, so a fault in one read does not skip the other.
    static const SnapshotSource ORDER[] = {SOURCE_ACCOUNTING, SOURCE_CONTROLLER};
    bool was_open = controller.count && controller.items->ssh_route &&
                    run->blueprint->workers.count > run->blueprint->new_workers.count;
    for (size_t i = 0; was_open && i < COUNT_OF(ORDER); i++) {
        const char *fault = read_to_end(ctx, controller.items,
                                        &(StorePlace){.cluster_id = cluster_id, .source = ORDER[i], .closing = true});
        if (fault)
            log_error("the last read of cluster %" PRId64 " failed: %s", cluster_id, fault);
    }
    return slurm_store_close(ctx, cluster_id);
}
