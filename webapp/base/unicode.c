#include "base/unicode.h"

#include <glib.h>
#include <iconv.h>
#include <string.h>

#include "base/text.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

// The longer marks come first, since one of them begins as a shorter one does.
static const struct {
    Bytes mark;
    const char *encoding;
} MARKS[] = {
    {{"\xFF\xFE\0\0", 4}, "UTF-32LE"},
    {{"\0\0\xFE\xFF", 4}, "UTF-32BE"},
    {{"\xFF\xFE", 2}, "UTF-16LE"},
    {{"\xFE\xFF", 2}, "UTF-16BE"},
};

size_t unicode_valid_size(Bytes bytes) {
    const char *end = bytes.data;
    g_utf8_validate_len(bytes.data, bytes.size, &end);
    return (size_t)(end - bytes.data);
}

bool unicode_is_valid(Bytes bytes) {
    return g_utf8_validate_len(bytes.data, bytes.size, NULL);
}

size_t unicode_length(const char *text) {
    Bytes bytes = bytes_of(text);
    return (size_t)g_utf8_strlen(bytes.data, (gssize)bytes.size);
}

bool unicode_has_control(const char *text) {
    for (text = text_or(text, ""); *text; text++)
        if (g_ascii_iscntrl(*text))
            return true;
    return false;
}

char *unicode_scrub(Arena *arena, Bytes bytes) {
    char *text = g_utf8_make_valid(bytes.size ? bytes.data : "", (gssize)bytes.size);
    arena_defer(arena, g_free, text);
    return text;
}

static const char *declared_encoding(Bytes file) {
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (file.size >= MARKS[i].mark.size && memcmp(file.data, MARKS[i].mark.data, MARKS[i].mark.size) == 0)
            return MARKS[i].encoding;
    return "UTF-8";
}

// In place.
static char *with_unix_line_ends(char *text) {
    char *out = text;
    for (const char *in = text; *in; in++) {
        if (*in != '\r')
            *out++ = *in;
        else if (in[1] != '\n' && (in[1] != '\r' || in[2] != '\n'))
            *out++ = '\n';
    }
    *out = '\0';
    return text;
}

// False where `text` stops short of the file's end, at the first thing that is not text.
static bool read_text(Arena *arena, Bytes file, char **text) {
    size_t room = file.size * 2;
    char *start = arena_alloc(arena, room + 1, 1);
    char *end = start;
    iconv_t converter = iconv_open("UTF-8", declared_encoding(file));
    iconv(converter, (char **)&file.data, &file.size, &end, &room);
    iconv_close(converter);

    // iconv lets NUL pass, and numbers beyond Unicode's last.
    char *valid_end = start + unicode_valid_size((Bytes){start, (size_t)(end - start)});
    *valid_end = '\0';
    while (text_starts_with(start, BYTE_ORDER_MARK))
        start += strlen(BYTE_ORDER_MARK);
    *text = with_unix_line_ends(start);
    return !file.size && valid_end == end;
}

char *unicode_from_file(Arena *arena, Bytes file) {
    char *text;
    return read_text(arena, file, &text) ? text : NULL;
}

const char *unicode_file_fault(Arena *arena, Bytes file) {
    char *text;
    if (read_text(arena, file, &text))
        return NULL;
    size_t line = 1;
    for (; *text; text++)
        line += *text == '\n';
    return text_format(arena, "Line %zu is not %s text. Save the file as UTF-8", line, declared_encoding(file));
}

char *unicode_tidy(Arena *arena, const char *text) {
    Buffer tidy = {.arena = arena};
    for (const char *at = unicode_scrub(arena, bytes_of(text)); *at; at = g_utf8_next_char(at)) {
        gunichar code = g_utf8_get_char(at);
        if (g_unichar_type(code) == G_UNICODE_SPACE_SEPARATOR)
            buffer_add_char(&tidy, ' ');
        else if (code != 0x200B && code != 0x200E && code != 0x2060 && code != 0xFEFF)
            buffer_add_bytes(&tidy, at, (size_t)(g_utf8_next_char(at) - at));
    }
    return text_trim(arena, buffer_text(&tidy));
}
