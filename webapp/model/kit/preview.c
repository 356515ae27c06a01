#include "model/kit/preview.h"

#include "base/secret.h"

enum {
    ID_LENGTH = 32
};

void preview_show(Context *ctx, const char *facts) {
    Bytes whole = bytes_of(text_format(ctx->arena, "%s\n%s", text_or(ctx->previews.request, ""), facts));
    text_list_add(ctx->arena, &ctx->previews.shown,
                  text_slice(ctx->arena, secret_digest(ctx->arena, whole), ID_LENGTH));
}

const char *preview_id(const Context *ctx) {
    TextList shown = ctx->previews.shown;
    return shown.count ? shown.items[shown.count - 1] : NULL;
}

bool preview_confirm(Context *ctx) {
    if (failed(ctx))
        return false;
    if (!ctx->previews.binds || text_list_has(ctx->previews.confirmed, preview_id(ctx)))
        return true;
    ctx->previews.is_outdated = true;
    return fail(
        ctx, ERROR_CONFLICT,
        "Nothing was done, because something has changed since the preview. Look at the new preview, and confirm again.");
}

bool preview_is_outdated(const Context *ctx) {
    return ctx->previews.is_outdated && ctx->error.kind == ERROR_CONFLICT;
}

void preview_add(Context *ctx, TextList *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_list_add(ctx->arena, list, text_vformat(ctx->arena, format, arguments));
    va_end(arguments);
}

void preview_note_jobs(const Context *ctx, json_t *parameters, TextList numbers) {
    if (ctx->previews.binds)
        json_object_set_new(parameters, "shown_jobs", json_texts(numbers));
}

bool preview_is_sent_by_call(const Context *ctx) {
    return ctx->previews.binds && ctx->previews.request;
}
