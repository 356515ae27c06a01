// NUL-terminated text in an arena. Whatever only reads text takes NULL as empty.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"

typedef LIST_OF(const char *) TextList;

// Loops with each text itself. The list must not grow meanwhile.
#define FOR_EACH_TEXT(text, list)                                                                                      \
    for (const char *const *text##_at = (list).items, *(text);                                                         \
         text##_at && text##_at < (list).items + (list).count && ((text) = *text##_at, true); text##_at++)

// NULL stays NULL.
char *text_copy(Arena *arena, const char *text);
char *text_slice(Arena *arena, const char *start, size_t length);
char *text_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *text_vformat(Arena *arena, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

bool text_is_empty(const char *text);
bool text_equal(const char *left, const char *right);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

// `text` unless it is empty.
const char *text_or(const char *text, const char *fallback);

// Without ASCII white space at either end.
char *text_trim(Arena *arena, const char *text);
char *text_lower(Arena *arena, const char *text);

// Keeps empty pieces; empty text has no pieces.
TextList text_split(Arena *arena, const char *text, char separator);

// Splits at runs of white space.
TextList text_words(Arena *arena, const char *text);
char *text_join(Arena *arena, TextList list, const char *separator);

// "a, b and 3 more": the first `most` of the names, or those that were fetched of `total`.
char *text_name_some(Arena *arena, TextList names, size_t most);
char *text_name_first(Arena *arena, TextList first, int64_t total);

void text_list_add(Arena *arena, TextList *list, const char *text);
bool text_list_has(TextList list, const char *text);

// Those of the items that `others` has, or lacks, in their own order.
TextList text_list_among(Arena *arena, TextList items, TextList others);
TextList text_list_except(Arena *arena, TextList items, TextList others);

// True only where the whole text is a decimal integer from `least` to `most`.
bool text_to_int(const char *text, int64_t least, int64_t most, int64_t *value);

// The place of `text` in `names`, or -1: the way from a stored word back to its enum.
int text_index(const char *text, const char *const *names, size_t count);

// "1 worker", "2 workers".
char *text_count(Arena *arena, int64_t count, const char *singular);

void text_list_format(Arena *arena, TextList *list, const char *format, ...) __attribute__((format(printf, 3, 4)));
