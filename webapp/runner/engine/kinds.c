#include "runner/engine/kinds.h"

extern const Kind KIND_ADDRESSES;
extern const Kind KIND_CACHE_IMAGE;
extern const Kind KIND_CONFIGURE;
extern const Kind KIND_CREATE;
extern const Kind KIND_FIREWALL;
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
extern const Kind KIND_SCALE_UP;
extern const Kind KIND_SCALE_DOWN;
extern const Kind KIND_REPLACE;
extern const Kind KIND_TERMINATE;
extern const Kind KIND_DELETE;
extern const Kind KIND_UPDATE_IMAGE;
extern const Kind KIND_UPDATE_SSH_KEYS;
extern const Kind KIND_RESTART_CLUSTER;
extern const Kind KIND_RESTART_LOGIN;
extern const Kind KIND_RESTART_WORKERS;
extern const Kind KIND_RECONFIGURE;
extern const Kind KIND_RECOVER;

// clang-format off
const Kind *const KINDS[] = {
    &KIND_ADDRESSES,
    &KIND_CACHE_IMAGE,
    &KIND_CONFIGURE,
    &KIND_CREATE,
    &KIND_FIREWALL,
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
    &KIND_SCALE_UP,
    &KIND_SCALE_DOWN,
    &KIND_REPLACE,
    &KIND_TERMINATE,
    &KIND_DELETE,
    &KIND_UPDATE_IMAGE,
    &KIND_UPDATE_SSH_KEYS,
    &KIND_RESTART_CLUSTER,
    &KIND_RESTART_LOGIN,
    &KIND_RESTART_WORKERS,
    &KIND_RECONFIGURE,
    &KIND_RECOVER,
};
// clang-format on

const size_t KIND_COUNT = COUNT_OF(KINDS);

const Kind *kind_named(const char *name) {
    for (size_t i = 0; i < KIND_COUNT; i++)
        if (text_equal(KINDS[i]->name, name))
            return KINDS[i];
    return NULL;
}
