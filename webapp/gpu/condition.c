#include "gpu/condition.h"

#include <string.h>

typedef const char *FaultReader(Arena *arena, const char *line, const char **bus);

// Empty unless the line has that many fields, of which the first is an address.
static TextList fields_of(Arena *arena, const char *line, size_t count, const char **bus) {
    TextList parts = text_split(arena, line, ',');
    TextList fields = {0};
    FOR_EACH_TEXT (part, parts)
        text_list_add(arena, &fields, text_trim(arena, part));
    *bus = fields.count == count ? gpu_bus(arena, fields.items[0]) : NULL;
    return *bus ? fields : (TextList){0};
}

// Older drivers print a number.
static bool is_yes(const char *field) {
    return text_equal(field, "Yes") || text_equal(field, "1");
}

// A remap that is only pending is no fault: the driver keeps programs off that memory until the next reset.
const char *gpu_remap_fault(Arena *arena, const char *line, const char **bus) {
    TextList fields = fields_of(arena, line, 3, bus);
    return fields.count && is_yes(fields.items[2]) ? "failed to remap a row of memory" : NULL;
}

// The status means something only once the state is "Completed". A GPU that has no NVSwitch has neither. Without
// persistence mode the query itself starts an idle GPU, which then may not have had Fabric Manager's answer yet.
const char *gpu_fabric_fault(Arena *arena, const char *line, const char **bus) {
    TextList fields = fields_of(arena, line, 4, bus);
    if (!fields.count)
        return NULL;
    const char *state = fields.items[2];
    const char *status = gpu_label(arena, fields.items[3]);
    if (text_equal(state, "In Progress") || text_equal(state, "Not Started"))
        return text_equal(fields.items[1], "Disabled") ? NULL : "waits for Fabric Manager";
    if (!text_equal(state, "Completed") || !status || text_equal(status, "N/A") || strcasestr(status, "success"))
        return NULL;
    return text_format(arena, "could not join the NVLink fabric (%s)", status);
}

static void apply(Arena *arena, TextList lines, FaultReader *fault_in, GpuList gpus) {
    for (size_t i = 0; i < lines.count && i < GPU_LIMIT; i++) {
        const char *bus;
        const char *fault = fault_in(arena, lines.items[i], &bus);
        for (size_t g = 0; fault && g < gpus.count; g++)
            if (!gpus.items[g].fault && text_equal(gpus.items[g].bus, bus))
                gpus.items[g].fault = fault;
    }
}

void gpu_conditions_apply(Arena *arena, TextList remap_lines, TextList fabric_lines, GpuList gpus) {
    apply(arena, remap_lines, gpu_remap_fault, gpus);
    apply(arena, fabric_lines, gpu_fabric_fault, gpus);
}
