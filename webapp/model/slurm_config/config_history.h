// The versions of a cluster's Slurm configuration. One is in force, and at most one is on its way there.
#pragma once

#include "model/kit/listing.h"
#include "model/slurm_config/slurm_config.h"

typedef struct {
    int64_t number; // 0 stands for the empty configuration that every cluster starts with
    int64_t base;   // the one in force when it was written
    SlurmConfig config;
    const char *summary;
    const char *author; // NULL for Drover itself
    const char *state;  // "pending", "applied", "refused", "rolled back" or "cancelled"
    bool touched;       // Slurm may have been given it
    const char *note;   // why it failed, or what could not be tried; may be NULL
    Time created_at;
    Time applied_at;
} ConfigVersion;

typedef LIST_OF(ConfigVersion) ConfigVersionList;

// Never NULL. Scripts may hold secrets, so only admins are shown more of a version than its partitions.
const ConfigVersion *config_history_current(Context *ctx, Id cluster_id);

// NULL, without failing, where there is none.
const ConfigVersion *config_history_pending(Context *ctx, Id cluster_id);

// Both fail with ERROR_NOT_FOUND.
const ConfigVersion *config_history_find(Context *ctx, Id cluster_id, int64_t number);
const ConfigVersion *config_history_named(Context *ctx, Id cluster_id, const char *number);

// Newest first, and without their `config`. Only the listing's offset and limit count.
ConfigVersionList config_history_list(Context *ctx, Id cluster_id, const Listing *listing, int64_t *total);

// What it changed in the one that it was based on.
ConfigDiffList config_history_diff(Context *ctx, Id cluster_id, const ConfigVersion *version);

// These store a checked configuration under the context's actor, and give its number. The cluster is locked.
int64_t config_history_propose(Context *ctx, Id cluster_id, const SlurmConfig *config, const char *summary);
int64_t config_history_impose(Context *ctx, Id cluster_id, const SlurmConfig *config, const char *summary);

// Makes a version that did not take pending again, for Retry. ERROR_CONFLICT where another has come in between.
bool config_history_reopen(Context *ctx, Id cluster_id, int64_t number);

// These four act on the pending version, if there is one.
bool config_history_touch(Context *ctx, Id cluster_id);
bool config_history_note(Context *ctx, Id cluster_id, const char *note);
bool config_history_amend_partitions(Context *ctx, Id cluster_id, const SlurmConfig *config);
bool config_history_accept(Context *ctx, Id cluster_id);

// Ends the pending version as refused or rolled back, or as cancelled where `error` is NULL.
bool config_history_abandon(Context *ctx, Id cluster_id, const char *error);

// For Delete.
bool config_history_forget(Context *ctx, Id cluster_id);
