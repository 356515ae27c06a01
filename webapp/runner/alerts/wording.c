#include "runner/alerts/wording.h"

#include <sodium.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "base/secret.h"
#include "base/unicode.h"

enum {
    LINES_LIMIT = 20,
    MAIL_LINE_LIMIT = 72,
    DATE_SIZE = 40,
    PLAIN_SUBJECT_LIMIT = 900,
    WORD_BYTES = 39,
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

typedef struct {
    const char *id;
    Time at;
    const char *from;
    TextList to;
    const char *subject;
    const char *body;
} Letter;

static bool is_plain(const char *subject) {
    for (const unsigned char *at = (const unsigned char *)subject; *at; at++)
        if (*at < ' ' || *at > '~')
            return false;
    return strlen(subject) <= PLAIN_SUBJECT_LIMIT && !strstr(subject, "=?");
}

// What is not plain ASCII goes as the encoded words of RFC 2047, each of whole characters.
static const char *subject_header(Arena *arena, const char *subject) {
    if (is_plain(subject))
        return subject;
    TextList words = {0};
    for (size_t size; (size = unicode_valid_size((Bytes){subject, strnlen(subject, WORD_BYTES)})); subject += size)
        text_list_format(arena, &words, "=?utf-8?B?%s?=", base64_encode(arena, (Bytes){subject, size}));
    return text_join(arena, words, "\r\n ");
}

static const char *write_letter(Arena *arena, Letter letter) {
    char date[DATE_SIZE];
    time_t seconds = letter.at / SECOND_MS;
    strftime(date, sizeof date, "%a, %d %b %Y %H:%M:%S +0000", gmtime_r(&seconds, &(struct tm){0}));
    Buffer out = {.arena = arena};
    buffer_format(&out, "Date: %s\r\nFrom: Drover <%s>\r\nTo: %s\r\nSubject: %s\r\nMessage-ID: <%s%s>\r\n", date,
                  letter.from, text_join(arena, letter.to, ",\r\n "), subject_header(arena, letter.subject), letter.id,
                  strchr(letter.from, '@'));
    buffer_add(&out,
               "Auto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n"
               "Content-Transfer-Encoding: quoted-printable\r\n\r\n");
    add_quoted_printable(&out, letter.body);
    return buffer_text(&out);
}

const char *wording_mail(Arena *arena, const Delivery *delivery, const json_t *message, const char *from, TextList to) {
    const char *title = json_get_text(message, "title");
    const char *body =
        text_format(arena, "%s\n\n%s\n%s\n", title, details_of(arena, message), json_get_text(message, "url"));
    return write_letter(arena, (Letter){delivery->public_id, delivery->created_at, from, to,
                                        text_format(arena, "[Drover] %s", title), body});
}

static const char *job_details(Arena *arena, const JobMail *mail, const char *jobs_url) {
    const SlurmMail *message = &mail->message;
    Buffer out = {.arena = arena};
    buffer_format(&out, "%s\n\nCluster: %s, in the project %s\n", message->subject, mail->cluster, mail->project);
    if (*message->nodes && !text_equal(message->nodes, "(null)"))
        buffer_format(&out, "Nodes: %s\n", message->nodes);
    if (*message->folder)
        buffer_format(&out, "Folder: %s\n", message->folder);
    bool is_array = text_starts_with(message->subject, "Slurm Array Summary ");
    buffer_format(&out, "\n%s%s%s\n", jobs_url, is_array ? "?array=" : "/", message->job);
    // Without --mail-user, Slurm names the login.
    if (strchr(message->asked_recipient, '@') && strcasecmp(message->asked_recipient, mail->to) != 0)
        buffer_format(&out, "\nThe job names %s. Mail goes only to a member's own address.\n",
                      message->asked_recipient);
    return buffer_text(&out);
}

const char *wording_job_mail(Arena *arena, const JobMail *mail, const char *from, const char *public_url) {
    const char *jobs_url =
        text_format(arena, "%s/projects/%s/clusters/%s/jobs", public_url, mail->project, mail->cluster);
    Letter letter = {.id = mail->delivery.public_id, .at = mail->message.at, .from = from};
    text_list_add(arena, &letter.to, mail->to);
    if (mail->message.job) {
        letter.subject = mail->message.subject;
        letter.body = job_details(arena, mail, jobs_url);
    } else {
        letter.at = mail->delivery.created_at;
        letter.subject = text_format(arena, "Slurm on %s: %s left out", mail->cluster,
                                     text_count(arena, mail->message.left_out, "message"));
        letter.body = text_format(arena,
                                  "%s\n\nYour jobs asked for more mail than is sent: %d messages an hour about one job "
                                  "or array, %d to one member, and %d from one cluster. Without ARRAY_TASKS in "
                                  "--mail-type, an array sends one for all its tasks.\n\n%s?user=%s\n",
                                  letter.subject, JOB_MAIL_OF_A_JOB, JOB_MAIL_OF_A_MEMBER, JOB_MAIL_OF_A_CLUSTER,
                                  jobs_url, mail->login);
    }
    return write_letter(arena, letter);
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
