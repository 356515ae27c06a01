#include "runner/collector/scrape.h"

#include <curl/curl.h>
#include <fcntl.h>

#include "base/buffer.h"
#include "runner/collector/tunnel.h"

enum {
    PAGE_LIMIT = 1024 * 1024,
    TIME_LIMIT_MS = 5 * SECOND_MS,
    READS_A_TURN = 64
};

// bash joins the session to the port, so it works where sshd forbids forwarding.
static const char BRIDGE[] = "bash -c 'exec 3<>/dev/tcp/127.0.0.1/9400; cat <&3 & cat >&3; kill $!' 2>/dev/null";

struct Scrape {
    Arena *arena;
    Tunnel tunnel;
    CURLM *multi;
    CURL *easy;
    Buffer page;
};

static size_t take(const char *data, size_t size, size_t count, void *page) {
    buffer_add_bytes(page, data, size * count);
    return ((Buffer *)page)->size <= PAGE_LIMIT ? size * count : 0;
}

static curl_socket_t lend_socket(void *tunnel, curlsocktype purpose, struct curl_sockaddr *address) {
    (void)purpose;
    (void)address;
    return fcntl(((Tunnel *)tunnel)->socket, F_DUPFD_CLOEXEC, 0);
}

static int say_connected(void *unused, curl_socket_t socket, curlsocktype purpose) {
    (void)unused;
    (void)socket;
    (void)purpose;
    return CURL_SOCKOPT_ALREADY_CONNECTED;
}

Scrape *scrape_start(Context *ctx, const Node *node) {
    Tunnel tunnel;
    if (!tunnel_open(ctx, node, BRIDGE, false, &tunnel))
        return NULL;
    Arena *arena = arena_new();
    Scrape *scrape = ARENA_NEW(arena, Scrape);
    *scrape = (Scrape){arena, tunnel, curl_multi_init(), curl_easy_init(), {.arena = arena}};
    CURL *easy = scrape->easy;
    curl_easy_setopt(easy, CURLOPT_URL, "http://localhost:9400/metrics");
    curl_easy_setopt(easy, CURLOPT_UNIX_SOCKET_PATH, "/dev/null"); // says what kind of socket it is; never opened
    curl_easy_setopt(easy, CURLOPT_PROXY, "");
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, lend_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, &scrape->tunnel);
    curl_easy_setopt(easy, CURLOPT_SOCKOPTFUNCTION, say_connected);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &scrape->page);
    curl_easy_setopt(easy, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, (long)TIME_LIMIT_MS);
    curl_multi_add_handle(scrape->multi, easy);
    return scrape;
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
    tunnel_close(&scrape->tunnel);
    arena_free(scrape->arena);
}
