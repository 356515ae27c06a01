#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/buffer.h"
#include "base/unicode.h"
#include "slurm/conf.h"

#define SPACES " \t\v\f"
#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    KEY_LIMIT = 64,
    FAULTS_NAMED = 100,
};

static const char *with_straight_quotes(Arena *arena, const char *text) {
    Buffer plain = {.arena = arena};
    while (*text) {
        bool curly = text_starts_with(text, "\u201c") || text_starts_with(text, "\u201d");
        buffer_add_bytes(&plain, curly ? "\"" : text, 1);
        text += curly ? strlen("\u201c") : 1;
    }
    return buffer_text(&plain);
}

const char *conf_tidy(Arena *arena, const char *text) {
    const char *unix_text = unicode_from_file(arena, bytes_of(text));
    TextList lines = text_split(arena, unix_text ? unix_text : text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        // After a backslash, the next line's indentation is what keeps two settings apart.
        int indent = (int)strspn(lines.items[i], SPACES);
        const char *rest = with_straight_quotes(arena, unicode_tidy(arena, lines.items[i]));
        lines.items[i] = text_format(arena, "%.*s%s", *rest ? indent : 0, lines.items[i], rest);
    }
    while (lines.count && !*lines.items[lines.count - 1])
        lines.count--;
    return text_join(arena, lines, "\n");
}

// Adds the line without its comment and escapes. True where it goes on in the next one.
static bool add_unescaped(Buffer *joined, const char *line) {
    for (; *line && *line != '#'; line++) {
        if (*line == '\\') {
            const char *next = line + 1 + strspn(line + 1, SPACES);
            if (!*next || (*next == '#' && next > line + 1))
                return true;
            line++;
        }
        buffer_add_char(joined, *line);
    }
    return false;
}

static bool starts_with_include(const char *text) {
    size_t length = strspn(text, KEY_CHARACTERS);
    return length == strlen("include") && strncasecmp(text, "include", length) == 0;
}

// Moves `*text` past the value. NULL where quotes do not enclose the whole of it.
static const char *take_value(Arena *arena, const char **text) {
    bool quoted = **text == '"';
    const char *start = *text + quoted;
    size_t length = strcspn(start, quoted ? "\"" : "\"" SPACES);
    if (quoted != (start[length] == '"'))
        return NULL;
    *text = start + length + quoted;
    return !**text || isspace((unsigned char)**text) ? text_slice(arena, start, length) : NULL;
}

// Gives what is wrong with the setting at `*text`, or NULL after taking it.
static const char *take_setting(Arena *arena, const char **text, ConfSetting *setting) {
    if (starts_with_include(*text))
        return "Include is not allowed, as a missing file hangs the controller. Paste the file's lines here";
    size_t length = strspn(*text, KEY_CHARACTERS);
    const char *sign = *text + length + strspn(*text + length, SPACES);
    if (!length || length > KEY_LIMIT || *sign != '=')
        return "Expected Key=Value. A value with spaces needs double quotes";
    setting->key = text_slice(arena, *text, length);
    *text = sign + 1 + strspn(sign + 1, SPACES);
    if (!**text)
        return text_format(arena, "%s has no value", setting->key);
    setting->value = take_value(arena, text);
    if (!setting->value)
        return text_format(arena, "Double quotes must enclose the whole value of %s", setting->key);
    return unicode_has_control(setting->value) ? text_format(arena, "%s holds a control character", setting->key)
                                               : NULL;
}

// Gives the line's first fault, or NULL after taking all its settings.
static const char *parse_line(Arena *arena, const char *text, int line, ConfVeto *veto, ConfSettings *settings) {
    while (*(text += strspn(text, SPACES))) {
        ConfSetting setting = {.line = line};
        const char *fault = take_setting(arena, &text, &setting);
        if (!fault && veto)
            fault = veto(arena, setting.key);
        if (fault)
            return fault;
        if (settings->count == CONF_SETTING_LIMIT)
            return text_format(arena, "At most %d settings are allowed", CONF_SETTING_LIMIT);
        *LIST_PUSH(arena, settings) = setting;
    }
    return NULL;
}

static bool refuse(Context *ctx, const char *field, TextList faults) {
    if (faults.count > FAULTS_NAMED) {
        int64_t others = (int64_t)faults.count - FAULTS_NAMED;
        faults.count = FAULTS_NAMED;
        text_list_format(ctx->arena, &faults, "And %s", text_count(ctx->arena, others, "more line"));
    }
    return fail_field(ctx, field, "%s", text_join(ctx->arena, faults, "\n"));
}

bool conf_parse_vetoing(Context *ctx, const char *field, const char *text, ConfVeto *veto, ConfSettings *settings) {
    *settings = (ConfSettings){0};
    if (bytes_of(text).size > (size_t)CONF_TEXT_KIB * 1024)
        return fail_field(ctx, field, "At most %d KiB are allowed", CONF_TEXT_KIB);
    TextList lines = text_split(ctx->arena, conf_tidy(ctx->arena, text), '\n');
    TextList faults = {0};
    for (size_t i = 0; i < lines.count; i++) {
        int first = (int)i + 1;
        Buffer joined = {.arena = ctx->arena};
        while (add_unescaped(&joined, lines.items[i]) && i + 1 < lines.count)
            i++;
        const char *fault = parse_line(ctx->arena, buffer_text(&joined), first, veto, settings);
        if (fault)
            text_list_format(ctx->arena, &faults, "Line %d: %s", first, fault);
    }
    return !faults.count || refuse(ctx, field, faults);
}

bool conf_parse(Context *ctx, const char *field, const char *text, ConfSettings *settings) {
    return conf_parse_vetoing(ctx, field, text, NULL, settings);
}

const ConfSetting *conf_find(ConfSettings settings, const char *key) {
    for (size_t i = settings.count; i-- > 0;)
        if (strcasecmp(settings.items[i].key, key) == 0)
            return &settings.items[i];
    return NULL;
}

const char *conf_print(Arena *arena, const char *key, const char *value) {
    const char *quote = !*value || strpbrk(value, SPACES) ? "\"" : "";
    Buffer line = {.arena = arena};
    buffer_format(&line, "%s=%s", key, quote);
    for (; *value; value++) {
        if (*value == '#' || *value == '\\')
            buffer_add_char(&line, '\\');
        buffer_add_char(&line, *value);
    }
    buffer_add(&line, quote);
    return buffer_text(&line);
}
