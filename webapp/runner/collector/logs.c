// Keeps the ends of every node's logs in Postgres.
#include <inttypes.h>
#include <string.h>

#include "base/secret.h"
#include "model/monitoring/node_log.h"
#include "runner/collector/collector.h"
#include "runner/engine/chores.h"

enum {
    VIEWED_PAUSE_MS = 4 * SECOND_MS,
    QUIET_PAUSE_MS = 30 * SECOND_MS,
    ANSWER_LIMIT = 1536 * 1024, // every log of a node with all roles, at the script's 128 KiB each
    INODE_DIGITS = 20,
};

typedef struct {
    int64_t asked_at;
    ClusterStatus status_then;
} Memory;

static bool is_due(const Watch *watch) {
    const Memory *memory = watch->memory;
    const WatchedCluster *cluster = watch->cluster;
    // While a cluster's status is changing, as at creation, its logs are read only if somebody is looking.
    if (!cluster->viewed && status_info(cluster->status)->changing)
        return false;
    return !memory->asked_at || watch->refresh || memory->status_then != cluster->status ||
           clock_ticks_ms() - memory->asked_at >= (cluster->viewed ? VIEWED_PAUSE_MS : QUIET_PAUSE_MS);
}

static const char *ask(Context *ctx, Watch *watch) {
    if (!is_due(watch))
        return NULL;
    *(Memory *)watch->memory = (Memory){clock_ticks_ms(), watch->cluster->status};
    Buffer words = {.arena = ctx->arena};
    LogKindList kinds = log_kinds_of(ctx->arena, watch->node);
    for (size_t i = 0; i < kinds.count; i++) {
        if (!kinds.items[i]->path)
            continue;
        LogPlace place = log_place(ctx, watch->node->id, kinds.items[i]);
        buffer_format(&words, "%s:%s:%" PRId64 " ", kinds.items[i]->path, place.inode, place.position);
    }
    return failed(ctx) ? NULL : buffer_text(&words);
}

// Takes at most one line of the answer, however many a node sends.
static void take_log(Context *ctx, const Watch *watch, const LogKind *kind, const char *answer) {
    const char *line = strstr(answer, text_format(ctx->arena, "\n%s ", kind->path));
    if (!line)
        return;
    TextList words = text_words(ctx->arena, text_slice(ctx->arena, line + 1, strcspn(line + 1, "\n")));
    LogPlace start = {.inode = words.count >= 4 ? words.items[1] : "?"};
    int64_t skipped;
    Bytes text;
    if (strlen(start.inode) <= INODE_DIGITS && !start.inode[strspn(start.inode, "0123456789")] &&
        text_to_int(words.items[2], 0, INT64_MAX / 2, &start.position) &&
        text_to_int(words.items[3], 0, INT64_MAX, &skipped) &&
        base64_decode(ctx->arena, words.count > 4 ? words.items[4] : "", &text))
        log_append(ctx, watch->node->id, kind, start, skipped, text);
}

static void hear(Context *ctx, Watch *watch, const ProbeAnswer *answer) {
    const char *lines = text_format(ctx->arena, "\n%s", answer->output.data);
    LogKindList kinds = log_kinds_of(ctx->arena, watch->node);
    for (size_t i = 0; i < kinds.count; i++)
        if (kinds.items[i]->path)
            take_log(ctx, watch, kinds.items[i], lines);
    log_note_read(ctx, watch->node->id, answer->fault);
}

static bool collect_logs(Context *ctx) {
    static const Watcher WATCHER = {
        .name = "logs",
        .script = "probes/logs.sh",
        .roles = NODE_ANY,
        .seconds = 20,
        .answer_limit = ANSWER_LIMIT,
        .memory_size = sizeof(Memory),
        .ask = ask,
        .hear = hear,
    };
    return collector_run(ctx, &WATCHER);
}

const Chore CHORE_COLLECT_LOGS = {"drover-logs", collect_logs, SECOND_MS};
const Chore CHORE_SWEEP_LOGS = {"drover-old-logs", log_sweep, HOUR_MS};
