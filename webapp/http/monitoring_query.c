#include "http/monitoring_query.h"

MonitoringRequest monitoring_from_query(Request *request) {
    Arena *arena = request->arena;
    const Form *query = &request->query;
    return (MonitoringRequest){form_text(arena, query, "node"), form_text(arena, query, "range"),
                               form_text(arena, query, "from"), form_text(arena, query, "to")};
}
