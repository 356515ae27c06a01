// Scripts that people type, paste or upload, made fit for a node to execute (no I/O).
#pragma once

#include "base/buffer.h"
#include "base/context.h"

enum {
    USER_SCRIPT_KIB = 64 // as UTF-8 with Unix line ends
};

// These two give UTF-8 with Unix line ends and a shebang on line 1, or fail the field and give NULL.
//
// Blank text is no script, and gives empty text.
const char *user_script_check(Context *ctx, const char *field, const char *text);

// A .sh or .py file as `unicode_from_file` reads it. One with no shebang gets that of its extension.
const char *user_script_check_file(Context *ctx, const char *field, const char *file_name, Bytes content);

// A file's text for its owner to correct, whatever the check says of it; NULL where it is no .sh or .py text of a
// size that could be accepted.
const char *user_script_draft(Arena *arena, const char *file_name, Bytes content);
