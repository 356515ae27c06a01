// The way from bytes that people paste, or that nodes print, to UTF-8 that Postgres and jansson accept.
#pragma once

#include <stdbool.h>

#include "base/buffer.h"

// Well-formed UTF-8 without NUL.
bool unicode_is_valid(Bytes bytes);

// How many of the first bytes are such text. Text that was cut at a number of bytes ends on a whole character there.
size_t unicode_valid_size(Bytes bytes);

// Characters, not bytes: what a stated length limit counts.
size_t unicode_length(const char *text);

bool unicode_has_control(const char *text);

// For output that must be shown whatever it holds: each bad byte or NUL becomes U+FFFD.
char *unicode_scrub(Arena *arena, Bytes bytes);

// A file in UTF-8, or in what its byte order mark declares, with any line ends. Gives UTF-8 with "\n", and NULL for
// anything else: a guess at the encoding would garble text unseen.
char *unicode_from_file(Arena *arena, Bytes file);

// Why that gives NULL: the line, and how to save the file. NULL where the file is text.
const char *unicode_file_fault(Arena *arena, Bytes file);

// A value as copied from a page or a chat: no-break spaces become spaces, invisible marks go, the ends are trimmed.
char *unicode_tidy(Arena *arena, const char *text);
