#include "http/auth.h"

#include <string.h>
#include <strings.h>

#include "base/secret.h"
#include "base/settings.h"
#include "model/access/api_token.h"
#include "model/access/sso.h"

// Browsers share cookies between the ports of a host, so each console names its own.
static const char *cookie_name(const Request *request, const char *purpose) {
    const char *console = secret_digest(request->arena, bytes_of(request->ctx->settings->public_url));
    return text_format(request->arena, "drover_%s_%.8s", purpose, console);
}

static void identify_by_token(Request *request) {
    static const char SCHEME[] = "Bearer ";
    const char *header = text_or(request_variable(request, "HTTP_AUTHORIZATION"), "");
    if (strncasecmp(header, SCHEME, strlen(SCHEME)) == 0)
        request->user = api_token_user(request->ctx, text_trim(request->arena, header + strlen(SCHEME)));
}

static void identify_by_cookie(Request *request) {
    const char *token = request_cookie(request, cookie_name(request, "session"));
    request->session = text_is_empty(token) ? NULL : session_find(request->ctx, token);
    request->user = request->session ? request->session->user : NULL;
    request->csrf_token =
        request->session ? request->session->csrf_token : request_cookie(request, cookie_name(request, "csrf"));
}

bool auth_identify(Request *request) {
    if (request_is_api(request))
        identify_by_token(request);
    else
        identify_by_cookie(request);
    if (request->user) {
        request->ctx->actor.user_id = request->user->id;
        request->ctx->actor.name = request->user->name;
    }
    return !failed_fatally(request->ctx);
}

const char *auth_csrf_token(Request *request) {
    // Before there is a session to keep it in, the token lives in a cookie that another site can neither read nor send.
    if (text_is_empty(request->csrf_token)) {
        request->csrf_token = secret_token(request->arena);
        response_set_cookie(request, cookie_name(request, "csrf"), request->csrf_token, 0);
    }
    return request->csrf_token;
}

bool auth_check_csrf(Request *request) {
    return secret_equal(form_raw(&request->form, "csrf_token"), request->csrf_token) ||
           fail(
               request->ctx, ERROR_FORBIDDEN,
               "This form is from an earlier session or from another site, so nothing was changed. Go back, reload the "
               "page and send it again.");
}

bool auth_authorize(Request *request, const Route *route) {
    static const Role NEEDED[] = {[ACCESS_SIGNED_IN] = ROLE_VIEWER,
                                  [ACCESS_VIEWER] = ROLE_VIEWER,
                                  [ACCESS_RESEARCHER] = ROLE_RESEARCHER,
                                  [ACCESS_ADMIN] = ROLE_ADMIN,
                                  [ACCESS_OPERATOR] = ROLE_OPERATOR};
    Context *ctx = request->ctx;
    if (route->access == ACCESS_PUBLIC)
        return true;
    if (!request->user)
        return fail(ctx, ERROR_SIGNED_OUT, "%s",
                    request_is_api(request) ? "Send a valid API token in the header \"Authorization: Bearer TOKEN\""
                                            : "You are signed out, so nothing was changed. Sign in and try again.");
    const char *project = request_parameter(request, "project");
    if (project) {
        request->projects = project_list(ctx, request->user);
        request->project = project_among(ctx, request->projects, project);
        return request->project && project_require_role(ctx, request->project, NEEDED[route->access]);
    }
    // Without a project there is no role to go by, so whatever asks for more than a sign-in is for operators.
    return route->access == ACCESS_SIGNED_IN || request->user->is_operator ||
           fail(ctx, ERROR_FORBIDDEN, "Only operators may do this");
}

bool auth_find_cluster(Request *request) {
    const char *name = request_parameter(request, "cluster");
    if (name && request->project)
        request->cluster = cluster_find(request->ctx, request->project->id, name);
    return !failed(request->ctx);
}

// SameSite=Lax lets it come back with the provider's redirect, which is a GET.
void auth_keep_ticket(Request *request, const char *ticket) {
    response_set_cookie(request, cookie_name(request, "sso"), ticket,
                        (int64_t)SSO_TICKET_MINUTES * (MINUTE_MS / SECOND_MS));
}

const char *auth_take_ticket(Request *request) {
    response_set_cookie(request, cookie_name(request, "sso"), "", 0);
    return request_cookie(request, cookie_name(request, "sso"));
}

bool auth_sign_in(Request *request, const User *user) {
    Context *ctx = request->ctx;
    if (request->session)
        session_end(ctx, request->session);
    const char *token = session_start(ctx, user);
    if (!token)
        return false;
    response_set_cookie(request, cookie_name(request, "session"), token,
                        ctx->settings->session_hours * (HOUR_MS / SECOND_MS));
    request->user = user;
    request->session = session_find(ctx, token);
    return request->session != NULL;
}

bool auth_sign_out(Request *request) {
    if (request->session && !session_end(request->ctx, request->session))
        return false;
    response_set_cookie(request, cookie_name(request, "session"), "", 0);
    request->user = NULL;
    request->session = NULL;
    return true;
}
