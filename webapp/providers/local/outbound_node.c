#include "providers/local/outbound_node.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <net/route.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/process.h"
#include "base/settings.h"
#include "providers/local/network.h"
#include "providers/local/packet.h"

enum {
    FILE_LIMIT = 64 * 1024,
    // So that a default route of root's own comes first.
    ROUTE_METRIC = 1000,
};

static const char FIRST_LINE[] = "# Drover rewrites the lines from here";
static const char LAST_LINE[] = "# to here. Put your own outside them.";

// Nothing that could end a value in apt's settings or in /etc/environment.
static bool is_plain(const char *value) {
    return !text_is_empty(value) && !strpbrk(value, "\"'\\#;$`\r\n");
}

bool outbound_node_can_share(Arena *arena, const char *proxy) {
    if (!is_plain(proxy) || strchr(proxy, '@'))
        return false;
    const char *scheme_end = strstr(proxy, "://");
    const char *start = scheme_end ? scheme_end + strlen("://") : proxy;
    const char *host = text_lower(arena, text_slice(arena, start, strcspn(start, ":/")));
    return !text_equal(host, "localhost") && !text_starts_with(host, "127.") && *host != '[';
}

// Only for HTTPS: `http_proxy` would also send a job's requests to its own nodes there.
static const char *describe_environment(Context *ctx) {
    const char *proxy = ctx->settings->https_proxy;
    const char *exceptions = text_or(getenv("no_proxy"), getenv("NO_PROXY"));
    Buffer lines = {.arena = ctx->arena};
    if (!outbound_node_can_share(ctx->arena, proxy))
        return NULL;
    exceptions = is_plain(exceptions) ? exceptions : "localhost,127.0.0.1";
    buffer_format(&lines, "https_proxy=\"%s\"\nHTTPS_PROXY=\"%s\"\n", proxy, proxy);
    buffer_format(&lines, "no_proxy=\"%s\"\nNO_PROXY=\"%s\"\n", exceptions, exceptions);
    return buffer_text(&lines);
}

// A node's image names the host's mirrors, so its apt needs the host's way to them.
static const char *describe_apt(Context *ctx) {
    Arena *arena = ctx->arena;
    Buffer lines = {.arena = arena};
    if (outbound_node_can_share(arena, getenv("http_proxy")))
        buffer_format(&lines, "Acquire::http::Proxy \"%s\";\n", getenv("http_proxy"));
    Process dump = {.arguments =
                        ARGUMENTS("apt-config", "dump", "--no-empty", "--format", "%f %v%n", "Acquire::http::Proxy",
                                  "Acquire::https::Proxy", "Acquire::Check-Valid-Until")};
    process_run_all(ctx, &dump, 1, 1, NULL);
    TextList settings = text_split(arena, dump.exit_code ? NULL : dump.output.data, '\n');
    FOR_EACH_TEXT (setting, settings) {
        TextList words = text_words(arena, setting);
        if (words.count == 2 && outbound_node_can_share(arena, words.items[1]))
            buffer_format(&lines, "%s \"%s\";\n", words.items[0], words.items[1]);
    }
    return buffer_text(&lines);
}

NodeOutbound outbound_node_describe(Context *ctx, bool is_open) {
    if (!is_open)
        return (NodeOutbound){0};
    return (NodeOutbound){true, "nameserver " PACKET_NAME_SERVER "\n", describe_environment(ctx), describe_apt(ctx)};
}

const char *outbound_node_merge(Arena *arena, const char *text, const char *lines) {
    const char *block = text_is_empty(lines) ? "" : text_format(arena, "%s\n%s%s\n", FIRST_LINE, lines, LAST_LINE);
    const char *end = strstr(text, LAST_LINE);
    const char *start = NULL;
    for (const char *at = text; end && (at = strstr(at, FIRST_LINE)) && at < end; at++)
        start = at;
    if (!start) {
        bool lacks_newline = *text && *block && !text_ends_with(text, "\n");
        return text_format(arena, "%s%s%s", text, lacks_newline ? "\n" : "", block);
    }
    end += strcspn(end, "\n");
    return text_format(arena, "%s%s%s", text_slice(arena, text, (size_t)(start - text)), block, *end ? end + 1 : end);
}

// Writes in place, so that containers that have the file bound see the change. A link, a pipe or a huge file is root's
// own doing, and stays.
static void set_lines(Context *ctx, const char *path, const char *lines) {
    int file = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | (text_is_empty(lines) ? 0 : O_CREAT), 0644);
    if (file < 0)
        return;
    struct stat status;
    char old[FILE_LIMIT + 1] = "";
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && read(file, old, FILE_LIMIT) == status.st_size &&
        strlen(old) == (size_t)status.st_size) {
        Bytes merged = bytes_of(outbound_node_merge(ctx->arena, old, lines));
        if (!text_equal(merged.data, old) && pwrite(file, merged.data, merged.size, 0) == (ssize_t)merged.size &&
            ftruncate(file, (off_t)merged.size) != 0)
            log_error("Cannot shorten %s", path);
    }
    close(file);
}

static void set_route(bool is_wanted) {
    struct sockaddr_in any = {.sin_family = AF_INET};
    struct sockaddr_in router = {.sin_family = AF_INET, .sin_addr = {htonl(NETWORK_FIRST_ADDRESS + NETWORK_CONSOLE)}};
    struct rtentry route = {.rt_flags = RTF_UP | RTF_GATEWAY, .rt_metric = ROUTE_METRIC + 1}; // it counts from 1
    memcpy(&route.rt_dst, &any, sizeof any);
    memcpy(&route.rt_genmask, &any, sizeof any);
    memcpy(&route.rt_gateway, &router, sizeof router);
    int control = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (control < 0)
        return;
    ioctl(control, is_wanted ? SIOCADDRT : SIOCDELRT, &route);
    close(control);
}

void outbound_node_apply(Context *ctx, const NodeOutbound *outbound) {
    set_route(outbound->is_open);
    set_lines(ctx, "/etc/resolv.conf", outbound->resolver);
    set_lines(ctx, "/etc/environment", outbound->environment);
    set_lines(ctx, "/etc/apt/apt.conf.d/10drover-host", outbound->apt);
}
