#include "http/health.h"

static void report_health(Request *request) {
    if (db_ping(request->ctx))
        respond(request, 200, "text/plain; charset=utf-8", bytes_of("ok\n"));
}

const Route health_routes[] = {
    {"GET", "/healthz", report_health, ACCESS_PUBLIC, 0},
    {0},
};
