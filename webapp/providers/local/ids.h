// The 65,536 user and group ids of the host that a home's nodes run as, and the user namespace that maps them.
//
// In that namespace 0 to 65535 are the nodes' ids, and the console's user follows them. A node's own namespace maps
// only the former, so the console reaches the nodes' files and no node reaches the console's.
#pragma once

#include <sys/types.h>

#include "base/context.h"

enum {
    ID_COUNT = 65536
};

typedef struct {
    int64_t first_user;
    int64_t first_group;
} IdMap;

// Where the first range for this user that holds ID_COUNT ids starts, in the text of /etc/subuid or /etc/subgid. With
// `wanted` above 0, that id if a range holds ID_COUNT ids from there. Otherwise 0.
int64_t ids_find_range(Arena *arena, const char *ranges, const char *user, int64_t user_id, int64_t wanted);

// The home's stored map, or else the one that it would get. Fails with the command that grants a range.
bool ids_load(Context *ctx, IdMap *map);

// Fixes the map for good, since files on disks and volumes are owned through it.
bool ids_store(Context *ctx);

// Moves this process into a new user namespace with the home's map. It stays the console's user, with every capability.
bool ids_enter(Context *ctx);

// Gives a process in a user namespace below that one the nodes' ids.
bool ids_map_node(Context *ctx, pid_t pid);

// Becomes the nodes' root, which unlike the console's user keeps its capabilities when it runs a program.
bool ids_become_root(Context *ctx);

// Makes a folder that only the console's user can enter, and on which capabilities in the namespace hold.
bool ids_make_private_folder(Context *ctx, const char *path);

// From within the namespace: deletes what the nodes' ids may own, by paths relative to the working directory.
bool ids_remove(Context *ctx, TextList paths);
