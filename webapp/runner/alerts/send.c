#include "runner/alerts/send.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>

#include "base/cidr.h"
#include "base/secret.h"
#include "base/settings.h"
#include "model/alerts/webhook_policy.h"
#include "runner/alerts/wording.h"

enum {
    ANSWER_LIMIT = 64 * 1024,
    CONNECT_LIMIT_MS = 10 * SECOND_MS,
    REPLY_CODE_SIZE = 3,
};

typedef struct {
    Context *ctx;
    CURL *curl;
    const AlertChannel *channel;
    const Delivery *delivery;
    json_t *message;
    const char *mail;         // with its headers
    struct curl_slist *lines; // a webhook's headers, or a mail's recipients
    size_t received;
    TextList replies; // the mail server's codes, up to its go-ahead for the text
    bool text_was_asked_for;
    bool has_proxy; // for public addresses, which are then not connected to from here
    bool address_refused;
    bool address_allowed;
} Sending;

// Keeps webhooks away from the console's own network. libcurl calls this with each address that it is about to connect
// to, so a name cannot pass a check with one address and then resolve to another.
static curl_socket_t open_if_allowed(void *data, curlsocktype purpose, struct curl_sockaddr *peer) {
    (void)purpose;
    Sending *sending = data;
    char address[NI_MAXHOST];
    Arena *arena = sending->ctx->arena;
    const char *ranges = sending->ctx->settings->webhook_ranges;
    if (getnameinfo(&peer->addr, peer->addrlen, address, sizeof address, NULL, 0, NI_NUMERICHOST) != 0 ||
        !webhook_may_reach(arena, address, ranges)) {
        sending->address_refused = true;
        return CURL_SOCKET_BAD;
    }
    if (sending->has_proxy && webhook_may_reach(arena, address, NULL))
        return CURL_SOCKET_BAD;
    sending->address_allowed = true;
    return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

static size_t discard(const char *bytes, size_t size, size_t count, void *data) {
    (void)bytes;
    Sending *sending = data;
    sending->received += size * count;
    return sending->received > ANSWER_LIMIT ? 0 : size * count;
}

// libcurl does not say which recipients were refused, but it shows each line of the mail server's as a header.
static size_t note_reply(const char *line, size_t size, size_t count, void *data) {
    Sending *sending = data;
    bool ends_a_reply = size * count > REPLY_CODE_SIZE && line[REPLY_CODE_SIZE] != '-';
    if (ends_a_reply && !sending->text_was_asked_for) {
        const char *code = text_slice(sending->ctx->arena, line, REPLY_CODE_SIZE);
        sending->text_was_asked_for = text_equal(code, "354");
        if (!sending->text_was_asked_for)
            text_list_add(sending->ctx->arena, &sending->replies, code);
    }
    return discard(line, size, count, data);
}

// The last replies before the text are those to the recipients, in their order.
static TextList refused_recipients(const Sending *sending) {
    TextList recipients = sending->channel->recipients;
    TextList replies = sending->replies;
    TextList refused = {0};
    for (size_t i = 0; i < recipients.count && replies.count >= recipients.count; i++)
        if (!text_starts_with(replies.items[replies.count - recipients.count + i], "2"))
            text_list_add(sending->ctx->arena, &refused, recipients.items[i]);
    return refused;
}

static void add_line(Sending *sending, const char *start, const char *rest) {
    sending->lines = curl_slist_append(sending->lines, text_format(sending->ctx->arena, "%s%s", start, rest));
}

// `status` is the last that the other side gave, or 0.
static CURLcode perform(Sending *sending, const char *url, const char *protocols, long *status) {
    CURL *curl = sending->curl;
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, protocols);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L); // does not wait for a name server past the time limit
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, (long)CONNECT_LIMIT_MS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)DELIVERY_TIME_LIMIT_MS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, sending);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, sending->channel->kind == CHANNEL_MAIL ? note_reply : discard);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, sending);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    return code;
}

// The proxy resolves the name, perhaps to an address that this host would refuse. So it carries only TLS, where nothing
// is sent to a server that lacks a certificate for the name.
static CURLcode perform_by_proxy(Sending *sending, const char *url, long *status) {
    curl_easy_setopt(sending->curl, CURLOPT_PROXY, sending->ctx->settings->https_proxy);
    curl_easy_setopt(sending->curl, CURLOPT_OPENSOCKETFUNCTION, NULL);
    return perform(sending, url, "https", status);
}

static Attempt judge_answer(Arena *arena, long status) {
    const char *answer = text_format(arena, "HTTP %ld", status);
    if (status < 300)
        return (Attempt){ATTEMPT_DELIVERED, .result = answer};
    if (status < 400)
        return (Attempt){ATTEMPT_REFUSED, .result = text_format(arena, "%s: redirects are not followed", answer)};
    return (Attempt){status >= 500 || status == 408 || status == 429 ? ATTEMPT_FAILED : ATTEMPT_REFUSED,
                     .result = answer};
}

static Attempt send_webhook(Sending *sending) {
    Context *ctx = sending->ctx;
    const AlertChannel *channel = sending->channel;
    Bytes url;
    Bytes secret = {0};
    if (!secret_open(ctx, channel->sealed_url, &url) ||
        (channel->sealed_secret && !secret_open(ctx, channel->sealed_secret, &secret)))
        return (Attempt){ATTEMPT_FAILED, .result = error_take(ctx).message};
    json_object_set_new(sending->message, "id", json_string(sending->delivery->public_id));
    const char *body = channel->kind == CHANNEL_SLACK ? wording_slack(ctx->arena, sending->message)
                                                      : json_print(ctx->arena, sending->message);
    const char *timestamp = text_format(ctx->arena, "%" PRId64, ctx->now / SECOND_MS);
    add_line(sending, "Content-Type: ", "application/json");
    add_line(sending, "Expect:", "");
    add_line(sending, "Drover-Delivery: ", sending->delivery->public_id);
    add_line(sending, "Drover-Timestamp: ", timestamp);
    if (secret.size)
        add_line(sending, "Drover-Signature: ", wording_signature(ctx->arena, secret, timestamp, body));
    curl_easy_setopt(sending->curl, CURLOPT_HTTPHEADER, sending->lines);
    curl_easy_setopt(sending->curl, CURLOPT_USERAGENT, "Drover");
    curl_easy_setopt(sending->curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(sending->curl, CURLOPT_OPENSOCKETFUNCTION, open_if_allowed);
    curl_easy_setopt(sending->curl, CURLOPT_OPENSOCKETDATA, sending);
    sending->has_proxy = !text_is_empty(ctx->settings->https_proxy) && strncasecmp(url.data, "https:", 6) == 0;
    long status = 0;
    CURLcode code = perform(sending, url.data, "http,https", &status);
    bool is_by_proxy = sending->has_proxy && !sending->address_refused && !sending->address_allowed;
    if (is_by_proxy)
        code = perform_by_proxy(sending, url.data, &status);
    // The status decides, even where the rest of the answer was too long or too slow.
    if (status >= 200)
        return judge_answer(ctx->arena, status);
    if (sending->address_refused && !sending->address_allowed)
        return (Attempt){ATTEMPT_REFUSED, .result =
                                              "Not sent: the host has no public address. An operator can allow its "
                                              "address in the setting webhook_ranges"};
    return (Attempt){ATTEMPT_FAILED, .result = text_format(ctx->arena, "%s%s", is_by_proxy ? "Through the proxy: " : "",
                                                           curl_easy_strerror(code))};
}

static Attempt judge_mail(Arena *arena, CURLcode code, long status) {
    if (code == CURLE_OK)
        return (Attempt){ATTEMPT_DELIVERED, .result = "The mail server took it"};
    if (code == CURLE_USE_SSL_FAILED)
        return (Attempt){ATTEMPT_FAILED,
                         .result = "Not sent: the mail server offers no TLS, and credentials never go without"};
    if (code == CURLE_LOGIN_DENIED)
        return (Attempt){ATTEMPT_FAILED,
                         .result = "The mail server refused the operator's smtp_user and smtp_password"};
    if (status >= 400)
        return (Attempt){status >= 500 ? ATTEMPT_REFUSED : ATTEMPT_FAILED,
                         .result = text_format(arena, "The mail server answered %ld", status)};
    return (Attempt){ATTEMPT_FAILED, .result = text_format(arena, "Mail server: %s", curl_easy_strerror(code))};
}

// libcurl greets with the URL's path, or else with the host's short name, which strict servers refuse.
static const char *url_with_greeting(Arena *arena, const Settings *settings) {
    const char *server = strstr(settings->smtp_url, "://") + strlen("://");
    const char *path = server + strcspn(server, "/");
    if (strlen(path) > 1)
        return settings->smtp_url;
    const char *name = web_url_host(arena, settings->public_url);
    if (!name || !strchr(name, '.') || cidr_normalize(arena, name))
        name = strrchr(settings->mail_from, '@') + 1;
    return text_format(arena, "%.*s/%s", (int)(path - settings->smtp_url), settings->smtp_url, name);
}

static Attempt send_mail(Sending *sending) {
    Arena *arena = sending->ctx->arena;
    const Settings *settings = sending->ctx->settings;
    TextList recipients = sending->channel->recipients;
    char *mail = text_copy(arena, sending->mail);
    FILE *source = fmemopen(mail, strlen(mail), "r");
    if (!source)
        return (Attempt){ATTEMPT_FAILED, .result = "The console is out of memory"};
    FOR_EACH_TEXT (recipient, recipients)
        add_line(sending, "", recipient);
    CURL *curl = sending->curl;
    curl_easy_setopt(curl, CURLOPT_MAIL_FROM, settings->mail_from);
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT, sending->lines);
    curl_easy_setopt(curl, CURLOPT_MAIL_RCPT_ALLLOWFAILS, 1L); // one closed mailbox must not cost the others the alert
    curl_easy_setopt(curl, CURLOPT_USE_SSL, (long)(settings->smtp_user ? CURLUSESSL_ALL : CURLUSESSL_TRY));
    curl_easy_setopt(curl, CURLOPT_USERNAME, settings->smtp_user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, settings->smtp_password);
    curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
    curl_easy_setopt(curl, CURLOPT_READDATA, source);
    long status = 0;
    CURLcode code = perform(sending, url_with_greeting(arena, settings), "smtp,smtps", &status);
    fclose(source);
    TextList refused = code == CURLE_OK ? refused_recipients(sending) : (TextList){0};
    if (refused.count)
        return (Attempt){ATTEMPT_DELIVERED, .result = "The mail server took it for only some recipients",
                         .refused = refused};
    return judge_mail(arena, code, status);
}

static Attempt send_by_curl(Sending sending, Attempt (*send)(Sending *)) {
    sending.curl = curl_easy_init();
    curl_easy_setopt(sending.curl, CURLOPT_PROXY, "");
    Attempt attempt = send(&sending);
    curl_easy_cleanup(sending.curl);
    curl_slist_free_all(sending.lines);
    return attempt;
}

Attempt send_job_mail(Context *ctx, const JobMail *mail) {
    AlertChannel channel = {.kind = CHANNEL_MAIL};
    text_list_add(ctx->arena, &channel.recipients, mail->to);
    const char *text = wording_job_mail(ctx->arena, mail, ctx->settings->mail_from, ctx->settings->public_url);
    return send_by_curl((Sending){.ctx = ctx, .channel = &channel, .mail = text}, send_mail);
}

Attempt send_delivery(Context *ctx, const AlertChannel *channel, const Delivery *delivery) {
    if (channel->problem)
        return (Attempt){ATTEMPT_REFUSED, .result = channel->problem};
    json_t *message = json_parse(ctx, bytes_of(delivery->message));
    if (!message)
        return (Attempt){ATTEMPT_REFUSED, .result = error_take(ctx).message};
    Sending sending = {.ctx = ctx, .channel = channel, .delivery = delivery, .message = message};
    if (channel->kind != CHANNEL_MAIL)
        return send_by_curl(sending, send_webhook);
    sending.mail = wording_mail(ctx->arena, delivery, message, ctx->settings->mail_from, channel->recipients);
    return send_by_curl(sending, send_mail);
}
