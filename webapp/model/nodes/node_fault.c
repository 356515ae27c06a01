#include "model/nodes/node_fault.h"

#include "base/json.h"

const NodeFault *node_faults_lasting(NodeFaultList faults) {
    FOR_EACH (fault, faults)
        if (!fault->yields_to_resume)
            return fault;
    return NULL;
}

const char *own_checks_print(Arena *arena, const OwnChecks *checks, NodeFaultList faults) {
    if (!checks->exist)
        return NULL;
    json_t *items = json_array();
    FOR_EACH (fault, faults)
        json_array_append_new(items, json_pack("{s:s, s:s, s:s?, s:s?, s:b, s:i, s:I, s:b}", "check", fault->check,
                                               "what", fault->what, "evidence", fault->evidence, "bus", fault->bus,
                                               "is_hardware", fault->is_hardware, "harm", (int)fault->harm, "since",
                                               (json_int_t)fault->since, "yields", fault->yields_to_resume));
    return json_print(arena, JSON_MAKE(arena, "{s:b, s:b, s:I, s:o, s:o}", "drain", checks->drain, "precede_jobs",
                                       checks->precede_jobs, "ran_at", (json_int_t)checks->ran_at, "failed",
                                       json_texts(checks->failed), "faults", items));
}

OwnChecks own_checks_read(Arena *arena, const char *printed, NodeFaultList *faults) {
    const json_t *json = printed ? json_keep(arena, json_loads(printed, 0, NULL)) : NULL;
    const json_t *items = json_object_get(json, "faults");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        *LIST_PUSH(arena, faults) = (NodeFault){.check = json_get_text(item, "check"),
                                                .what = json_get_text(item, "what"),
                                                .evidence = json_get_text(item, "evidence"),
                                                .bus = json_get_text(item, "bus"),
                                                .is_hardware = json_get_bool(item, "is_hardware"),
                                                .harm = (FaultHarm)json_get_int(item, "harm"),
                                                .since = json_get_int(item, "since"),
                                                .yields_to_resume = json_get_bool(item, "yields")};
    }
    return (OwnChecks){.exist = json != NULL,
                       .drain = json_get_bool(json, "drain"),
                       .precede_jobs = json_get_bool(json, "precede_jobs"),
                       .ran_at = json_get_int(json, "ran_at"),
                       .failed = json_get_texts(arena, json, "failed")};
}
