// The names and numbers of members and groups. A name keeps its number in all the clusters of a project, and no number
// ever goes to another name or project, so files on volumes keep their owners. A removed name gets a new one.
#pragma once

#include "base/context.h"

// The Slurm account of members who are in no group.
#define UNGROUPED_ACCOUNT "members"

// Refuses malformed names, and those of system accounts and groups. `what` is "login name" or "group name".
bool unix_name_check(Context *ctx, const char *field, const char *what, const char *name);

typedef struct {
    Id project_id;
    const char *name;
    const char *name_field;
    bool is_group;
    const char *given;   // the uid of existing files, as typed in the field "uid"; may be empty
    bool inherits_files; // where the name was a removed member's or group's, it gets that id and not a new one
    bool is_local;       // the nodes have only 65,536 ids
} UnixIdRequest;

// In a transaction. 0 on failure.
int64_t unix_id_claim(Context *ctx, const UnixIdRequest *request);

// The last part of the usual home: the login name, or NAME-UID where an earlier member of that name has the former.
const char *unix_id_home_name(Context *ctx, int64_t id, const char *login);

bool unix_id_set_removed(Context *ctx, int64_t id, bool is_removed);
