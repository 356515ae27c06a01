#include "http/server.h"

#include <fcgiapp.h>
#include <fcntl.h>
#include <inttypes.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/secret.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "base/unix_socket.h"
#include "http/gate.h"

enum {
    BACKLOG = 1024,
    SPARE_HEAP = 1024 * 1024,

    STATEMENT_SECONDS = 55, // nginx gives up at 60, and the worker must not go on for nobody
    REQUEST_ID_LIMIT = 64
};

static volatile sig_atomic_t stopping;

// libfcgi would exit without a word about which path is too long, and would take a running console's socket away.
static bool check_socket_path(Context *ctx, const char *path) {
    if (strlen(path) >= sizeof((struct sockaddr_un){0}.sun_path))
        return fail(ctx, ERROR_INVALID, "%s is too long for a socket. Set \"runtime\" to a shorter folder.", path);
    if (unix_socket_answers(path, SOCK_STREAM))
        return fail(ctx, ERROR_CONFLICT, "Another Drover already listens on %s", path);
    return folder_make(ctx, ctx->settings->runtime, 0700);
}

int server_listen(Context *ctx) {
    const char *where = ctx->settings->fastcgi;
    bool is_path = *where == '/';
    if (is_path && !check_socket_path(ctx, where))
        return -1;
    int listener = FCGX_Init() == 0 ? FCGX_OpenSocket(where, BACKLOG) : -1;
    if (listener >= 0 && fcntl(listener, F_SETFD, FD_CLOEXEC) == 0 && (!is_path || chmod(where, 0660) == 0))
        return listener;
    fail_errno(ctx, "Cannot listen on %s", where);
    return -1;
}

static const char *printable_variable(const Request *request, const char *name) {
    return unicode_scrub(request->arena, bytes_of(request_variable(request, name)));
}

// False where it is past the limit, and then nothing is read.
static bool read_body(Request *request, FCGX_Stream *input, int64_t limit) {
    int64_t size = 0;
    const char *length = request_variable(request, "CONTENT_LENGTH");
    if (!text_is_empty(length) && !text_to_int(length, 0, limit, &size))
        return false;
    char *body = arena_alloc(request->arena, (size_t)size + 1, 1);
    if (FCGX_GetStr(body, (int)size, input) == size)
        request->body = (Bytes){body, (size_t)size};
    else
        fail(request->ctx, ERROR_MALFORMED, "The request's body is cut off");
    return true;
}

bool server_read_large_body(Request *request, const Route *route) {
    int limit = route->flags & ROUTE_LARGE_BODY ? REQUEST_LARGE_BODY_LIMIT : REQUEST_BODY_LIMIT;
    if (request->unread_body && !read_body(request, request->unread_body, limit))
        fail(request->ctx, ERROR_TOO_LARGE, "A request may be at most %d KiB", limit / 1024);
    return !failed(request->ctx);
}

static void read_request(Request *request, FCGX_Stream *input) {
    Context *ctx = request->ctx;
    const char *id = printable_variable(request, "REQUEST_ID");
    bool usable = *id && strlen(id) <= REQUEST_ID_LIMIT && !unicode_has_control(id);
    ctx->actor.request_id = usable ? id : secret_token(request->arena);
    ctx->actor.address = printable_variable(request, "REMOTE_ADDR");

    const char *method = printable_variable(request, "REQUEST_METHOD");
    request->method = text_equal(method, "HEAD") ? "GET" : method;
    request->target = printable_variable(request, "REQUEST_URI");
    const char *query = strchrnul(request->target, '?');
    request->path = text_slice(request->arena, request->target, (size_t)(query - request->target));
    form_parse_query(ctx, bytes_of(*query ? query + 1 : ""), &request->query);
    if (!gate_is_asked(request) && !read_body(request, input, REQUEST_BODY_LIMIT))
        request->unread_body = input;
}

// A write fails only when the visitor has left.
static void send_response(const FCGX_Request *exchange, Request *request) {
    FCGX_PutS(response_head(request), exchange->out);
    FCGX_PutStr(request->response.body.data, (int)request->response.body.size, exchange->out);
}

static void answer(FCGX_Request *exchange, Context *ctx, const Site *site) {
    int64_t started = clock_ticks_ms();
    Request request = {.ctx = ctx, .arena = ctx->arena, .variables = (const char *const *)exchange->envp};
    read_request(&request, exchange->in);
    (gate_is_asked(&request) ? gate_answer : route_dispatch)(&request, site);
    send_response(exchange, &request);
    if (gate_is_asked(&request) && request.response.status == 204) // it comes again, with its body
        return;
    // Without the query, which may hold a one-time token.
    log_info("request %s %s %s %s %.300s %d %" PRId64 " ms", ctx->actor.request_id, ctx->actor.address,
             text_or(ctx->actor.name, "-"), request.method, request.path, request.response.status,
             clock_ticks_ms() - started);
}

static void note_stop(int signal_number) {
    (void)signal_number;
    stopping = true;
}

int server_work(const struct Settings *settings, int listener, const Site *site) {
    // Without SA_RESTART, so that the signal ends the wait for a connection. It is held back during a request.
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = note_stop}, NULL);
    sigset_t stop_signal;
    sigemptyset(&stop_signal);
    sigaddset(&stop_signal, SIGTERM);

    // Without these, malloc would hand each request's memory back to the kernel and ask for it again.
    mallopt(M_TRIM_THRESHOLD, SPARE_HEAP);
    mallopt(M_MMAP_THRESHOLD, SPARE_HEAP / 2);

    FCGX_Request exchange;
    FCGX_InitRequest(&exchange, listener, FCGI_FAIL_ACCEPT_ON_INTR);
    Db *db = db_open(settings->database, "drover web");
    db_limit_statements(db, STATEMENT_SECONDS);
    while (!stopping && FCGX_Accept_r(&exchange) == 0) {
        sigprocmask(SIG_BLOCK, &stop_signal, NULL);
        Context *ctx = context_new(settings, db);
        answer(&exchange, ctx, site);
        FCGX_Finish_r(&exchange);
        context_free(ctx);
        sigprocmask(SIG_UNBLOCK, &stop_signal, NULL);
    }
    db_close(db);
    return stopping ? EXIT_SUCCESS : EXIT_FAILURE;
}
