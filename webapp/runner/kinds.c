#include "runner/kinds.h"

extern const Kind KIND_CONFIGURE;
extern const Kind KIND_CREATE;
extern const Kind KIND_FIREWALL;
extern const Kind KIND_CLEAN;
extern const Kind KIND_REBOOT;
extern const Kind KIND_POWER_CYCLE;
extern const Kind KIND_REIMAGE;
extern const Kind KIND_MEMBERS;
extern const Kind KIND_PREFLIGHT;
extern const Kind KIND_REBOOT_NODE;
extern const Kind KIND_TERMINATE;
extern const Kind KIND_DELETE;

// clang-format off
static const Kind *const KINDS[] = {
    &KIND_CONFIGURE,
    &KIND_CREATE,
    &KIND_FIREWALL,
    &KIND_CLEAN,
    &KIND_REBOOT,
    &KIND_POWER_CYCLE,
    &KIND_REIMAGE,
    &KIND_MEMBERS,
    &KIND_PREFLIGHT,
    &KIND_REBOOT_NODE,
    &KIND_TERMINATE,
    &KIND_DELETE,
};
// clang-format on

const Kind *kind_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (text_equal(KINDS[i]->name, name))
            return KINDS[i];
    return NULL;
}
