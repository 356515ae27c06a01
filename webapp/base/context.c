#include "base/context.h"

#include <errno.h>
#include <string.h>

Context *context_new(const struct Settings *settings, struct Db *db) {
    Arena *arena = arena_new();
    Context *ctx = ARENA_NEW(arena, Context);
    *ctx = (Context){.arena = arena, .settings = settings, .db = db, .now = clock_now()};
    return ctx;
}

void context_free(Context *ctx) {
    arena_free(ctx->arena);
}

static bool is_fatal(ErrorKind kind) {
    return kind == ERROR_INTERNAL || kind == ERROR_UNAVAILABLE;
}

bool failed(const Context *ctx) {
    return ctx->error.kind != ERROR_NONE;
}

bool failed_fatally(const Context *ctx) {
    return is_fatal(ctx->error.kind);
}

bool fail(Context *ctx, ErrorKind kind, const char *format, ...) {
    if (failed_fatally(ctx) || (failed(ctx) && !is_fatal(kind)))
        return false;
    va_list arguments;
    va_start(arguments, format);
    ctx->error = (Error){.kind = kind, .message = text_vformat(ctx->arena, format, arguments)};
    va_end(arguments);
    return false;
}

static FieldError *fault_in(const Error *error, const char *field) {
    for (size_t i = 0; i < error->fields.count; i++)
        if (text_equal(error->fields.items[i].field, field))
            return &error->fields.items[i];
    return NULL;
}

bool fail_field(Context *ctx, const char *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(ctx->arena, format, arguments);
    va_end(arguments);
    fail(ctx, ERROR_INVALID, "%s", message);
    if (ctx->error.kind != ERROR_INVALID)
        return false;
    FieldError *known = fault_in(&ctx->error, field);
    if (!known || known->is_rough)
        *(known ? known : LIST_PUSH(ctx->arena, &ctx->error.fields)) =
            (FieldError){text_copy(ctx->arena, field), message, false};
    if (known && known == ctx->error.fields.items)
        ctx->error.message = known->message;
    return false;
}

bool fail_errno(Context *ctx, const char *format, ...) {
    const char *cause = strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    const char *message = text_vformat(ctx->arena, format, arguments);
    va_end(arguments);
    return fail(ctx, ERROR_EXTERNAL, "%s: %s", message, cause);
}

void fail_field_roughly(Context *ctx, const char *field, const char *message) {
    if (error_in_field(&ctx->error, field))
        return;
    fail_field(ctx, field, "%s", message);
    FieldError *fault = fault_in(&ctx->error, field);
    if (fault)
        fault->is_rough = true;
}

const char *error_in_field(const Error *error, const char *field) {
    const FieldError *fault = fault_in(error, field);
    return fault ? fault->message : NULL;
}

Error error_take(Context *ctx) {
    Error error = ctx->error;
    ctx->error = (Error){0};
    return error;
}

bool fail_fields_as_conflict(Context *ctx) {
    if (ctx->error.kind != ERROR_INVALID)
        return false;
    const char *message = error_take(ctx).fields.items[0].message;
    return fail(ctx, ERROR_CONFLICT, "%s%s", message, text_ends_with(message, ".") ? "" : ".");
}
