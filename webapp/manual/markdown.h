// GitHub's Markdown, read by cmark-gfm into pieces of plain text. A template turns those into HTML, so nothing here is
// ever printed unescaped. Raw HTML in the source stays text, and an image gives its description.
#pragma once

#include "base/text.h"

typedef struct {
    // What opens and closes: paragraph, heading, quote, bullets, numbers, item, table, header_row, row, header_cell,
    // cell, strong, emphasis, link. What stands alone: text, code, code_block, line_break, rule.
    const char *kind;
    bool closes;
    const char *text;
    const char *target; // a link's destination as written, or a heading's anchor
    int number;         // a heading's level, or where numbers start
} Piece;

// A heading and what follows it, up to the next heading.
typedef struct {
    int level;
    const char *title;
    const char *anchor;
    const char *text;
} Section;

typedef struct {
    LIST_OF(Piece) pieces;
    LIST_OF(Section) sections;
} Markdown;

Markdown markdown_read(Arena *arena, const char *source);

// The anchor that GitHub gives an ASCII heading, so that one link works there and in the console.
const char *markdown_anchor(Arena *arena, const char *title);
