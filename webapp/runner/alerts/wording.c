#include "runner/alerts/wording.h"

#include <sodium.h>
#include <string.h>
#include <time.h>

enum {
    LINES_LIMIT = 20,
    MAIL_LINE_LIMIT = 72,
    DATE_SIZE = 40,
};

static const char *details_of(Arena *arena, const json_t *message) {
    Buffer out = {.arena = arena};
    const json_t *alerts = json_object_get(message, "alerts");
    size_t count = json_array_size(alerts);
    for (size_t i = 0; i < count && i < LINES_LIMIT; i++) {
        const json_t *alert = json_array_get(alerts, i);
        const char *outcome = json_get_text(alert, "outcome");
        buffer_format(&out, "%s: %s%s\n", json_get_text(alert, "subject"),
                      outcome ? text_format(arena, "%s. It was: ", outcome) : "", json_get_text(alert, "summary"));
        if (json_get_text(alert, "incident_url"))
            buffer_format(&out, "%s\n", json_get_text(alert, "incident_url"));
    }
    if (count > LINES_LIMIT)
        buffer_format(&out, "The console lists %zu more.\n", count - LINES_LIMIT);
    if (!count)
        buffer_add(&out, "This is a test. Nothing is wrong.\n");
    if (json_get_bool(message, "simulated_gpus"))
        buffer_add(&out, "This cluster's GPUs are simulated.\n");
    return buffer_text(&out);
}

static void add_quoted_printable(Buffer *out, const char *text) {
    size_t line_start = out->size;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '\n' || out->size - line_start >= MAIL_LINE_LIMIT) {
            buffer_add(out, *at == '\n' ? "\r\n" : "=\r\n");
            line_start = out->size;
        }
        if ((*at > ' ' && *at <= '~' && *at != '=') || (*at == ' ' && at[1] != '\n'))
            buffer_add_char(out, (char)*at);
        else if (*at != '\n')
            buffer_format(out, "=%02X", *at);
    }
}

const char *wording_mail(Arena *arena, const Delivery *delivery, const json_t *message, const char *from, TextList to) {
    char date[DATE_SIZE];
    time_t seconds = delivery->created_at / SECOND_MS;
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S +0000", gmtime_r(&seconds, &(struct tm){0}));
    const char *title = json_get_text(message, "title");
    Buffer out = {.arena = arena};
    buffer_format(&out, "Date: %s\r\nFrom: Drover <%s>\r\nTo: %s\r\nSubject: [Drover] %s\r\nMessage-ID: <%s%s>\r\n",
                  date, from, text_join(arena, to, ",\r\n "), title, delivery->public_id, strchr(from, '@'));
    buffer_add(&out,
               "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n"
               "Content-Transfer-Encoding: quoted-printable\r\n\r\n");
    add_quoted_printable(
        &out, text_format(arena, "%s\n\n%s\n%s\n", title, details_of(arena, message), json_get_text(message, "url")));
    return buffer_text(&out);
}

static const char *slack_escape(Arena *arena, const char *text) {
    static const char *const ENTITIES[] = {['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    Buffer out = {.arena = arena};
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < COUNT_OF(ENTITIES) && ENTITIES[*at])
            buffer_add(&out, ENTITIES[*at]);
        else
            buffer_add_char(&out, (char)*at);
    }
    return buffer_text(&out);
}

const char *wording_slack(Arena *arena, const json_t *message) {
    const char *text = text_format(arena, "%s\n%s", json_get_text(message, "title"), details_of(arena, message));
    text = text_format(arena, "%s%s", text, json_get_text(message, "url"));
    // Without mrkdwn, the asterisks and backticks of a job's name stay what they are. Slack links a bare URL itself.
    return json_print(arena, JSON_MAKE(arena, "{s:s, s:b, s:b}", "text", slack_escape(arena, text), "mrkdwn", false,
                                       "unfurl_links", false));
}

const char *wording_signature(Arena *arena, Bytes secret, const char *timestamp, const char *body) {
    const char *signed_text = text_format(arena, "%s.%s", timestamp, body);
    crypto_auth_hmacsha256_state state;
    unsigned char mac[crypto_auth_hmacsha256_BYTES];
    char hexadecimal[2 * sizeof mac + 1];
    crypto_auth_hmacsha256_init(&state, (const unsigned char *)secret.data, secret.size);
    crypto_auth_hmacsha256_update(&state, (const unsigned char *)signed_text, strlen(signed_text));
    crypto_auth_hmacsha256_final(&state, mac);
    return text_format(arena, "v1=%s", sodium_bin2hex(hexadecimal, sizeof hexadecimal, mac, sizeof mac));
}
