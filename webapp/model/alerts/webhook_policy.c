#include "model/alerts/webhook_policy.h"

#include <curl/curl.h>
#include <string.h>

#include "base/cidr.h"
#include "base/settings.h"

#define MAPPED_PREFIX "::ffff:"

// Of IPv6 only global unicast is public, which also leaves out NAT64.
static const char PUBLIC[] = "0.0.0.0/0 2000::/3";

// IANA's special-purpose ranges, tunnels that embed an IPv4 address, and Azure's host agent.
static const char SPECIAL[] = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16 169.254.0.0/16 "
                              "172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 "
                              "198.51.100.0/24 203.0.113.0/24 224.0.0.0/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20";

static bool is_within(Arena *arena, const char *address, const char *list) {
    TextList ranges;
    cidr_read_list(arena, list, &ranges);
    FOR_EACH_TEXT (range, ranges) {
        const char *network = cidr_normalize(arena, text_format(arena, "%s%s", address, strchr(range, '/')));
        if (text_equal(network, range))
            return true;
    }
    return false;
}

// Project admins choose webhook URLs, and must not reach the console's own network through them. An IPv4 address that
// is written as IPv6 (::ffff:10.0.0.1) is judged as IPv4, since that is where the connection would go.
bool webhook_may_reach(Arena *arena, const char *address, const char *ranges) {
    const char *single = cidr_normalize(arena, address);
    if (!single)
        return false;
    address = text_split(arena, single, '/').items[0];
    if (text_starts_with(address, MAPPED_PREFIX) && strchr(address, '.'))
        address += strlen(MAPPED_PREFIX);
    return is_within(arena, address, ranges) ||
           (is_within(arena, address, PUBLIC) && !is_within(arena, address, SPECIAL));
}

static const char *url_part(Arena *arena, CURLU *url, CURLUPart which) {
    char *part = NULL;
    curl_url_get(url, which, &part, 0);
    arena_defer(arena, curl_free, part);
    return part;
}

const char *web_url_host(Arena *arena, const char *url) {
    CURLU *parsed = curl_url();
    bool is_url = curl_url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK;
    const char *scheme = is_url ? url_part(arena, parsed, CURLUPART_SCHEME) : NULL;
    bool is_web = text_equal(scheme, "http") || text_equal(scheme, "https");
    const char *host = is_web ? url_part(arena, parsed, CURLUPART_HOST) : NULL;
    curl_url_cleanup(parsed);
    return host && *host == '[' ? text_slice(arena, host + 1, strcspn(host + 1, "]")) : host;
}

const char *webhook_check_url(Context *ctx, const char *url) {
    const char *host = web_url_host(ctx->arena, text_or(url, ""));
    if (!host)
        fail_field(ctx, "url", "Give a URL that starts with https:// or http://, without spaces");
    else if (strlen(url) > WEBHOOK_URL_LIMIT)
        fail_field(ctx, "url", "The URL may have at most %d characters", WEBHOOK_URL_LIMIT);
    else if (cidr_normalize(ctx->arena, host) && !webhook_may_reach(ctx->arena, host, ctx->settings->webhook_ranges))
        fail_field(ctx, "url", "%s is not a public address. An operator can allow it in the setting webhook_ranges",
                   host);
    else
        return host;
    return NULL;
}
