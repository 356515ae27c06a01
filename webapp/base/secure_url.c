#include "base/secure_url.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <string.h>

#include "base/text.h"

static bool is_loopback(const char *host) {
    struct in_addr address;
    return text_equal(host, "localhost") || text_equal(host, "[::1]") ||
           (inet_pton(AF_INET, host, &address) == 1 && ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

bool secure_url_is_valid(const char *url) {
    bool is_https = text_starts_with(url, "https://");
    // Browsers and libcurl disagree on where a host ends if there is a backslash.
    if (!(is_https || text_starts_with(url, "http://")) || strpbrk(url, "#\\"))
        return false;
    CURLU *parsed = curl_url();
    char *host = NULL;
    bool valid = curl_url_set(parsed, CURLUPART_URL, url, CURLU_DISALLOW_USER) == CURLUE_OK &&
                 curl_url_get(parsed, CURLUPART_HOST, &host, 0) == CURLUE_OK && (is_https || is_loopback(host));
    curl_free(host);
    curl_url_cleanup(parsed);
    return valid;
}
