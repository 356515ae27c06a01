#include "http/form_body.h"

#include <string.h>
#include <strings.h>

#include "base/unicode.h"

enum {
    BOUNDARY_LIMIT = 70,
    PART_HEADER_LIMIT = 4096
};

// The parameter of a header such as `form-data; name="a;b"`. Browsers write a quote inside a value as %22 and leave
// backslashes alone, so a value ends at the next quote.
static const char *parameter_of(Arena *arena, const char *header, const char *name) {
    for (const char *at = strchr(header, ';'); at; at = strchr(at, ';')) {
        at += strspn(at, "; \t");
        size_t name_length = strcspn(at, "=;");
        bool wanted = name_length == strlen(name) && strncasecmp(at, name, name_length) == 0;
        at += name_length;
        if (*at != '=')
            continue;
        bool quoted = *++at == '"';
        at += quoted;
        size_t length = strcspn(at, quoted ? "\"" : "; \t");
        if (wanted)
            return text_slice(arena, at, length);
        at += length;
    }
    return NULL;
}

static const char *disposition_of(Arena *arena, Bytes headers) {
    static const char NAME[] = "content-disposition:";
    TextList lines = text_split(arena, unicode_scrub(arena, headers), '\n');
    FOR_EACH_TEXT (line, lines)
        if (strncasecmp(line, NAME, strlen(NAME)) == 0)
            return text_trim(arena, line);
    return "";
}

static const char *without_folders(const char *file_name) {
    for (const char *at = file_name; at && *at; at++)
        if (*at == '/' || *at == '\\')
            file_name = at + 1;
    return file_name;
}

static bool add_part(Context *ctx, Bytes part, Form *form) {
    const char *gap = memmem(part.data, part.size < PART_HEADER_LIMIT ? part.size : PART_HEADER_LIMIT, "\r\n\r\n", 4);
    if (!gap)
        return fail(ctx, ERROR_MALFORMED, "A part of the form has no headers, or more than %d bytes of them",
                    PART_HEADER_LIMIT);
    size_t header_size = (size_t)(gap - part.data);
    const char *disposition = disposition_of(ctx->arena, (Bytes){part.data, header_size});
    const char *name = parameter_of(ctx->arena, disposition, "name");
    if (!name)
        return fail(ctx, ERROR_MALFORMED, "A part of the form has no name");
    return form_add(ctx, form, bytes_of(name), (Bytes){gap + 4, part.size - header_size - 4},
                    without_folders(parameter_of(ctx->arena, disposition, "filename")));
}

// The next delimiter that is a line of its own; content may hold lines that merely start like one.
static const char *find_delimiter(const char *from, const char *end, Bytes delimiter) {
    for (const char *at; (at = memmem(from, (size_t)(end - from), delimiter.data, delimiter.size)); from = at + 1) {
        const char *after = at + delimiter.size;
        if (end - after >= 2 && (memcmp(after, "\r\n", 2) == 0 || memcmp(after, "--", 2) == 0))
            return at;
    }
    return NULL;
}

static bool multipart_parse(Context *ctx, const char *content_type, Bytes body, Form *form) {
    const char *boundary = parameter_of(ctx->arena, content_type, "boundary");
    if (text_is_empty(boundary) || strlen(boundary) > BOUNDARY_LIMIT)
        return fail(ctx, ERROR_MALFORMED, "The form's boundary must have 1 to %d characters", BOUNDARY_LIMIT);
    Bytes delimiter = bytes_of(text_format(ctx->arena, "\r\n--%s", boundary));
    const char *end = body.data + body.size;

    // The first delimiter needs no line break before it.
    Bytes first = {delimiter.data + 2, delimiter.size - 2};
    const char *at = find_delimiter(body.data, end, first);
    at = at ? at + first.size : NULL;
    while (at && *at != '-') {
        const char *next = find_delimiter(at, end, delimiter);
        if (next && !add_part(ctx, (Bytes){at, (size_t)(next - at)}, form))
            return false;
        at = next ? next + delimiter.size : NULL;
    }
    return at || fail(ctx, ERROR_MALFORMED, "The form is cut off: its closing boundary is missing");
}

static bool has_media_type(const char *content_type, const char *type) {
    size_t length = strlen(type);
    return strncasecmp(content_type, type, length) == 0 &&
           (!content_type[length] || strchr("; ", content_type[length]));
}

bool form_parse_body(Context *ctx, const char *content_type, Bytes body, Form *form) {
    content_type = text_or(content_type, "");
    if (has_media_type(content_type, "multipart/form-data"))
        return multipart_parse(ctx, content_type, body, form);
    if (!body.size || has_media_type(content_type, "application/x-www-form-urlencoded"))
        return form_parse_query(ctx, body, form);
    return fail(ctx, ERROR_MALFORMED,
                "A form must be sent as application/x-www-form-urlencoded or multipart/form-data");
}
