#include "http/gate.h"

#include "base/log.h"
#include "http/auth.h"

bool gate_is_asked(const Request *request) {
    return !text_is_empty(request_variable(request, "DROVER_GATE"));
}

// A path or method that is wrong is left for the dispatcher to explain, where that costs little or is for an operator.
static bool lets_in_stray(const Request *request) {
    int64_t size;
    return request->user && (request->user->is_operator ||
                             text_to_int(request_variable(request, "CONTENT_LENGTH"), 0, REQUEST_BODY_LIMIT, &size));
}

void gate_answer(Request *request, const Site *site) {
    Context *ctx = request->ctx;
    const Route *route = auth_identify(request) ? route_match(request, site, &(TextList){0}) : NULL;
    bool lets_in = route ? auth_authorize(request, route) : lets_in_stray(request);
    int refusal = request->user ? 403 : 401;
    if (failed_fatally(ctx))
        log_error("request %s: %s", ctx->actor.request_id, ctx->error.message);
    if (!request->user && request_is_api(request))
        response_add_header(request, "WWW-Authenticate", "Bearer");
    respond(request, failed_fatally(ctx) ? 503 : lets_in ? 204 : refusal, "text/plain", bytes_of(""));
}
