// What the fuzz targets share. Each defines `fuzz`, which gets every input with a context of its own.
#pragma once

#include <string.h>

#include "base/buffer.h"
#include "base/context.h"
#include "base/unicode.h"

void fuzz(Context *ctx, Bytes input);

_Noreturn void property_is_broken(const char *file, int line, const char *property);

#define CHECK(property) ((property) ? (void)0 : property_is_broken(__FILE__, __LINE__, #property))

// Takes the input's first line off it.
const char *take_line(Arena *arena, Bytes *input);

// As a form or a JSON body would deliver it: UTF-8 without NUL.
const char *as_typed(Arena *arena, Bytes input);

// Fit for Postgres and jansson. NULL is, too.
bool is_text(const char *text);
bool has_only(const char *text, const char *characters);
bool same_bytes(Bytes left, Bytes right);
bool same_texts(TextList left, TextList right);

// Passes on a parser's outcome, and clears the failure. A refusal must have a message fit to show, and blame the input.
bool accepted(Context *ctx, bool outcome);

#define DIGITS "0123456789"
#define ALPHANUMERIC "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS
