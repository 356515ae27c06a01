#include "web/installation/routes.h"

#include "db/db.h"
#include "manual/manual.h"

// 200 while this worker can reach the database.
static void report_health(Request *request) {
    if (db_ping(request->ctx))
        respond(request, 200, "text/plain; charset=utf-8", bytes_of("ok\n"));
}

const Route INSTALLATION_ROUTES[] = {
    PAGE(MANUAL_URL, page_show_contents, ACCESS_SIGNED_IN),
    PAGE(MANUAL_URL "/{page}", page_show_manual_page, ACCESS_SIGNED_IN),
    PAGE(MANUAL_URL "/openapi.yaml", page_send_openapi, ACCESS_SIGNED_IN),
    PAGE(MANUAL_URL "/examples/{file}", page_send_example, ACCESS_SIGNED_IN),
    PAGE("/healthz", report_health, ACCESS_PUBLIC),
    {0},
};
