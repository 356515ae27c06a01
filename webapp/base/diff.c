#include "base/diff.h"

enum {
    CONTEXT_LINES = 2,
    CELL_LIMIT = 2 * 1000 * 1000, // past it, all between the first and the last change counts as replaced
};

static TextList lines_of(Arena *arena, const char *text) {
    TextList lines = text_split(arena, text, '\n');
    if (lines.count && !*lines.items[lines.count - 1])
        lines.count--;
    return lines;
}

static void add(Arena *arena, TextList *marked, char mark, const char *line) {
    text_list_format(arena, marked, "%c%s", mark, line);
}

// For each pair of places, the length of the longest run of lines that the two rests share. NULL where too large.
static uint16_t *shared_lengths(Arena *arena, TextList old, TextList new) {
    size_t width = new.count + 1;
    if ((old.count + 1) * width > CELL_LIMIT)
        return NULL;
    uint16_t *lengths = ARENA_ARRAY(arena, uint16_t, (old.count + 1) * width);
    for (size_t i = old.count; i-- > 0;) {
        for (size_t j = new.count; j-- > 0;) {
            uint16_t *cell = &lengths[i * width + j];
            if (text_equal(old.items[i], new.items[j]))
                *cell = (uint16_t)(cell[width + 1] + 1);
            else
                *cell = cell[width] > cell[1] ? cell[width] : cell[1];
        }
    }
    return lengths;
}

static void mark_middle(Arena *arena, TextList *marked, TextList old, TextList new) {
    const uint16_t *lengths = shared_lengths(arena, old, new);
    size_t width = new.count + 1;
    for (size_t i = 0, j = 0; i < old.count || j < new.count;) {
        bool both = i < old.count && j < new.count;
        if (both && lengths && text_equal(old.items[i], new.items[j])) {
            add(arena, marked, ' ', old.items[i++]);
            j++;
        } else if (both ? !lengths || lengths[(i + 1) * width + j] >= lengths[i * width + j + 1] : i < old.count) {
            add(arena, marked, '-', old.items[i++]);
        } else {
            add(arena, marked, '+', new.items[j++]);
        }
    }
}

static TextList part(TextList lines, size_t head, size_t tail) {
    return lines.count ? (TextList){.items = lines.items + head, .count = lines.count - head - tail} : lines;
}

static TextList mark_all(Arena *arena, TextList old, TextList new) {
    TextList marked = {0};
    size_t shorter = old.count < new.count ? old.count : new.count;
    size_t head = 0;
    size_t tail = 0;
    while (head < shorter && text_equal(old.items[head], new.items[head]))
        add(arena, &marked, ' ', old.items[head++]);
    while (head + tail < shorter && text_equal(old.items[old.count - 1 - tail], new.items[new.count - 1 - tail]))
        tail++;
    mark_middle(arena, &marked, part(old, head, tail), part(new, head, tail));
    for (size_t i = old.count - tail; i < old.count; i++)
        add(arena, &marked, ' ', old.items[i]);
    return marked;
}

static bool is_near_change(TextList marked, size_t place) {
    for (size_t i = place < CONTEXT_LINES ? 0 : place - CONTEXT_LINES; i <= place + CONTEXT_LINES; i++)
        if (i < marked.count && marked.items[i][0] != ' ')
            return true;
    return false;
}

TextList diff_lines(Arena *arena, const char *before, const char *after) {
    TextList marked = mark_all(arena, lines_of(arena, before), lines_of(arena, after));
    TextList shown = {0};
    for (size_t i = 0; i < marked.count; i++) {
        if (!is_near_change(marked, i))
            continue;
        if (shown.count && !is_near_change(marked, i - 1))
            text_list_add(arena, &shown, "...");
        text_list_add(arena, &shown, marked.items[i]);
    }
    return shown;
}
