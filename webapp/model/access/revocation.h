// When a person's standing in a project falls, the ways in that went with it end, in the same transaction. Every change
// of a role, a mapping or an account goes between `revocation_begin` and `revocation_end`.
#pragma once

#include "model/access/project.h"
#include "model/access/way_in.h"

enum {
    REVOCATION_KEEP_LIMIT = 2000
};

typedef struct {
    // What was asked for. The first two are also the names of their fields.
    TextList keep;             // ids or kinds of ways in, or "all"
    const char *last_root_key; // "remove" lets a cluster be left without one; otherwise that is ERROR_CONFLICT
    bool is_preview;           // the whole change is undone, and only what follows is found out
    bool is_unattended;        // nobody can be asked, so a cluster's last root key stays and is flagged

    // What was found.
    WayInList ways;     // the kept ones too
    TextList adminless; // projects that lose their last admin

    // For `revocation_end`.
    Id user_id;
    Id project_id;
    TextList earlier_standings;
    TextList earlier_administered;
    TextList lost_standings;
    bool takes_all; // also what was kept at an earlier change
} Revocation;

// Keeps roles, mappings and everybody's groups still until the transaction ends.
bool roles_lock(Context *ctx);

// Begins a transaction with that lock. An id of 0 is everybody, or every project.
void revocation_begin(Context *ctx, Revocation *revocation, Id user_id, Id project_id);
bool revocation_end(Context *ctx, Revocation *revocation);

// Between the two: fails with ERROR_CONFLICT where the change has taken the project's last admin. An operator may,
// since they can still manage the project and give it another.
bool revocation_require_admin(Context *ctx, const Revocation *revocation, const Project *project);

// Ends those of a person's ways into the project that outlive their role. ERROR_NOT_FOUND for a stranger.
bool revocation_end_remains(Context *ctx, Revocation *revocation, const Project *project, const char *name);
