#include "slurm/node_state.h"

#include <ctype.h>
#include <string.h>

enum {
    FLAGS_MOST = 32
};

static const char *const WORKING[] = {"IDLE", "ALLOCATED", "MIXED"};
static const char *const UNREMARKABLE[] = {"DYNAMIC", "DYNAMIC_NORM", "DYNAMIC_FUTURE", "CLOUD"};
static const char *const HARMLESS[] = {"COMPLETING", "PLANNED"};

static const char MARKS[] = "*~#!%$@^-";
static const char *const MARKED[] = {"NOT_RESPONDING",   "POWERED_DOWN",  "POWERING_UP",
                                     "POWER_DOWN",       "POWERING_DOWN", "MAINTENANCE",
                                     "REBOOT_REQUESTED", "REBOOT_ISSUED", "PLANNED"};

// sinfo folds some flags into the base state.
static const struct {
    const char *word;
    const char *base;
    const char *flag;
} FOLDED[] = {
    {"ALLOC", "ALLOCATED", NULL},   {"MIX", "MIXED", NULL},       {"UNK", "UNKNOWN", NULL},
    {"DRAIN", "IDLE", "DRAIN"},     {"DRAINED", "IDLE", "DRAIN"}, {"DRAINING", "ALLOCATED", "DRAIN"},
    {"DRNG", "ALLOCATED", "DRAIN"},
};

static void add_flag(Arena *arena, NodeState *state, const char *flag) {
    if (state->flags.count < FLAGS_MOST && !text_is_empty(flag) &&
        text_index(flag, UNREMARKABLE, COUNT_OF(UNREMARKABLE)) < 0 && !text_list_has(state->flags, flag))
        text_list_add(arena, &state->flags, flag);
}

static const char *without_marks(Arena *arena, NodeState *state, const char *word) {
    char *bare = text_copy(arena, word);
    for (size_t end = strlen(bare); end > 0 && strchr(MARKS, bare[end - 1]); bare[--end] = '\0')
        add_flag(arena, state, MARKED[strchr(MARKS, bare[end - 1]) - MARKS]);
    for (char *letter = bare; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    return bare;
}

NodeState node_state_parse(Arena *arena, const char *text) {
    NodeState state = {0};
    TextList words = text_split(arena, text, '+');
    state.base = text_or(words.count ? without_marks(arena, &state, words.items[0]) : NULL, "UNKNOWN");
    for (size_t i = 0; i < COUNT_OF(FOLDED); i++) {
        if (text_equal(state.base, FOLDED[i].word)) {
            state.base = FOLDED[i].base;
            add_flag(arena, &state, FOLDED[i].flag);
        }
    }
    for (size_t i = 1; i < words.count; i++)
        add_flag(arena, &state, without_marks(arena, &state, words.items[i]));
    state.schedulable = text_index(state.base, WORKING, COUNT_OF(WORKING)) >= 0;
    FOR_EACH_TEXT (flag, state.flags)
        state.schedulable = state.schedulable && text_index(flag, HARMLESS, COUNT_OF(HARMLESS)) >= 0;
    return state;
}
