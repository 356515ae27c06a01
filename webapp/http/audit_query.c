#include "http/audit_query.h"

AuditFilter audit_filter_from_query(Request *request) {
    Arena *arena = request->arena;
    return (AuditFilter){.project_id = request->project ? request->project->id : 0,
                         .actor = form_text(arena, &request->query, "actor"),
                         .action = form_text(arena, &request->query, "action"),
                         .from = form_text(arena, &request->query, "from"),
                         .until = form_text(arena, &request->query, "until")};
}
