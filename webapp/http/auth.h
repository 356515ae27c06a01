// Who is asking, and whether they may.
#pragma once

#include "http/route.h"

// Finds the user from the session's cookie or, in the API, from the bearer token alone. Signed out is no failure.
bool auth_identify(Request *request);

// Checks the route's access, and finds the request's project.
bool auth_authorize(Request *request, const Route *route);

// Finds the pattern's {cluster}, if it has one, in that project.
bool auth_find_cluster(Request *request);

// For the hidden field `csrf_token`, which every form needs.
const char *auth_csrf_token(Request *request);

// For a console POST, once its form is read.
bool auth_check_csrf(Request *request);

// The cookie that holds a single sign-on's ticket while the browser is at the provider. Taking it removes it.
void auth_keep_ticket(Request *request, const char *ticket);
const char *auth_take_ticket(Request *request);

// Start and end the browser's session.
bool auth_sign_in(Request *request, const User *user);
bool auth_sign_out(Request *request);
