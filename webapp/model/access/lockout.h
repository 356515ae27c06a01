// The end of a way in, on its way to a login node and its workers.
//
// An operation would wait for its cluster's turn, and could fail. A lockout does neither: a chore sends it beside
// whatever else goes on, and again until the node has it. It only ever takes away, so it needs no fence.
#pragma once

#include "base/context.h"

typedef enum {
    LOCKOUT_ACCOUNT,
    LOCKOUT_SUDO,
    LOCKOUT_KEY,
} LockoutKind;

typedef struct {
    Id id;
    Id cluster_id;
    const char *cluster;
    const char *kind; // "account", "sudo" or "key"
    const char *login;
    int64_t uid;
    const char *public_key;
    const char *description;
    const char *fault; // of the last attempt, or NULL
    bool cancels_jobs;
    bool is_applied;
    // An operation that read the cluster's keys and members earlier still runs, and may yet write them back.
    bool may_be_undone;
} Lockout;

typedef LIST_OF(Lockout) LockoutList;

// `public_key` is for LOCKOUT_KEY, and otherwise NULL.
bool lockout_add(Context *ctx, Id cluster_id, LockoutKind kind, const char *login, const char *public_key,
                 const char *description);

// For these people's keys that are not among root's: one may still hold a session from when it was, or have been copied
// there by hand. `owners` has "USER_ID PROJECT_ID".
bool lockouts_add_for_stray_keys(Context *ctx, TextList owners);

// For what a node reports of itself: this way in has ended, whether or not the node knows yet.
bool lockout_exists(Context *ctx, Id cluster_id, LockoutKind kind, const char *login, const char *public_key);

// Those that their login node does not have yet. A `project_id` of 0 is every project.
LockoutList lockouts_on_their_way(Context *ctx, Id project_id);

// For the runner, by cluster. It first drops those whose way in has been given back, or whose cluster has ended.
LockoutList lockouts_due(Context *ctx);

// The names of the cluster's nodes that did not answer when they were last asked.
TextList lockout_silent_nodes(Context *ctx, Id cluster_id);

// `outcome` is for the audit log.
bool lockout_record_done(Context *ctx, const Lockout *lockout, const char *outcome);
bool lockout_record_fault(Context *ctx, const Lockout *lockout, const char *fault);
