#include "model/kit/name.h"

#include <string.h>

#include "base/unicode.h"
#include "model/access/public_key.h"

bool name_check(Context *ctx, const char *field, const char *what, const char *name) {
    if (text_is_empty(name))
        return fail_field(ctx, field, "%s is required", what);
    size_t length = strlen(name);
    bool well_formed = *name >= 'a' && *name <= 'z' && name[length - 1] != '-' &&
                       strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == length;
    if (!well_formed)
        return fail_field(ctx, field,
                          "Invalid name format: start with a lowercase letter, go on with lowercase letters, digits "
                          "and hyphens, and end with a letter or digit");
    return length <= NAME_LIMIT || fail_field(ctx, field, "Invalid name format: use at most %d characters", NAME_LIMIT);
}

bool label_check(Context *ctx, const char *field, const char *what, const char *label, size_t limit) {
    if (text_is_empty(label))
        return fail_field(ctx, field, "%s is required", what);
    if (!unicode_is_valid(bytes_of(label)))
        return fail_field(ctx, field, "%s is not UTF-8 text", what);
    if (unicode_has_control(label))
        return fail_field(ctx, field, "%s must be one line, without tabs or control characters", what);
    return unicode_length(label) <= limit || fail_field(ctx, field, "%s may have at most %zu characters", what, limit);
}

const char *name_quote(Arena *arena, const char *name) {
    if (public_key_is_private(name))
        return "like that: it is a private key, and was not stored";
    Bytes shown = bytes_of(name);
    bool cut = shown.size > LABEL_LIMIT;
    shown.size = cut ? unicode_valid_size((Bytes){name, LABEL_LIMIT}) : shown.size;
    return text_format(arena, "\"%s%s\"", unicode_scrub(arena, shown), cut ? "…" : "");
}
