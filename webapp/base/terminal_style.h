// The styles that a terminal's "select graphic rendition" sequences set.
#pragma once

#include "base/text.h"

// Every colour becomes the nearest of these, which a theme can keep readable. Black and white are the usual colour.
typedef enum {
    HUE_USUAL,
    HUE_RED,
    HUE_GREEN,
    HUE_YELLOW,
    HUE_BLUE,
    HUE_MAGENTA,
    HUE_CYAN,
    HUE_GREY,
} Hue;

typedef struct {
    uint8_t ink; // a Hue
    uint8_t ground;
    uint8_t effects;
} TerminalStyle;

// `parameters` is what stands between "ESC [" and "m", and is followed by that "m".
void terminal_style_apply(TerminalStyle *style, const char *parameters);

bool terminal_style_equal(TerminalStyle left, TerminalStyle right);

// "bold red on-blue". Empty for the usual style.
const char *terminal_style_words(Arena *arena, TerminalStyle style);
