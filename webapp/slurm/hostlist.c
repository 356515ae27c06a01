#include "slurm/hostlist.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"

#define SEPARATORS ", \t\r\n"

enum {
    DIGIT_LIMIT = 18
};

typedef struct {
    int64_t first;
    int64_t last;
    int width;
} Range;

// "gpu-[1,3-4]": some text and the numbers that follow it.
typedef struct {
    const char *prefix;
    LIST_OF(Range) ranges;
    size_t count;
    size_t widest; // of the numbers, in digits
} Group;

// One entry of a list: groups, then plain text.
typedef struct {
    LIST_OF(Group) groups;
    const char *suffix;
    size_t count;
    size_t longest; // of the names
} Pattern;

typedef struct {
    Context *ctx;
    const char *field;
    const char *at;
    size_t limit;
} Parser;

static bool fail_too_many(const Parser *parser) {
    return fail_field(parser->ctx, parser->field, "A hostlist may name at most %zu hosts here", parser->limit);
}

static bool read_number(Parser *parser, int64_t *number) {
    size_t digits = strspn(parser->at, "0123456789");
    const char *text = text_slice(parser->ctx->arena, parser->at, digits);
    parser->at += digits;
    return digits <= DIGIT_LIMIT && text_to_int(text, 0, INT64_MAX, number);
}

static bool read_range(Parser *parser, Range *range) {
    const char *start = parser->at;
    if (!read_number(parser, &range->first))
        return false;
    range->width = (int)(parser->at - start);
    range->last = range->first;
    if (*parser->at == '-') {
        parser->at++;
        if (!read_number(parser, &range->last))
            return false;
    }
    return range->first <= range->last && (*parser->at == ',' || *parser->at == ']');
}

static size_t width_of(const Range *range) {
    int digits = 1;
    for (int64_t rest = range->last; rest >= 10; rest /= 10)
        digits++;
    return (size_t)(digits > range->width ? digits : range->width);
}

static bool read_ranges(Parser *parser, Group *group) {
    while (*parser->at++ != ']') {
        Range *range = LIST_PUSH(parser->ctx->arena, &group->ranges);
        if (!read_range(parser, range))
            return fail_field(parser->ctx, parser->field,
                              "In a hostlist, brackets hold numbers and rising ranges, as in gpu-[01-04,07]");
        group->count += (size_t)(range->last - range->first) + 1;
        group->widest = width_of(range) > group->widest ? width_of(range) : group->widest;
        if (group->count > parser->limit)
            return fail_too_many(parser);
    }
    return true;
}

static bool read_pattern(Parser *parser, Pattern *pattern) {
    pattern->count = 1;
    for (;;) {
        size_t length = strcspn(parser->at, SEPARATORS "[]");
        pattern->suffix = text_slice(parser->ctx->arena, parser->at, length);
        parser->at += length;
        pattern->longest += length;
        if (pattern->longest > HOSTLIST_NAME_LIMIT)
            return fail_field(parser->ctx, parser->field, "A name may have at most %d characters", HOSTLIST_NAME_LIMIT);
        if (*parser->at == ']')
            return fail_field(parser->ctx, parser->field, "The hostlist closes a bracket that it never opened");
        if (*parser->at != '[')
            return true;
        Group *group = LIST_PUSH(parser->ctx->arena, &pattern->groups);
        group->prefix = pattern->suffix;
        if (!read_ranges(parser, group))
            return false;
        pattern->longest += group->widest;
        if (__builtin_mul_overflow(pattern->count, group->count, &pattern->count) || pattern->count > parser->limit)
            return fail_too_many(parser);
    }
}

static void add_number(Buffer *name, const Group *group, size_t place) {
    const Range *range = group->ranges.items;
    for (; place > (size_t)(range->last - range->first); range++)
        place -= (size_t)(range->last - range->first) + 1;
    buffer_format(name, "%s%0*" PRId64, group->prefix, range->width, range->first + (int64_t)place);
}

// With several brackets in one name, Slurm counts through the last one fastest, and then the others from the left.
static const char *name_at(Arena *arena, const Pattern *pattern, size_t index) {
    Buffer name = {.arena = arena};
    if (pattern->groups.count) {
        const Group *last = &pattern->groups.items[pattern->groups.count - 1];
        size_t rest = index / last->count;
        for (const Group *group = pattern->groups.items; group < last; group++) {
            add_number(&name, group, rest % group->count);
            rest /= group->count;
        }
        add_number(&name, last, index % last->count);
    }
    buffer_add(&name, pattern->suffix);
    return buffer_text(&name);
}

bool hostlist_expand(Context *ctx, const char *field, const char *text, size_t limit, TextList *names) {
    Parser parser = {ctx, field, text_or(text, ""), limit};
    LIST_OF(Pattern) patterns = {0};
    size_t count = 0;
    *names = (TextList){0};
    while (*(parser.at += strspn(parser.at, SEPARATORS))) {
        Pattern *pattern = LIST_PUSH(ctx->arena, &patterns);
        if (!read_pattern(&parser, pattern))
            return false;
        if (pattern->count > limit - count)
            return fail_too_many(&parser);
        count += pattern->count;
    }
    for (size_t p = 0; p < patterns.count; p++)
        for (size_t i = 0; i < patterns.items[p].count; i++)
            text_list_add(ctx->arena, names, name_at(ctx->arena, &patterns.items[p], i));
    return true;
}

// The length of the text before the name's final number; all of it where there is no such number.
static size_t stem_length(const char *name) {
    size_t length = strlen(name);
    size_t stem = length;
    while (stem && isdigit((unsigned char)name[stem - 1]))
        stem--;
    return length - stem > DIGIT_LIMIT ? length : stem;
}

static bool follows(Arena *arena, const char *number, const char *next) {
    int64_t value = 0;
    return text_to_int(number, 0, INT64_MAX - 1, &value) &&
           text_equal(next, text_format(arena, "%0*" PRId64, (int)strlen(number), value + 1));
}

static void add_ranges(Buffer *out, const char *const *names, size_t count, size_t stem) {
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && follows(out->arena, names[last] + stem, names[last + 1] + stem))
            last++;
        buffer_format(out, "%s%s", first ? "," : "", names[first] + stem);
        if (last > first)
            buffer_format(out, "-%s", names[last] + stem);
    }
}

const char *hostlist_compress(Arena *arena, TextList names) {
    Buffer out = {.arena = arena};
    for (size_t first = 0, end = 1; first < names.count; first = end++) {
        const char *name = names.items[first];
        size_t stem = stem_length(name);
        while (name[stem] && end < names.count && stem_length(names.items[end]) == stem && names.items[end][stem] &&
               strncmp(name, names.items[end], stem) == 0)
            end++;
        buffer_add(&out, first ? "," : "");
        if (end == first + 1) {
            buffer_add(&out, name);
            continue;
        }
        buffer_format(&out, "%.*s[", (int)stem, name);
        add_ranges(&out, names.items + first, end - first, stem);
        buffer_add_char(&out, ']');
    }
    return buffer_text(&out);
}

TextList hostlist_reported(Arena *arena, const char *hostlist, size_t limit) {
    Context quiet = {.arena = arena};
    TextList names;
    return hostlist_expand(&quiet, "nodes", hostlist, limit, &names) ? names : (TextList){0};
}
