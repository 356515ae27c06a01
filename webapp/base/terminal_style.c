#include "base/terminal_style.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum {
    CODES_MOST = 32,
    EXTENDED_INK = 38,
    EXTENDED_GROUND = 48,
    EXTENDED_UNDERLINE = 58,
    CUBE_START = 16, // of the 256 colours
    GREYS_START = 232,
};

static const struct {
    const char *word;
    int on;
    int off;
} EFFECTS[] = {{"bold", 1, 22},      {"dim", 2, 22},     {"italic", 3, 23},
               {"underline", 4, 24}, {"inverse", 7, 27}, {"struck", 9, 29}};

typedef struct {
    int values[CODES_MOST + 5];     // zeros follow, for a colour that is cut short
    bool is_joined[CODES_MOST + 6]; // to the one before, by a colon
    size_t count;
} Codes;

static Codes read_codes(const char *at) {
    Codes codes = {0};
    for (bool more = true; more && codes.count < CODES_MOST; at++) {
        codes.values[codes.count++] = g_ascii_isdigit(*at) ? (int)MIN(strtoul(at, NULL, 10), UINT8_MAX) : 0;
        at += strspn(at, "0123456789");
        codes.is_joined[codes.count] = *at == ':';
        more = *at == ';' || *at == ':';
    }
    return codes;
}

// The hues are numbered as a terminal's first colours are: one bit each for red, green and blue.
static Hue hue_of_rgb(int red, int green, int blue) {
    int least = MIN(red, MIN(green, blue));
    int most = MAX(red, MAX(green, blue));
    if (most - least < 40)
        return most > 40 && most < 190 ? HUE_GREY : HUE_USUAL;
    int middle = (least + most) / 2;
    return (Hue)((red > middle) + 2 * (green > middle) + 4 * (blue > middle));
}

static Hue hue_of_index(int index) {
    if (index >= GREYS_START) {
        int level = 8 + 10 * (index - GREYS_START);
        return hue_of_rgb(level, level, level);
    }
    if (index >= CUBE_START) {
        int cube = index - CUBE_START;
        return hue_of_rgb(cube / 36 * 51, cube / 6 % 6 * 51, cube % 6 * 51);
    }
    return index == 8 ? HUE_GREY : index % 8 == 7 ? HUE_USUAL : (Hue)(index % 8);
}

// Reads "38;5;N", "38;2;R;G;B" or "38:2::R:G:B", and leaves `at` on its last number.
static Hue read_extended(const Codes *codes, size_t *at) {
    const int *value = &codes->values[*at];
    if (value[1] != 2) {
        *at += 2;
        return hue_of_index(value[2]);
    }
    size_t red = codes->is_joined[*at + 4] && codes->is_joined[*at + 5] ? 3 : 2;
    *at += red + 2;
    return hue_of_rgb(value[red], value[red + 1], value[red + 2]);
}

static void apply_code(TerminalStyle *style, int code) {
    if (code == 0)
        *style = (TerminalStyle){0};
    for (size_t i = 0; i < COUNT_OF(EFFECTS); i++) {
        if (code == EFFECTS[i].on)
            style->effects |= 1U << i;
        else if (code == EFFECTS[i].off)
            style->effects &= ~(1U << i);
    }
    int tens = code / 10;
    Hue hue = code % 10 > 7 ? HUE_USUAL : hue_of_index(code % 10 + (tens >= 9 ? 8 : 0));
    if (tens == 3 || tens == 9)
        style->ink = hue;
    else if (tens == 4 || tens == 10)
        style->ground = hue;
}

void terminal_style_apply(TerminalStyle *style, const char *parameters) {
    Codes codes = read_codes(parameters);
    for (size_t i = 0; i < codes.count; i++) {
        int code = codes.values[i];
        if (codes.is_joined[i])
            continue;
        if (code == EXTENDED_INK)
            style->ink = read_extended(&codes, &i);
        else if (code == EXTENDED_GROUND)
            style->ground = read_extended(&codes, &i);
        else if (code == EXTENDED_UNDERLINE)
            read_extended(&codes, &i);
        else // "4:0" is an underline of no kind
            apply_code(style, code == 4 && codes.is_joined[i + 1] && codes.values[i + 1] == 0 ? 24 : code);
    }
}

bool terminal_style_equal(TerminalStyle left, TerminalStyle right) {
    return left.ink == right.ink && left.ground == right.ground && left.effects == right.effects;
}

const char *terminal_style_words(Arena *arena, TerminalStyle style) {
    static const char *const HUES[] = {NULL, "red", "green", "yellow", "blue", "magenta", "cyan", "grey"};
    TextList words = {0};
    for (size_t i = 0; i < COUNT_OF(EFFECTS); i++)
        if (style.effects & 1U << i)
            text_list_add(arena, &words, EFFECTS[i].word);
    if (style.ink)
        text_list_add(arena, &words, HUES[style.ink]);
    if (style.ground)
        text_list_format(arena, &words, "on-%s", HUES[style.ground]);
    return text_join(arena, words, " ");
}
