// What a program's output looks like on a terminal that never wraps a line and forgets none.
//
// Carriage returns, backspaces, tabs, cursor movements, erasing and styles take effect. Every other control character
// and escape sequence is dropped, and nothing clears the screen: what was printed before stays readable.
#pragma once

#include "base/buffer.h"
#include "base/text.h"

typedef struct {
    const char *text;  // UTF-8 whose only control character is the line break
    const char *style; // words such as "bold red on-blue"; empty for plain text
} TerminalSpan;

typedef struct {
    LIST_OF(TerminalSpan) spans;
    bool is_cut; // earlier text is left out
} TerminalText;

enum {
    TERMINAL_TEXT_LIMIT = 64 * 1024,
    TERMINAL_SPAN_LIMIT = 4000,
};

// Gives the end of the result, within those limits. `is_tail` says that the bytes begin anywhere in a longer output,
// perhaps inside a character or a sequence.
TerminalText terminal_render(Arena *arena, Bytes output, bool is_tail);
