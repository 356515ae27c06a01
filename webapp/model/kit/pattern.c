#include "model/kit/pattern.h"

#include <regex.h>
#include <string.h>

#include "model/kit/name.h"

bool pattern_check(Context *ctx, const char *field, const char *what, const Pattern *pattern, const char *text) {
    text = text_or(text, "");
    if (strlen(text) > pattern->limit)
        return fail_field(ctx, field, "Invalid %s: use at most %zu characters", what, pattern->limit);
    regex_t compiled;
    if (regcomp(&compiled, pattern->expression, REG_EXTENDED | REG_NOSUB) != 0)
        return fail(ctx, ERROR_INTERNAL, "The pattern %s does not compile", pattern->expression);
    bool matches = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return matches ||
           fail_field(ctx, field, "Invalid %s %s: use %s", what, name_quote(ctx->arena, text), pattern->rule);
}
