#include "base/list.h"

#include <string.h>

void *list_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) {
        memset((char *)items + count * item_size, 0, item_size);
        return items;
    }
    *capacity = count < 4 ? 8 : count * 2;
    void *grown = arena_alloc(arena, *capacity, item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}
