#include "web/kit/age.h"

void age_set(Arena *arena, View *view, const char *name, int64_t age_ms) {
    view_set(view, name, age_ms < SECOND_MS ? "under 1 s" : clock_duration(arena, age_ms / SECOND_MS * SECOND_MS));
    view_set_int(view_child(view, name), "ms", age_ms > 0 ? age_ms : 0);
}
