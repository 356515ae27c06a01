// What a controller says its copy is made of.
#include "model/clusters/copy_manifest.h"
#include "support/fuzz.h"

void fuzz(Context *ctx, Bytes input) {
    CopyManifest manifest;
    CopyManifest stored;
    if (!accepted(ctx, copy_manifest_parse(ctx, text_slice(ctx->arena, input.data, input.size), &manifest)))
        return;
    CHECK(is_text(manifest.text) && is_text(manifest.trouble) && manifest.size <= COPY_SIZE_LIMIT);
    FOR_EACH (chunk, manifest.chunks)
        CHECK(has_only(chunk->digest, DIGITS "abcdef") && has_only(chunk->piece, ALPHANUMERIC "-"));
    CHECK(copy_manifest_parse(ctx, manifest.text, &stored) && stored.size == manifest.size && !stored.trouble);
}
