#include "runner/engine/kinds.h"

#include "model/clusters/action.h"
#include "model/monitoring/watch.h"
#include "runner/operations/upkeep.h"

extern const Kind KIND_ADDRESSES;
extern const Kind KIND_CACHE_IMAGE;
extern const Kind KIND_CHECK;
extern const Kind KIND_CONFIGURE;
extern const Kind KIND_CREATE;
extern const Kind KIND_FIREWALL;
extern const Kind KIND_FOLDERS;
extern const Kind KIND_KIT;
extern const Kind KIND_CLEAN;
extern const Kind KIND_REBOOT;
extern const Kind KIND_POWER_CYCLE;
extern const Kind KIND_REIMAGE;
extern const Kind KIND_MEMBERS;
extern const Kind KIND_MOUNT;
extern const Kind KIND_UNMOUNT;
extern const Kind KIND_PEERS;
extern const Kind KIND_PREFLIGHT;
extern const Kind KIND_REBOOT_NODE;
extern const Kind KIND_REPAIR;
extern const Kind KIND_SCALE_UP;
extern const Kind KIND_SCALE_DOWN;
extern const Kind KIND_REPLACE;
extern const Kind KIND_REBOOT_HEAD;
extern const Kind KIND_REPLACE_CONTROLLER;
extern const Kind KIND_REPLACE_LOGIN;
extern const Kind KIND_TERMINATE;
extern const Kind KIND_DELETE;
extern const Kind KIND_UPDATE_IMAGE;
extern const Kind KIND_RECONFIGURE;
extern const Kind KIND_RECOVER;
extern const Kind KIND_REGISTRIES;

// clang-format off
static const Kind *const KINDS[] = {
    &KIND_ADDRESSES,
    &KIND_CACHE_IMAGE,
    &KIND_CHECK,
    &KIND_CONFIGURE,
    &KIND_CREATE,
    &KIND_FIREWALL,
    &KIND_FOLDERS,
    &KIND_KIT,
    &KIND_CLEAN,
    &KIND_REBOOT,
    &KIND_POWER_CYCLE,
    &KIND_REIMAGE,
    &KIND_MEMBERS,
    &KIND_MOUNT,
    &KIND_UNMOUNT,
    &KIND_PEERS,
    &KIND_PREFLIGHT,
    &KIND_REBOOT_NODE,
    &KIND_REPAIR,
    &KIND_SCALE_UP,
    &KIND_SCALE_DOWN,
    &KIND_REPLACE,
    &KIND_REBOOT_HEAD,
    &KIND_REPLACE_CONTROLLER,
    &KIND_REPLACE_LOGIN,
    &KIND_TERMINATE,
    &KIND_DELETE,
    &KIND_UPDATE_IMAGE,
    &KIND_RECONFIGURE,
    &KIND_RECOVER,
    &KIND_REGISTRIES,
};
// clang-format on

// An action that only reuses steps has no file here.
static Kind kind_of_action(Arena *arena, const Action *action) {
    TextList names = text_words(arena, action->steps);
    Step *steps = ARENA_ARRAY(arena, Step, names.count);
    for (size_t i = 0; i < names.count; i++)
        steps[i] = *upkeep_step(names.items[i]);
    return (Kind){.name = action->name,
                  .steps = steps,
                  .step_count = names.count,
                  .advice = action->advice,
                  .succeeded = watch_ask_refresh};
}

KindList kinds_list(Arena *arena) {
    KindList kinds = {0};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        *LIST_PUSH(arena, &kinds) = *KINDS[i];
    for (size_t i = 0; i < ACTION_COUNT; i++)
        if (ACTIONS[i].steps)
            *LIST_PUSH(arena, &kinds) = kind_of_action(arena, &ACTIONS[i]);
    return kinds;
}

const Kind *kind_named(Arena *arena, const char *name) {
    KindList kinds = kinds_list(arena);
    FOR_EACH (kind, kinds)
        if (text_equal(kind->name, name))
            return kind;
    return NULL;
}
