// The versions of a cluster's Slurm configuration. One is in force, and at most one is on its way there.
#pragma once

#include "model/listing.h"
#include "model/slurm_config.h"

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
} SlurmVersion;

typedef LIST_OF(SlurmVersion) SlurmVersionList;

// Never NULL. Scripts may hold secrets, so only admins are shown more of a version than its partitions.
const SlurmVersion *slurm_version_current(Context *ctx, Id cluster_id);

// NULL, without failing, where there is none.
const SlurmVersion *slurm_version_pending(Context *ctx, Id cluster_id);

// Both fail with ERROR_NOT_FOUND.
const SlurmVersion *slurm_version_find(Context *ctx, Id cluster_id, int64_t number);
const SlurmVersion *slurm_version_named(Context *ctx, Id cluster_id, const char *number);

// Newest first, and without their `config`. Only the listing's offset and limit count.
SlurmVersionList slurm_version_list(Context *ctx, Id cluster_id, const Listing *listing, int64_t *total);

// What it changed in the one that it was based on.
ConfigDiffList slurm_version_diff(Context *ctx, Id cluster_id, const SlurmVersion *version);

// These store a checked configuration under the context's actor, and give its number. The cluster is locked.
int64_t slurm_version_propose(Context *ctx, Id cluster_id, const SlurmConfig *config, const char *summary);
int64_t slurm_version_impose(Context *ctx, Id cluster_id, const SlurmConfig *config, const char *summary);

// Makes a version that did not take pending again, for Retry. ERROR_CONFLICT where another has come in between.
bool slurm_version_reopen(Context *ctx, Id cluster_id, int64_t number);

// These four act on the pending version, if there is one.
bool slurm_version_touch(Context *ctx, Id cluster_id);
bool slurm_version_note(Context *ctx, Id cluster_id, const char *note);
bool slurm_version_amend_partitions(Context *ctx, Id cluster_id, const SlurmConfig *config);
bool slurm_version_accept(Context *ctx, Id cluster_id);

// Ends the pending version as refused or rolled back, or as cancelled where `error` is NULL.
bool slurm_version_abandon(Context *ctx, Id cluster_id, const char *error);

// For Delete.
bool slurm_versions_forget(Context *ctx, Id cluster_id);
