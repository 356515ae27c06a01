// The audit log of one project, or of the whole installation.
#include <inttypes.h>

#include "model/access/audit.h"
#include "web/access/fields.h"
#include "web/access/routes.h"
#include "web/kit/kit.h"

enum {
    PAGE_SIZE = 50
};

// A project's own log leaves out the last.
static const Column COLUMNS[] = {
    {.label = "When"},    {.label = "Who"},     {.label = "Action"},
    {.label = "Subject"}, {.label = "Outcome"}, {.label = "Address", .style = "secondary"},
    {.label = "Project"},
};

static const StateLook OUTCOME_LOOKS[] = {
    {"pending", {"Pending", "amber", "clock"}},      {"succeeded", {"Succeeded", "green", "circle-check"}},
    {"failed", {"Failed", "red", "circle-x"}},       {"cancelled", {"Cancelled", "grey", "circle-stop"}},
    {"unknown", {"Unknown", "grey", "circle-help"}},
};

static void add_row(View *view, const AuditEntry *entry) {
    View *row = view_append(view, "entries");
    view_set_time(row, "at", entry->at);
    view_set(row, "project", entry->project);
    view_set(row, "actor", entry->actor);
    view_set(row, "action", entry->action);
    view_set(row, "subject", entry->subject);
    view_set(row, "detail", entry->detail);
    view_set(row, "address", entry->address);
    view_set_int(row, "id", entry->id);
    view_set(row, "reason", entry->outcome_reason);
    if (entry->outcome)
        present_state(view_child(row, "outcome"), OUTCOME_LOOKS, COUNT_OF(OUTCOME_LOOKS), entry->outcome);
    if (text_equal(entry->outcome, "pending"))
        view_set_flag(view, "has_pending", true);
}

// Adds the field and, where it is set, the chip that removes it.
static View *add_filter(Request *request, View *view, const char *name, const char *label, const char *value) {
    if (!text_is_empty(value)) {
        View *chip = view_append(view, "active");
        view_format(chip, "label", "%s: %s", label, value);
        view_set(chip, "url", url_with(request->arena, request->path, &request->query, name, NULL));
    }
    return field_add(request, view, name, value);
}

static void add_options(Arena *arena, View *field, TextList values, const char *chosen) {
    if (!text_is_empty(chosen) && !text_list_has(values, chosen))
        text_list_add(arena, &values, chosen);
    FOR_EACH_TEXT (value, values)
        field_add_choice(field, value, text_equal(value, chosen));
}

static void add_filters(Request *request, View *view, const AuditFilter *filter, const Listing *listing) {
    view_set(view, "filter_url", request->path);
    view_set_int(view, "search_limit", LISTING_SEARCH_LIMIT);
    view_set_int(view, "limit", listing->limit);
    add_filter(request, view, "q", "Search", listing->search);
    add_options(request->arena, add_filter(request, view, "actor", "Who", filter->actor),
                audit_log_actors(request->ctx, filter->project_id), filter->actor);
    add_options(request->arena, add_filter(request, view, "action", "Action", filter->action),
                audit_log_kinds(request->ctx, filter->project_id), filter->action);
    add_options(request->arena, add_filter(request, view, "outcome", "Outcome", filter->outcome),
                text_split(request->arena, AUDIT_OUTCOMES, '|'), filter->outcome);
    add_filter(request, view, "from", "From", filter->from);
    add_filter(request, view, "until", "Until", filter->until);
}

void page_show_audit_log(Request *request) {
    Listing listing;
    int64_t total = 0;
    if (!listing_from_query(request, PAGE_SIZE, &listing))
        return;
    AuditFilter filter = {.project_id = request->project ? request->project->id : 0};
    query_read(request, &AUDIT_QUERY, &filter);
    AuditEntryList entries = audit_log_list(request->ctx, &filter, &listing, &total);
    if (failed(request->ctx) || table_redirect_past_end(request, &listing, total))
        return;
    bool is_whole = !request->project;
    View *view = frame_view(request, is_whole ? NAV_FULL_AUDIT_LOG : NAV_AUDIT_LOG);
    view_set_flag(view, "is_whole", is_whole);
    view_set(view, "title", is_whole ? "Full Audit Log" : "Audit Log");
    view_set(view, "about",
             is_whole ? "Every change in every project, and to people, machines and the catalog."
                      : "Every change in this project: who made it, when, from where, and what came of it.");
    view_format(view, "matches", "%" PRId64 " %s", total, total == 1 ? "match" : "matches");
    FOR_EACH (entry, entries)
        add_row(view, entry);
    add_filters(request, view, &filter, &listing);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !is_whole, NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/access/audit_log.cs", view);
}
