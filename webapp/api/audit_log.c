#include "api/reply.h"
#include "api/routes.h"
#include "http/audit_query.h"
#include "http/listing_query.h"

static json_t *entry_to_json(const AuditEntry *entry) {
    return json_pack("{s:I, s:o, s:s?, s:s, s:s, s:s, s:s?, s:s?, s:s?}", "id", (json_int_t)entry->id, "at",
                     json_time(entry->at), "project", entry->project, "actor", entry->actor, "action", entry->action,
                     "subject", entry->subject, "detail", entry->detail, "address", entry->address, "request_id",
                     entry->request_id);
}

static void list_entries(Request *request) {
    Listing listing;
    int64_t total = 0;
    AuditFilter filter = audit_filter_from_query(request);
    listing_from_query(request, API_PAGE_SIZE, &listing);
    AuditEntryList entries = audit_log_list(request->ctx, &filter, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < entries.count; i++)
        json_array_append_new(items, entry_to_json(&entries.items[i]));
    reply_page(request, items, &listing, total);
}

const Route api_audit_log_routes[] = {
    {"GET", API "/audit-log", list_entries, ACCESS_OPERATOR, 0},
    {"GET", PROJECT_API "/audit-log", list_entries, ACCESS_ADMIN, 0},
    {0},
};
