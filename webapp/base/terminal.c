#include "base/terminal.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/terminal_style.h"
#include "base/unicode.h"

#define ESCAPE '\033'
#define PARAMETER_BYTES "0123456789:;<=>?"
#define INTERMEDIATE_BYTES " !\"#$%&'()*+,-./"

enum {
    TAB_WIDTH = 8,
    MOVE_MOST = 1000,
    // A few bytes can ask for many blanks, so these are bounded over the whole output. Past that, none is made.
    BLANKS_MOST = 1024 * 1024,
};

// A character with its combining marks, as a piece of the output. The second half of a wide one is empty.
typedef struct {
    const char *text;
    uint8_t size;
    TerminalStyle style;
} Cell;

typedef LIST_OF(Cell) Line;

typedef struct {
    size_t row;
    size_t column;
} Cursor;

typedef struct {
    Arena *arena;
    LIST_OF(Line) lines;
    Cursor cursor;
    Cursor saved;
    TerminalStyle style;
    size_t blanks;
} Screen;

static const Cell BLANK = {.text = " ", .size = 1};

static Line *present_line(const Screen *screen) {
    return &screen->lines.items[screen->cursor.row];
}

static bool spend_blanks(Screen *screen, size_t count) {
    if (screen->blanks + count > BLANKS_MOST)
        return false;
    screen->blanks += count;
    return true;
}

static void put_cell(Screen *screen, Cell cell) {
    Line *line = present_line(screen);
    size_t *column = &screen->cursor.column;
    if (*column > line->count && !spend_blanks(screen, *column - line->count))
        *column = line->count;
    while (line->count <= *column)
        *LIST_PUSH(screen->arena, line) = BLANK;
    line->items[(*column)++] = cell;
}

static void put_character(Screen *screen, const char *text) {
    gunichar character = g_utf8_get_char(text);
    uint8_t size = (uint8_t)(g_utf8_next_char(text) - text);
    Line *line = present_line(screen);
    size_t column = screen->cursor.column;
    if (g_unichar_iscntrl(character))
        return;
    if (!g_unichar_iszerowidth(character)) {
        put_cell(screen, (Cell){text, size, screen->style});
        if (g_unichar_iswide(character))
            put_cell(screen, (Cell){text + size, 0, screen->style});
    } else if (column > 0 && column <= line->count) {
        Cell *before = &line->items[column - 1];
        if (before->text + before->size == text && before->size <= UINT8_MAX - size)
            before->size += size;
    }
}

static void feed_line(Screen *screen) {
    screen->cursor = (Cursor){screen->cursor.row + 1, 0};
    if (screen->cursor.row == screen->lines.count)
        *LIST_PUSH(screen->arena, &screen->lines) = (Line){0};
}

static void move_up(Screen *screen, size_t rows) {
    screen->cursor.row -= MIN(rows, screen->cursor.row);
}

static void move_down(Screen *screen, size_t rows) {
    screen->cursor.row = MIN(screen->cursor.row + rows, screen->lines.count - 1);
}

// The modes are 0 for what follows the cursor, 1 for what leads up to it, and 2 for all.
static void erase_line(Screen *screen, size_t mode) {
    Line *line = present_line(screen);
    size_t through_cursor = MIN(screen->cursor.column + 1, line->count);
    if (mode == 0)
        line->count = MIN(screen->cursor.column, line->count);
    else if (mode == 2 || through_cursor == line->count)
        line->count = 0;
    else if (spend_blanks(screen, through_cursor))
        for (size_t i = 0; i < through_cursor; i++)
            line->items[i] = BLANK;
}

static void perform(Screen *screen, char command, const char *parameters) {
    size_t number = g_ascii_isdigit(*parameters) ? MIN(strtoul(parameters, NULL, 10), MOVE_MOST) : 0;
    size_t steps = MAX(number, 1);
    size_t *column = &screen->cursor.column;
    if (command == 'A' || command == 'F')
        move_up(screen, steps);
    if (command == 'B' || command == 'E')
        move_down(screen, steps);
    switch (command) {
    case 'C':
        *column += steps;
        break;
    case 'D':
        *column -= MIN(steps, *column);
        break;
    case 'E':
    case 'F':
        *column = 0;
        break;
    case 'G':
        *column = steps - 1;
        break;
    case 'J': // only "from here on", with which progress displays redraw themselves
        if (number == 0) {
            erase_line(screen, 0);
            screen->lines.count = screen->cursor.row + 1;
        }
        break;
    case 'K':
        erase_line(screen, number);
        break;
    case 'm':
        terminal_style_apply(&screen->style, parameters);
        break;
    case 's':
        screen->saved = screen->cursor;
        break;
    case 'u':
        screen->cursor = (Cursor){MIN(screen->saved.row, screen->lines.count - 1), screen->saved.column};
        break;
    default:
        break;
    }
}

// The next three start after the sequence's introduction, and give what follows the sequence. One that is broken off
// ends at the first byte that cannot be part of it.
static const char *read_control_sequence(Screen *screen, const char *parameters) {
    const char *numbers_end = parameters + strspn(parameters, "0123456789:;");
    const char *command = numbers_end + strspn(numbers_end, PARAMETER_BYTES INTERMEDIATE_BYTES);
    if (*command < '@' || *command > '~')
        return command;
    if (command == numbers_end)
        perform(screen, *command, parameters);
    return command + 1;
}

// A title, a link's address or a picture. Unlike on a terminal, one that is never closed hides only its own line.
static const char *skip_string(const char *at) {
    at += strcspn(at, "\a\033\n");
    return *at == '\a' ? at + 1 : at;
}

static const char *read_escape(Screen *screen, const char *at) {
    if (*at == '[')
        return read_control_sequence(screen, at + 1);
    if (*at && strchr("]PX^_", *at))
        return skip_string(at + 1);
    if (*at == '7' || *at == '8')
        perform(screen, *at == '7' ? 's' : 'u', "");
    else if (*at == 'M')
        move_up(screen, 1);
    at += strspn(at, INTERMEDIATE_BYTES);
    return *at >= '0' && *at <= '~' ? at + 1 : at;
}

static void play(Screen *screen, const char *at) {
    size_t *column = &screen->cursor.column;
    while (*at) {
        if (*at == ESCAPE) {
            at = read_escape(screen, at + 1);
            continue;
        }
        if (*at == '\n')
            feed_line(screen);
        else if (*at == '\r')
            *column = 0;
        else if (*at == '\b')
            *column -= MIN(1, *column);
        else if (*at == '\t')
            *column += TAB_WIDTH - *column % TAB_WIDTH;
        else
            put_character(screen, at);
        at = g_utf8_next_char(at);
    }
}

// A tail is sure to be between sequences only at a line's end, a carriage return or the next escape.
static const char *start_of_tail(const char *text) {
    const char *sure = text + strcspn(text, "\r\n");
    if (*sure && sure[strspn(sure, "\r\n")])
        return *sure == '\n' ? sure + 1 : sure;
    sure = strchr(text, ESCAPE);
    while (!sure && text_starts_with(text, "\uFFFD"))
        text = g_utf8_next_char(text);
    return sure ? sure : text;
}

// The first cell from which on the screen is within the limits. It begins a line, unless that would give up most of
// them.
static Cursor first_shown(const Screen *screen) {
    size_t size = 0;
    size_t spans = 0;
    for (size_t row = screen->lines.count; row-- > 0;) {
        const Line *line = &screen->lines.items[row];
        size_t size_below = size++;
        spans += line->count && !terminal_style_equal(line->items[line->count - 1].style, BLANK.style);
        for (size_t column = line->count; column-- > 0;) {
            size += line->items[column].size;
            spans +=
                !terminal_style_equal(line->items[column].style, column ? line->items[column - 1].style : BLANK.style);
            if (size > TERMINAL_TEXT_LIMIT || spans + 2 > TERMINAL_SPAN_LIMIT)
                return size_below > TERMINAL_TEXT_LIMIT / 2 ? (Cursor){row + 1, 0} : (Cursor){row, column + 1};
        }
        if (size > TERMINAL_TEXT_LIMIT)
            return (Cursor){row + 1, 0};
    }
    return (Cursor){0};
}

typedef struct {
    TerminalText result;
    Buffer text; // of the span that is being gathered
    TerminalStyle style;
} Spans;

static void end_span(Spans *spans) {
    Arena *arena = spans->text.arena;
    if (spans->text.size)
        *LIST_PUSH(arena, &spans->result.spans) =
            (TerminalSpan){buffer_text(&spans->text), terminal_style_words(arena, spans->style)};
    spans->text = (Buffer){.arena = arena};
}

static void add_cell(Spans *spans, Cell cell) {
    if (!terminal_style_equal(cell.style, spans->style))
        end_span(spans);
    spans->style = cell.style;
    buffer_add_bytes(&spans->text, cell.text, cell.size);
}

TerminalText terminal_render(Arena *arena, Bytes output, bool is_tail) {
    Screen screen = {.arena = arena};
    *LIST_PUSH(arena, &screen.lines) = (Line){0};
    const char *text = unicode_scrub(arena, output);
    play(&screen, is_tail ? start_of_tail(text) : text);
    Cursor first = first_shown(&screen);
    Spans spans = {.result.is_cut = is_tail || first.row || first.column, .text.arena = arena};
    for (size_t row = first.row; row < screen.lines.count; row++) {
        const Line *line = &screen.lines.items[row];
        if (row > first.row)
            add_cell(&spans, (Cell){.text = "\n", .size = 1});
        for (size_t column = row == first.row ? first.column : 0; column < line->count; column++)
            add_cell(&spans, line->items[column]);
    }
    end_span(&spans);
    return spans.result;
}
