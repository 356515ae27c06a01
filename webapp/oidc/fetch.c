#include "oidc/fetch.h"

#include <curl/curl.h>
#include <string.h>

#include "base/secure_url.h"
#include "base/settings.h"

enum {
    ANSWER_LIMIT = 512 * 1024,
    TIME_LIMIT_MS = 5 * SECOND_MS,
    PAUSE_MS = 30 * SECOND_MS,
    ERROR_CODE_LIMIT = 40,
};

static int64_t paused_until;

const char *fetch_escape(Arena *arena, const char *text) {
    char *escaped = curl_easy_escape(NULL, text_or(text, ""), 0);
    const char *copy = text_copy(arena, escaped);
    curl_free(escaped);
    return copy;
}

const char *fetch_error_code(const char *text) {
    size_t length = strspn(text_or(text, ""), "abcdefghijklmnopqrstuvwxyz_");
    return length && length <= ERROR_CODE_LIMIT && !text[length] ? text : NULL;
}

static size_t collect(const char *data, size_t unit, size_t count, void *destination) {
    Buffer *answer = destination;
    if (answer->size + unit * count > ANSWER_LIMIT)
        return 0;
    buffer_add_bytes(answer, data, unit * count);
    return unit * count;
}

static CURLcode perform(Context *ctx, const Fetch *fetch, Buffer *answer, long *status) {
    CURL *curl = curl_easy_init();
    struct curl_slist *headers = curl_slist_append(NULL, "Accept: application/json");
    if (fetch->authorization)
        headers = curl_slist_append(headers, text_format(ctx->arena, "Authorization: %s", fetch->authorization));
    if (fetch->form)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, fetch->form);
    if (ctx->settings->oidc_ca_file) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, ctx->settings->oidc_ca_file);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    // A proxy may carry TLS, but would read plain http.
    curl_easy_setopt(curl, CURLOPT_PROXY, text_starts_with(fetch->url, "http:") ? "" : ctx->settings->https_proxy);
    curl_easy_setopt(curl, CURLOPT_URL, fetch->url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Drover");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)TIME_LIMIT_MS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, answer);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, status);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return code;
}

static const char *describe_fault(CURLcode code) {
    if (code == CURLE_WRITE_ERROR)
        return "the answer is over 512 KiB";
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return "its certificate is not trusted; see the setting oidc_ca_file";
    return code == CURLE_COULDNT_CONNECT ? "it accepts no connection" : curl_easy_strerror(code);
}

static const json_t *read_answer(Context *ctx, const Fetch *fetch, const Buffer *answer, long status) {
    const json_t *json = json_keep(ctx->arena, json_loadb(buffer_text(answer), answer->size, 0, NULL));
    const char *code = fetch_error_code(json_get_text(json, "error"));
    bool may_be_credentials =
        fetch->form && status >= 400 && status < 500 && (!code || text_ends_with(code, "_client"));
    if (status != 200)
        fail(ctx, ERROR_EXTERNAL, "Asked for %s, it answered HTTP %ld%s.%s", fetch->what, status,
             code ? text_format(ctx->arena, " (%s)", code) : "",
             may_be_credentials ? " If that goes on, check the settings oidc_client_id and oidc_client_secret." : "");
    else if (!json_is_object(json))
        fail(ctx, ERROR_EXTERNAL, "Asked for %s, it did not answer with a JSON object.", fetch->what);
    return failed(ctx) ? NULL : json;
}

const json_t *fetch_json(Context *ctx, const Fetch *fetch) {
    if (!secure_url_is_valid(fetch->url))
        fail(ctx, ERROR_EXTERNAL, "It names no https address for %s.", fetch->what);
    else if (clock_ticks_ms() < paused_until)
        fail(ctx, ERROR_EXTERNAL, "It did not answer in time a moment ago.");
    if (failed(ctx))
        return NULL;
    Buffer answer = {.arena = ctx->arena};
    long status = 0;
    CURLcode code = perform(ctx, fetch, &answer, &status);
    if (code == CURLE_OK)
        return read_answer(ctx, fetch, &answer, status);
    if (code == CURLE_OPERATION_TIMEDOUT)
        paused_until = clock_ticks_ms() + PAUSE_MS;
    fail(ctx, ERROR_EXTERNAL, "It could not be asked for %s: %s.", fetch->what, describe_fault(code));
    return NULL;
}
