#include "runner/collector/scrape.h"

#include <curl/curl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/settings.h"
#include "runner/collector/tunnel.h"
#include "runner/engine/forked.h"

enum {
    PAGE_LIMIT = 1024 * 1024,
    TIME_LIMIT_MS = 5 * SECOND_MS,
    READS_A_TURN = 64
};

// bash joins the session to the port, so it works where sshd forbids forwarding.
static const char BRIDGE[] = "bash -c 'exec 3<>/dev/tcp/127.0.0.1/9400; cat <&3 & cat >&3; kill $!' 2>/dev/null";

struct Scrape {
    Arena *arena;
    pid_t ssh;
    CURLM *multi;
    CURL *easy;
    Buffer page;
};

static size_t take(const char *data, size_t size, size_t count, void *page) {
    buffer_add_bytes(page, data, size * count);
    return ((Buffer *)page)->size <= PAGE_LIMIT ? size * count : 0;
}

static void set_up(Scrape *scrape, const char *socket_path) {
    CURL *easy = scrape->easy;
    curl_easy_setopt(easy, CURLOPT_URL, "http://localhost:9400/metrics");
    curl_easy_setopt(easy, CURLOPT_UNIX_SOCKET_PATH, socket_path);
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &scrape->page);
    curl_easy_setopt(easy, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)TIME_LIMIT_MS);
    curl_multi_add_handle(scrape->multi, easy);
}

// Lets libcurl connect to a socket that lasts for just that, and gives the other end, or -1. Handing it a connected
// socket would be simpler, but Debian 12's libcurl does not take one.
static int take_call(Context *ctx, Scrape *scrape) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = text_format(ctx->arena, "%s/scrape-%d", ctx->settings->runtime, getpid());
    int listener =
        strlen(path) < sizeof address.sun_path ? socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0) : -1;
    if (listener < 0)
        return -1;
    memcpy(address.sun_path, path, strlen(path));
    int running;
    if (bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 1) == 0) {
        set_up(scrape, path);
        curl_multi_perform(scrape->multi, &running);
    }
    int call = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    close(listener);
    unlink(path);
    return call;
}

Scrape *scrape_start(Context *ctx, const Node *node) {
    Arena *arena = arena_new();
    Scrape *scrape = ARENA_NEW(arena, Scrape);
    *scrape = (Scrape){arena, 0, curl_multi_init(), curl_easy_init(), {.arena = arena}};
    int call = take_call(ctx, scrape);
    scrape->ssh = call < 0 ? 0 : tunnel_start(ctx, node, BRIDGE, false, call);
    if (scrape->ssh)
        return scrape;
    scrape_free(scrape);
    return NULL;
}

bool scrape_is_done(Scrape *scrape, const char **page) {
    int running = 1;
    int ready = 1;
    for (int reads = 0; running && ready && reads < READS_A_TURN; reads++) {
        curl_multi_perform(scrape->multi, &running);
        curl_multi_wait(scrape->multi, NULL, 0, 0, &ready);
    }
    if (running)
        return false;
    int left;
    const CURLMsg *outcome = curl_multi_info_read(scrape->multi, &left);
    *page = outcome && outcome->data.result == CURLE_OK ? buffer_text(&scrape->page) : NULL;
    return true;
}

void scrape_free(Scrape *scrape) {
    if (!scrape)
        return;
    curl_multi_remove_handle(scrape->multi, scrape->easy);
    curl_easy_cleanup(scrape->easy);
    curl_multi_cleanup(scrape->multi);
    if (scrape->ssh)
        forked_kill(scrape->ssh);
    arena_free(scrape->arena);
}
