// Growing arrays in an arena: `typedef LIST_OF(Node) NodeList;`. A zeroed list is empty.
#pragma once

#include "base/arena.h"

#define LIST_OF(Type)                                                                                                  \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count;                                                                                                  \
        size_t capacity;                                                                                               \
    }

// Adds one zeroed item and gives its address, which holds until the next push.
#define LIST_PUSH(arena, list)                                                                                         \
    ((list)->items =                                                                                                   \
         list_make_room((arena), (list)->items, (list)->count, &(list)->capacity, sizeof(__typeof__(*(list)->items))), \
     &(list)->items[(list)->count++])

// Loops with a pointer to each item. The list must not grow meanwhile.
#define FOR_EACH(item, list)                                                                                           \
    for (__typeof__(*(list).items) *(item) = (list).items; (item) && (item) < (list).items + (list).count; (item)++)

void *list_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);
