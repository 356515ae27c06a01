#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Under AddressSanitizer each allocation is a block of its own, so that an overrun is seen.
#ifdef __SANITIZE_ADDRESS__
enum {
    BLOCK_SIZE = 0
};
#else
enum {
    BLOCK_SIZE = 32 * 1024
};
#endif

typedef struct Block {
    struct Block *next;
    alignas(max_align_t) char bytes[];
} Block;

typedef struct CleanUp {
    struct CleanUp *next;
    void (*run)(void *);
    void *handle;
} CleanUp;

struct Arena {
    Block *blocks;
    char *spare;
    size_t spare_size;
    CleanUp *clean_ups;
};

static _Noreturn void out_of_memory(void) {
    fputs("drover: out of memory\n", stderr);
    abort();
}

Arena *arena_new(void) {
    Arena *arena = calloc(1, sizeof *arena);
    if (!arena)
        out_of_memory();
    return arena;
}

void arena_free(Arena *arena) {
    if (!arena)
        return;
    for (CleanUp *clean_up = arena->clean_ups; clean_up; clean_up = clean_up->next)
        clean_up->run(clean_up->handle);
    while (arena->blocks) {
        Block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    free(arena);
}

static char *add_block(Arena *arena, size_t size) {
    Block *block = malloc(sizeof *block + size);
    if (!block)
        out_of_memory();
    block->next = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t wanted;
    if (__builtin_mul_overflow(count, size, &wanted) || wanted > SIZE_MAX / 2)
        out_of_memory();
    if (wanted >= (size_t)BLOCK_SIZE / 4 + 1 || !wanted)
        return memset(add_block(arena, wanted), 0, wanted);

    size_t padded = (wanted + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (padded > arena->spare_size) {
        arena->spare = add_block(arena, BLOCK_SIZE);
        arena->spare_size = BLOCK_SIZE;
    }
    char *bytes = arena->spare;
    arena->spare += padded;
    arena->spare_size -= padded;
    return memset(bytes, 0, wanted);
}

void arena_defer(Arena *arena, void (*clean_up)(void *), void *handle) {
    CleanUp *entry = ARENA_NEW(arena, CleanUp);
    *entry = (CleanUp){.next = arena->clean_ups, .run = clean_up, .handle = handle};
    arena->clean_ups = entry;
}
