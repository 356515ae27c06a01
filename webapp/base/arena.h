// Memory that belongs to one request or operation and is freed all at once.
#pragma once

#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_new(void);

// Runs the clean-up callbacks, newest first, then frees everything.
void arena_free(Arena *arena);

// Zeroed memory. Never NULL: the process aborts when memory runs out, and its supervisor starts another.
void *arena_alloc(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

// Ties a handle from a library (a result set, a JSON tree) to the arena's life.
void arena_defer(Arena *arena, void (*clean_up)(void *), void *handle);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
