#include "model/clusters/copy_manifest.h"

#include <string.h>

#include "base/unicode.h"

enum {
    DIGEST_LENGTH = 64,
    WORD_LIMIT = 80,
    TROUBLE_LIMIT = 300,
};

static bool is_word(const char *text) {
    return strlen(text) <= WORD_LIMIT && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

static const char *value_of(Arena *arena, const char *line, const char *name) {
    TextList words = text_words(arena, line);
    return words.count == 2 && text_equal(words.items[0], name) && is_word(words.items[1]) ? words.items[1] : NULL;
}

static bool read_chunk(Arena *arena, const char *line, CopyChunk *chunk) {
    TextList words = text_words(arena, line);
    if (words.count != 4 || !text_equal(words.items[0], "chunk"))
        return false;
    *chunk = (CopyChunk){.piece = words.items[1], .digest = words.items[2]};
    return is_word(chunk->piece) && strlen(chunk->digest) == DIGEST_LENGTH &&
           strspn(chunk->digest, "0123456789abcdef") == DIGEST_LENGTH &&
           text_to_int(words.items[3], 1, COPY_CHUNK_LIMIT, &chunk->size);
}

static bool check_pieces(Context *ctx, CopyChunkList chunks) {
    static const char *const NEEDED[] = {"queue", "settings", "history", "accounts", "recent"};
    for (size_t i = 0; i < COUNT_OF(NEEDED); i++) {
        bool found = false;
        FOR_EACH (chunk, chunks)
            found = found || text_equal(chunk->piece, NEEDED[i]);
        if (!found)
            return fail(ctx, ERROR_INVALID, "The controller's copy lacks the piece \"%s\"", NEEDED[i]);
    }
    return true;
}

static bool refuse_as_garbled(Context *ctx) {
    return fail(ctx, ERROR_INVALID, "The controller's list of what it has copied cannot be read");
}

static bool refuse_as_large(Context *ctx) {
    return fail(ctx, ERROR_INVALID, "The queue and the accounting database are over the limit of 1 GiB, compressed");
}

bool copy_manifest_parse(Context *ctx, const char *text, CopyManifest *manifest) {
    Arena *arena = ctx->arena;
    *manifest = (CopyManifest){0};
    if (text_starts_with(text, "trouble ")) {
        text += strlen("trouble ");
        size_t length = strcspn(text, "\n");
        manifest->trouble = unicode_scrub(arena, (Bytes){text, length < TROUBLE_LIMIT ? length : TROUBLE_LIMIT});
        text += length;
    }
    manifest->text = text_trim(arena, text);
    TextList lines = text_split(arena, manifest->text, '\n');
    int64_t saved;
    if (lines.count < 4 || !text_equal(lines.items[lines.count - 1], "end"))
        return refuse_as_garbled(ctx);
    manifest->lineage = value_of(arena, lines.items[0], "lineage");
    if (!manifest->lineage || !text_to_int(value_of(arena, lines.items[1], "saved"), 1, UINT32_MAX, &saved) ||
        !text_to_int(value_of(arena, lines.items[2], "next"), 1, UINT32_MAX, &manifest->next_job_id))
        return refuse_as_garbled(ctx);
    manifest->saved_at = saved * SECOND_MS;
    for (size_t i = 3; i < lines.count - 1; i++) {
        CopyChunk *chunk = LIST_PUSH(arena, &manifest->chunks);
        if (!read_chunk(arena, lines.items[i], chunk))
            return refuse_as_garbled(ctx);
        manifest->size += chunk->size;
        if (manifest->size > COPY_SIZE_LIMIT || manifest->chunks.count > COPY_CHUNK_COUNT_LIMIT)
            return refuse_as_large(ctx);
    }
    return check_pieces(ctx, manifest->chunks);
}
