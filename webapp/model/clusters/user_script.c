#include "model/clusters/user_script.h"

#include <string.h>

#include "base/unicode.h"
#include "model/access/public_key.h"

enum {
    SCRIPT_BYTES = USER_SCRIPT_KIB * 1024,
    SHEBANG_BYTES = 255, // what Linux reads of it
};

static const char INVALID_FILE[] = "Please upload a valid .sh or .py file";
static const char BLANKS[] = " \t\n";

static const struct {
    const char *extension;
    const char *shebang;
} LANGUAGES[] = {{".sh", "#!/bin/bash"}, {".py", "#!/usr/bin/env python3"}};

static const char *usual_shebang(Arena *arena, const char *file_name) {
    for (size_t i = 0; i < COUNT_OF(LANGUAGES); i++)
        if (text_ends_with(text_lower(arena, file_name), LANGUAGES[i].extension))
            return LANGUAGES[i].shebang;
    return NULL;
}

// Escape, bell and form feed do turn up in scripts; the other control characters mean a binary file.
static const char *as_text(Arena *arena, Bytes content) {
    const char *text = unicode_from_file(arena, content);
    for (const char *at = text; at && *at; at++)
        if ((unsigned char)*at < ' ' && !strchr("\t\n\f\a\033", *at))
            return NULL;
    return text;
}

static const char *line_at(Arena *arena, const char *text) {
    return unicode_tidy(arena, text_slice(arena, text, strcspn(text, "\n")));
}

// Blank lines above a shebang come from pasting, and go.
static const char *without_blank_lines(Arena *arena, const char *text) {
    while (*text && text_is_empty(line_at(arena, text))) {
        text += strcspn(text, "\n");
        text += strspn(text, "\n");
    }
    return text;
}

// The number of the line that holds a shebang with only comments above it, or 0.
static size_t buried_shebang(Arena *arena, const char *text) {
    TextList lines = text_split(arena, text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = unicode_tidy(arena, lines.items[i]);
        if (text_starts_with(line, "#!/") || text_starts_with(line, "#! /"))
            return i + 1;
        if (*line && *line != '#')
            break;
    }
    return 0;
}

static const char *shebang_fault(Arena *arena, const char *text, const char *first_line) {
    if (!text_starts_with(first_line, "#!")) {
        size_t buried = buried_shebang(arena, text);
        return buried ? text_format(arena, "Line 1 must be the shebang, but a comment is above it. Move line %zu up",
                                    buried)
                      : "Line 1 must be a shebang, such as #!/bin/bash or #!/usr/bin/env python3";
    }
    const char *program = first_line + 2 + strspn(first_line + 2, BLANKS);
    if (program[0] != '/' || strcspn(program, BLANKS) < 2)
        return "Line 1 must name the interpreter by its full path, as in #!/bin/bash or #!/usr/bin/env python3";
    if (strlen(first_line) > SHEBANG_BYTES)
        return text_format(arena, "Line 1, the shebang, may have at most %d bytes", SHEBANG_BYTES);
    return NULL;
}

static const char *refuse(Context *ctx, const char *field, const char *fault) {
    fail_field(ctx, field, "%s", fault);
    return NULL;
}

static const char *refuse_size(Context *ctx, const char *field) {
    return refuse(ctx, field,
                  text_format(ctx->arena, "A script may have at most %d KiB. Keep the rest on a volume, and call it",
                              USER_SCRIPT_KIB));
}

const char *user_script_check(Context *ctx, const char *field, const char *text) {
    Arena *arena = ctx->arena;
    if (text_is_empty(text))
        return "";
    if (!(text = as_text(arena, bytes_of(text))))
        return refuse(ctx, field, "A script must be text, and this holds binary data");
    if (strlen(text) > SCRIPT_BYTES)
        return refuse_size(ctx, field);
    if (public_key_is_private(text))
        return refuse(ctx, field, "This script holds a private key. It was not stored; keep secrets out of scripts");
    const char *start = without_blank_lines(arena, text);
    if (!*start)
        return "";
    const char *first_line = line_at(arena, start);
    const char *fault = shebang_fault(arena, text, first_line);
    if (fault)
        return refuse(ctx, field, fault);
    const char *rest = start + strcspn(start, "\n");
    const char *script = text_format(arena, "%s%s%s", first_line, rest, text_ends_with(rest, "\n") ? "" : "\n");
    return strlen(script) > SCRIPT_BYTES ? refuse_size(ctx, field) : script;
}

// With the shebang that the extension implies, where it has none.
static const char *file_text(Arena *arena, const char *file_name, Bytes content) {
    const char *shebang = usual_shebang(arena, file_name);
    const char *text = shebang && content.size ? as_text(arena, content) : NULL;
    if (!text)
        return NULL;
    const char *start = without_blank_lines(arena, text);
    if (!*start)
        return NULL;
    bool has_own = text_starts_with(line_at(arena, start), "#!") || buried_shebang(arena, text);
    return has_own ? text : text_format(arena, "%s\n%s", shebang, text);
}

const char *user_script_draft(Arena *arena, const char *file_name, Bytes content) {
    const char *text = file_text(arena, file_name, content);
    return text && strlen(text) <= SCRIPT_BYTES ? text : NULL;
}

const char *user_script_check_file(Context *ctx, const char *field, const char *file_name, Bytes content) {
    const char *text = file_text(ctx->arena, file_name, content);
    if (text)
        return user_script_check(ctx, field, text);
    if (!usual_shebang(ctx->arena, file_name))
        return refuse(ctx, field, INVALID_FILE);
    const char *unreadable = unicode_file_fault(ctx->arena, content);
    if (unreadable)
        return refuse(ctx, field, unreadable);
    bool blank = !content.size || as_text(ctx->arena, content);
    return refuse(ctx, field,
                  text_format(ctx->arena, "%s. This one is %s", INVALID_FILE, blank ? "empty" : "not text"));
}
