// A web worker: FastCGI, one request at a time.
#pragma once

#include "http/route.h"

// Opens the socket that all workers share. -1 on failure.
int server_listen(Context *ctx);

// Answers requests until SIGTERM, and gives the exit code.
int server_work(const struct Settings *settings, int listener, const Site *site);

// Reads `unread_body`, where there is one, or fails with ERROR_TOO_LARGE.
bool server_read_large_body(Request *request, const Route *route);
