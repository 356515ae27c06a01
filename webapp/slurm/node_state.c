#include "slurm/node_state.h"

#include <ctype.h>
#include <string.h>

enum {
    FLAGS_MOST = 32
};

static const char *const WORKING[] = {"IDLE", "ALLOCATED", "MIXED"};
static const char *const UNREMARKABLE[] = {"DYNAMIC", "DYNAMIC_NORM", "DYNAMIC_FUTURE", "CLOUD"};

typedef struct {
    const char *name;
    const char *words;
    bool harmless; // jobs still start there
} KnownFlag;

// A reboot or a power-down that is merely asked for stops no job. With ASAP, Slurm drains the node as well.
static const KnownFlag FLAGS[] = {
    {"BLOCKED", "kept free for a job on its switch", true},
    {"COMPLETING", "cleaning up after a job", true},
    {"DRAIN", "drained", false},
    {"EXTERNAL", "run outside Slurm", false},
    {"FAIL", "marked as failing", false},
    {"INVALID_REG", "not as configured", false},
    {"MAINTENANCE", "in maintenance", false},
    {"NOT_RESPONDING", "not responding", false},
    {"PERFCTRS", "network counters in use", true},
    {"PLANNED", "planned for a waiting job", true},
    {"POWER_DOWN", "to power down when idle", true},
    {"POWER_UP", "to power up", false},
    {"POWERED_DOWN", "powered down", false},
    {"POWERING_DOWN", "powering down", false},
    {"POWERING_UP", "powering up", false},
    {"REBOOT_ISSUED", "rebooting", false},
    {"REBOOT_REQUESTED", "to reboot when idle", true},
    {"RESERVED", "reserved", true},
    {"RESUME", "resuming", false},
};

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

static const KnownFlag *known_flag(const char *name) {
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (text_equal(FLAGS[i].name, name))
            return &FLAGS[i];
    return NULL;
}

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
        state.schedulable = state.schedulable && known_flag(flag) && known_flag(flag)->harmless;
    return state;
}

bool node_state_is_reserved(const NodeState *state) {
    return text_list_has(state->flags, "RESERVED");
}

bool node_state_is_in_maintenance(const NodeState *state) {
    return text_list_has(state->flags, "MAINTENANCE");
}

static const char *flag_in_words(Arena *arena, const char *flag, bool has_jobs) {
    if (has_jobs && text_equal(flag, "DRAIN"))
        return "draining";
    return known_flag(flag) ? known_flag(flag)->words
                            : text_lower(arena, text_join(arena, text_split(arena, flag, '_'), " "));
}

const char *node_state_flags_in_words(Arena *arena, const NodeState *state, bool has_jobs) {
    TextList words = {0};
    FOR_EACH_TEXT (flag, state->flags)
        if (!text_equal(flag, "RESERVED") || !node_state_is_in_maintenance(state))
            text_list_add(arena, &words, flag_in_words(arena, flag, has_jobs));
    return text_join(arena, words, ", ");
}

TextList node_state_schedulable_parts(Arena *arena) {
    TextList parts = {0};
    for (size_t i = 0; i < COUNT_OF(WORKING); i++)
        text_list_add(arena, &parts, WORKING[i]);
    for (size_t i = 0; i < COUNT_OF(UNREMARKABLE); i++)
        text_list_add(arena, &parts, UNREMARKABLE[i]);
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (FLAGS[i].harmless)
            text_list_add(arena, &parts, FLAGS[i].name);
    return parts;
}
