#include "runner/collector/state_copy.h"

#include "base/secret.h"
#include "base/unicode.h"
#include "model/clusters/controller_copy.h"
#include "runner/collector/collector.h"
#include "runner/engine/chores.h"

#define SCRIPT "probes/copy.sh"

enum {
    ANSWER_SECONDS = 180, // the first copy of the longest queue
    LAST_ANSWER_SECONDS = 3600,
    CHUNKS_AN_ANSWER = 8,
    ANSWER_LIMIT = 2 * CHUNKS_AN_ANSWER * COPY_CHUNK_LIMIT,
    FAULT_LIMIT = 300,
    LOOK_MS = 2 * SECOND_MS,
    FAULT_REST_MS = 5 * SECOND_MS,
    NOTE_MS = 6 * SECOND_MS, // between two notes that nothing has changed
    BYTES_A_MS = 2 * 1024, // a copy is followed by rest at this rate, so that one cluster cannot wear out the database
    LONGEST_REST_MS = MINUTE_MS,
};

// A round is a look, and the fetching of what it shows to be missing.
typedef struct {
    Arena *arena; // while chunks are being fetched
    CopyDelivery delivery;
    CopyChunkList missing;
    int64_t fetched_bytes;
    bool in_step; // Postgres has the copy that the node made last
    int64_t due;
    Time noted_at;
} Round;

static void forget(void *memory) {
    Round *round = memory;
    arena_free(round->arena);
    round->arena = NULL;
    round->missing = (CopyChunkList){0};
}

static size_t batch_size(const Round *round) {
    return round->missing.count < CHUNKS_AN_ANSWER ? round->missing.count : CHUNKS_AN_ANSWER;
}

static const char *next_question(Arena *arena, Round *round) {
    if (!round->missing.count) {
        round->delivery.asked_at = clock_now();
        round->fetched_bytes = 0;
        return round->delivery.is_last ? "last" : round->in_step ? "look changes" : "look all";
    }
    Buffer words = {.arena = arena};
    buffer_add(&words, "send");
    for (size_t i = 0; i < batch_size(round); i++)
        buffer_format(&words, " %s", round->missing.items[i].digest);
    return buffer_text(&words);
}

// The manifest has to outlive this answer's context.
static bool take_manifest(Context *ctx, Round *round, const char *text) {
    CopyChunkList missing = {0};
    round->in_step = false;
    round->arena = arena_new();
    Context reader = {.arena = round->arena};
    if (!copy_manifest_parse(&reader, text, &round->delivery.manifest))
        return fail(ctx, ERROR_EXTERNAL, "%s", reader.error.message);
    if (!controller_copy_begin(ctx, &round->delivery, &missing))
        return false;
    FOR_EACH (chunk, missing)
        *LIST_PUSH(round->arena, &round->missing) = *chunk;
    return true;
}

static bool take_chunks(Context *ctx, Round *round, const char *text) {
    TextList lines = text_words(ctx->arena, text);
    size_t count = batch_size(round);
    for (size_t i = 0; i < count; i++) {
        Bytes data;
        if (i >= lines.count || !base64_decode(ctx->arena, lines.items[i], &data))
            return fail(ctx, ERROR_EXTERNAL, "A part of the copy did not arrive");
        if (!controller_copy_add_chunk(ctx, &round->delivery, &round->missing.items[i], data))
            return false;
        round->fetched_bytes += (int64_t)data.size;
    }
    round->missing.items += count;
    round->missing.count -= count;
    return true;
}

static bool note_current(Context *ctx, Round *round) {
    if (round->delivery.asked_at - round->noted_at < NOTE_MS)
        return true;
    round->noted_at = round->delivery.asked_at;
    return controller_copy_note_current(ctx, round->delivery.cluster_id, round->noted_at);
}

static bool take_answer(Context *ctx, Round *round, const ProbeAnswer *answer) {
    if (answer->fault)
        return fail(ctx, ERROR_EXTERNAL, "%s", answer->fault);
    if (answer->exit_code) {
        Bytes start = {answer->output.data, answer->output.size < FAULT_LIMIT ? answer->output.size : FAULT_LIMIT};
        return fail(ctx, ERROR_EXTERNAL, "%s",
                    text_or(text_trim(ctx->arena, unicode_scrub(ctx->arena, start)), "The copy could not be made"));
    }
    const char *text = text_trim(ctx->arena, answer->output.data);
    if (round->in_step && text_equal(text, "later"))
        return true;
    if (round->in_step && text_equal(text, "same"))
        return note_current(ctx, round);
    if (!(round->missing.count ? take_chunks(ctx, round, text) : take_manifest(ctx, round, text)))
        return false;
    if (round->missing.count)
        return true;
    round->in_step = controller_copy_commit(ctx, &round->delivery);
    return round->in_step;
}

static const char *ask(Context *ctx, Watch *watch) {
    Round *round = watch->memory;
    if (watch->cluster->status != STATUS_RUNNING || (!round->missing.count && clock_ticks_ms() < round->due))
        return NULL;
    round->delivery.cluster_id = watch->cluster->id;
    return next_question(ctx->arena, round);
}

static void hear(Context *ctx, Watch *watch, const ProbeAnswer *answer) {
    Round *round = watch->memory;
    bool is_well = take_answer(ctx, round, answer);
    if (is_well && round->missing.count)
        return;
    forget(round);
    int64_t rest = round->fetched_bytes / BYTES_A_MS;
    round->due =
        clock_ticks_ms() + (is_well ? LOOK_MS : FAULT_REST_MS) + (rest < LONGEST_REST_MS ? rest : LONGEST_REST_MS);
    round->in_step = round->in_step && is_well;
    if (!is_well && !failed_fatally(ctx))
        controller_copy_note_fault(ctx, watch->cluster->id, error_take(ctx).message);
}

static bool watch_states(Context *ctx) {
    static const Watcher WATCHER = {
        .name = "copy",
        .script = SCRIPT,
        .roles = NODE_CONTROLLER,
        .seconds = ANSWER_SECONDS,
        .answer_limit = ANSWER_LIMIT,
        .memory_size = sizeof(Round),
        .forget = forget,
        .ask = ask,
        .hear = hear,
    };
    return collector_run(ctx, &WATCHER);
}

const Chore CHORE_COPY_STATES = {"drover-copy", watch_states, SECOND_MS};

const char *state_copy_take_last(Context *ctx, const Node *controller) {
    Probe *probe = probe_open(ctx, controller, SCRIPT);
    if (!probe)
        return error_take(ctx).message;
    Round round = {.delivery = {.cluster_id = controller->cluster_id, .is_last = true}};
    const char *fault = NULL;
    while (!fault && !round.in_step) {
        Context *piece = context_new(ctx->settings, ctx->db);
        ProbeAnswer answer;
        probe_ask(probe, next_question(piece->arena, &round), LAST_ANSWER_SECONDS, ANSWER_LIMIT);
        probe_await(probe, piece->arena, &answer);
        if (!take_answer(piece, &round, &answer))
            fault = text_copy(ctx->arena, piece->error.message);
        context_free(piece);
    }
    forget(&round);
    probe_close(probe);
    return fault;
}
