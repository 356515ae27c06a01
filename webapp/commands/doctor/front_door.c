// Asks public_url, as a browser would.
#include <curl/curl.h>
#include <string.h>

#include "base/buffer.h"
#include "commands/doctor/doctor.h"

enum {
    ANSWER_SECONDS = 10,
    ANSWER_LIMIT = 1024 * 1024,
    RENEWAL_DAYS = 21,
};

typedef struct {
    CURLcode code;
    long status;
    Buffer body;
    char complaint[CURL_ERROR_SIZE];
    Time certificate_expires; // 0 without TLS
} Answer;

static size_t keep_body(const char *bytes, size_t size, size_t count, void *data) {
    Buffer *body = data;
    buffer_add_bytes(body, bytes, size * count);
    return body->size > ANSWER_LIMIT ? 0 : size * count;
}

static Time read_expiry(CURL *curl) {
    static const char LABEL[] = "Expire date:";
    struct curl_certinfo *chain = NULL;
    if (curl_easy_getinfo(curl, CURLINFO_CERTINFO, &chain) != CURLE_OK || !chain || chain->num_of_certs < 1)
        return 0;
    for (const struct curl_slist *line = chain->certinfo[0]; line; line = line->next)
        if (text_starts_with(line->data, LABEL))
            return (Time)curl_getdate(line->data + strlen(LABEL), NULL) * SECOND_MS;
    return 0;
}

// The requests carry nothing secret, so they can look behind a bad certificate.
static Answer ask(Doctor *doctor, const char *path, bool checks_name, bool checks_issuer) {
    Answer answer = {.code = CURLE_FAILED_INIT, .body = {.arena = doctor->ctx->arena}};
    CURL *curl = curl_easy_init();
    if (!curl)
        return answer;
    curl_easy_setopt(curl, CURLOPT_URL, text_format(doctor->ctx->arena, "%s%s", doctor->settings->public_url, path));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)ANSWER_SECONDS);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, checks_name ? 2L : 0L);
    curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, (long)checks_issuer);
    curl_easy_setopt(curl, CURLOPT_CERTINFO, 1L);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, answer.complaint);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, keep_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &answer.body);
    answer.code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer.status);
    answer.certificate_expires = read_expiry(curl);
    curl_easy_cleanup(curl);
    return answer;
}

static void check_certificate(Doctor *doctor, Time expires) {
    Context *ctx = doctor->ctx;
    const char *url = doctor->settings->public_url;
    const char *fix = text_format(ctx->arena, "Get a certificate for %s, name it in %s, and reload nginx", url,
                                  doctor->settings->installed ? "/etc/drover/listen.conf" : "nginx's site");
    const char *day = text_slice(ctx->arena, clock_iso(ctx->arena, expires), strlen("2000-01-01"));
    doctor->subject = "Certificate";
    if (expires <= ctx->now)
        report_fault(doctor, fix, "It expired on %s", day);
    else if (ask(doctor, "/healthz", true, false).code != CURLE_OK)
        report_fault(doctor, fix, "It is for another name than that of public_url");
    else if (expires < ctx->now + (Time)RENEWAL_DAYS * DAY_MS)
        report_warning(doctor, fix, "It expires on %s", day);
    else if (ask(doctor, "/healthz", true, true).code != CURLE_OK)
        report_warning(doctor, fix, "It is self-signed, or this host does not trust its issuer. Browsers may warn");
    else
        report_fine(doctor, "Trusted, and valid until %s", day);
}

static const char *fix_site(const Doctor *doctor) {
    return doctor->settings->installed
               ? "sudo drover-setup && sudo systemctl restart nginx; public_url must match /etc/drover/listen.conf"
               : "Start nginx with Drover's site, as `make run` does, or mend the setting public_url";
}

static void report_no_workers(Doctor *doctor) {
    if (!doctor->workers_answer) {
        report_skipped(doctor, "It answers, but has no web workers to reach");
        return;
    }
    report_fault(
        doctor,
        text_format(doctor->ctx->arena, "The site's upstream must be %s, and open to nginx's user%s",
                    doctor->settings->fastcgi,
                    doctor->settings->installed ? ": sudo drover-setup && sudo systemctl restart drover-web" : ""),
        "It answers, but cannot reach the web workers");
}

void check_front_door(Doctor *doctor) {
    const char *url = doctor->settings->public_url;
    Answer health = ask(doctor, "/healthz", false, false);
    if (health.code != CURLE_OK)
        report_fault(doctor, fix_site(doctor), "%s does not answer: %s", url,
                     text_or(health.complaint, curl_easy_strerror(health.code)));
    else if (health.status == 502 || health.status == 504)
        report_no_workers(doctor);
    else if (health.status == 503 && !doctor->database_answers)
        report_fine(doctor, "It reaches the web workers, which lack the database");
    else if (health.status == 503)
        report_fault(doctor, fix_restart(doctor, "web"), "The web workers do not reach the database");
    else if (health.status != 200 || !text_equal(buffer_text(&health.body), "ok\n"))
        report_fault(doctor, fix_site(doctor), "%s/healthz answers with status %ld, and not as Drover does", url,
                     health.status);
    else if (ask(doctor, "/static/logo.svg", false, false).status != 200)
        report_fault(doctor,
                     text_format(doctor->ctx->arena, "Let nginx's user read %s", share_path(doctor->ctx, "static")),
                     "It does not serve the static files");
    else
        report_fine(doctor, "%s reaches the web workers", url);
    if (health.certificate_expires > 0)
        check_certificate(doctor, health.certificate_expires);
}
