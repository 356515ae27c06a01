#include "model/catalog/package_names.h"

#include <string.h>

#include "base/unicode.h"

// To apt, a hyphen at the start means an option, and one at the end means "remove".
const Pattern PACKAGE_NAME = {"^[a-z0-9][a-z0-9.+-]*[a-z0-9+]$", 100,
                              "names of lowercase letters, digits and . + -, without a version"};

static TextList words_of_line(Arena *arena, const char *line) {
    char *text = text_lower(arena, text_slice(arena, line, strcspn(line, "#")));
    for (char *at = text; (at = strpbrk(at, ",;\\"));)
        *at = ' ';
    return text_words(arena, text);
}

TextList package_names_read(Context *ctx, const char *field, TextList typed) {
    Arena *arena = ctx->arena;
    TextList lines = text_split(arena, unicode_tidy(arena, text_join(arena, typed, "\n")), '\n');
    TextList names = {0};
    FOR_EACH_TEXT (line, lines) {
        TextList words = words_of_line(arena, line);
        FOR_EACH_TEXT (word, words) {
            if (text_list_has(names, word))
                continue;
            if (names.count == FURTHER_PACKAGE_LIMIT)
                fail_field(ctx, field, "Name at most %d packages", FURTHER_PACKAGE_LIMIT);
            if (names.count == FURTHER_PACKAGE_LIMIT || !pattern_check(ctx, field, "package", &PACKAGE_NAME, word))
                return (TextList){0};
            text_list_add(arena, &names, word);
        }
    }
    return names;
}
