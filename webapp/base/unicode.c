#include "base/unicode.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "base/text.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";
static const char REPLACEMENT[] = "\xEF\xBF\xBD";

// The size of the character at the start of the bytes, or 0 where there is no well-formed one.
static size_t decode(const char *start, size_t size, uint32_t *code) {
    static const uint32_t LEAST[] = {0, 1, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)start;
    size_t width = bytes[0] < 0x80 ? 1 : bytes[0] < 0xC0 ? 0 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (!width || width > size || bytes[0] > 0xF4)
        return 0;
    *code = width == 1 ? bytes[0] : bytes[0] & (0xFFU >> (width + 1));
    for (size_t i = 1; i < width; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < LEAST[width] || *code > 0x10FFFF || surrogate ? 0 : width;
}

static size_t valid_prefix(Bytes bytes) {
    size_t at = 0;
    while (at < bytes.size) {
        uint32_t code;
        size_t width = decode(bytes.data + at, bytes.size - at, &code);
        if (!width)
            break;
        at += width;
    }
    return at;
}

bool unicode_is_valid(Bytes bytes) {
    return valid_prefix(bytes) == bytes.size;
}

size_t unicode_length(const char *text) {
    size_t length = 0;
    for (text = text_or(text, ""); *text; text++)
        length += ((unsigned char)*text & 0xC0) != 0x80;
    return length;
}

bool unicode_has_control(const char *text) {
    for (text = text_or(text, ""); *text; text++)
        if ((unsigned char)*text < 0x20 || *text == 0x7F)
            return true;
    return false;
}

char *unicode_scrub(Arena *arena, Bytes bytes) {
    size_t valid = valid_prefix(bytes);
    if (valid == bytes.size)
        return text_slice(arena, bytes.data, bytes.size);
    Buffer text = {.arena = arena};
    while (valid < bytes.size) {
        buffer_add_bytes(&text, bytes.data, valid);
        buffer_add(&text, REPLACEMENT);
        bytes = (Bytes){bytes.data + valid + 1, bytes.size - valid - 1};
        valid = valid_prefix(bytes);
    }
    buffer_add_bytes(&text, bytes.data, valid);
    return text.data;
}

static const char *guess_encoding(Bytes bytes) {
    if (bytes.size >= 2 && (!memcmp(bytes.data, "\xFF\xFE", 2) || (bytes.data[0] && !bytes.data[1])))
        return "UTF-16LE";
    if (bytes.size >= 2 && (!memcmp(bytes.data, "\xFE\xFF", 2) || (!bytes.data[0] && bytes.data[1])))
        return "UTF-16BE";
    return "WINDOWS-1252";
}

static char *convert(Arena *arena, Bytes bytes) {
    iconv_t converter = iconv_open("UTF-8", guess_encoding(bytes));
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = bytes.size * 3;
    char *text = arena_alloc(arena, room + 1, 1);
    char *out = text;
    char *in = (char *)bytes.data;
    size_t outcome = iconv(converter, &in, &bytes.size, &out, &room);
    iconv_close(converter);
    return outcome != (size_t)-1 && strlen(text) == (size_t)(out - text) ? text : NULL;
}

char *unicode_from_file(Arena *arena, Bytes bytes) {
    char *text = unicode_is_valid(bytes) ? text_slice(arena, bytes.data, bytes.size) : convert(arena, bytes);
    if (!text)
        return NULL;
    while (text_starts_with(text, BYTE_ORDER_MARK))
        text += strlen(BYTE_ORDER_MARK);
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

char *unicode_tidy(Arena *arena, const char *text) {
    Buffer tidy = {.arena = arena};
    Bytes rest = bytes_of(text);
    while (rest.size) {
        uint32_t code = 0;
        size_t width = decode(rest.data, rest.size, &code);
        bool space = width && (code == 0xA0 || code == 0x202F || code == 0x3000 || (code >= 0x2000 && code <= 0x200A));
        bool invisible = width && (code == 0x200B || code == 0x200E || code == 0x2060 || code == 0xFEFF);
        width = width ? width : 1;
        if (space)
            buffer_add_char(&tidy, ' ');
        else if (!invisible)
            buffer_add_bytes(&tidy, rest.data, width);
        rest = (Bytes){rest.data + width, rest.size - width};
    }
    return text_trim(arena, buffer_text(&tidy));
}
