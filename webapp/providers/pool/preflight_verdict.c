#include "providers/pool/preflight_verdict.h"

void verdict_find(Verdict *verdict, bool is_error, const char *fix, const char *format, ...) {
    Arena *arena = verdict->exam->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *fault =
        text_format(arena, "%s %s.", verdict->exam->machine->name, text_vformat(arena, format, arguments));
    va_end(arguments);
    *LIST_PUSH(arena, &verdict->findings) = (Finding){verdict->check, is_error, fault, fix};
}

void verdict_note(Verdict *verdict, const char *format, ...) {
    Arena *arena = verdict->exam->arena;
    FindingList found = verdict->findings;
    if (!verdict->exam->notes || (found.count && text_equal(found.items[found.count - 1].check, verdict->check)))
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(arena, format, arguments);
    va_end(arguments);
    *LIST_PUSH(arena, verdict->exam->notes) = (Finding){.check = verdict->check, .fault = text};
}

bool verdict_serves_cluster(const Verdict *verdict) {
    return verdict->exam->machine->node_id && facts_text(verdict->facts, "set_up");
}
