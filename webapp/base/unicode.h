// The way from bytes that people paste, or that nodes print, to UTF-8 that Postgres and jansson accept.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

// Well-formed UTF-8 without NUL.
bool unicode_is_valid(Bytes bytes);

// Characters, not bytes: what a stated length limit counts.
size_t unicode_length(const char *text);

bool unicode_has_control(const char *text);

// For output that must be shown whatever it holds: each bad byte or NUL becomes U+FFFD.
char *unicode_scrub(Arena *arena, Bytes bytes);

// A file as an editor saved it: UTF-8 or UTF-16 with or without a byte order mark, or Windows-1252, with any line
// ends. Gives UTF-8 with "\n", or NULL where it is not text.
char *unicode_from_file(Arena *arena, Bytes bytes);

// A value as copied from a page or a chat: no-break spaces become spaces, invisible marks go, the ends are trimmed.
char *unicode_tidy(Arena *arena, const char *text);
