// What an admin adds to a cluster's Slurm: extra lines, partitions and four scripts.
#pragma once

#include "base/json.h"
#include "model/kit/shape.h"
#include "slurm/conf.h"
#include "slurm/partition.h"

enum {
    JOB_SCRIPT_COUNT = 4
};

typedef struct {
    const char *name; // of its field, and of its files on nodes
    const char *label;
    const char *key; // in slurm.conf
    unsigned role;   // of the nodes that run it
    const char *when;
} JobScript;

extern const JobScript JOB_SCRIPTS[JOB_SCRIPT_COUNT];

// In a request, NULL text and partitions that are not `has_partitions` keep their values; empty text removes.
typedef struct {
    const char *extra_conf;
    const char *scripts[JOB_SCRIPT_COUNT];
    PartitionList partitions;
    bool has_partitions;
} SlurmConfig;

// The request with what it leaves out taken from `base`, tidied and checked. Faults go to `prefix` followed by
// "extra_conf" or a script's name, and to the fields in slurm/partition.h.
SlurmConfig slurm_config_check(Context *ctx, const char *prefix, const SlurmConfig *request, const SlurmConfig *base,
                               const PartitionScope *scope);

bool slurm_config_has_scripts(const SlurmConfig *config, unsigned roles);

// "extra slurm.conf, 2 partitions, 1 script"; empty for no configuration.
const char *slurm_config_summary(Arena *arena, const SlurmConfig *config);

// As the API spells it; a new reference. Without `has_partitions` that key is left out.
json_t *slurm_config_to_json(const SlurmConfig *config);
SlurmConfig slurm_config_from_json(Arena *arena, const json_t *json);

typedef struct {
    const char *name; // the field
    const char *label;
    TextList lines; // see base/diff.h
} ConfigDiff;

typedef LIST_OF(ConfigDiff) ConfigDiffList;

// One for each part that differs.
ConfigDiffList slurm_config_diff(Arena *arena, const SlurmConfig *before, const SlurmConfig *after);

// Of a checked configuration.
ConfSettings slurm_config_settings(Context *ctx, const SlurmConfig *config);
ConfRestarts slurm_config_restarts(Context *ctx, const char *slurm_version, const SlurmConfig *before,
                                   const SlurmConfig *after);

// What `after` brings that runs round jobs, and so has to be tried first.
typedef struct {
    TextList on_workers; // labels
    TextList on_controller;
    TextList task_programs; // the paths of those among the first that slurm.conf itself names
} ConfigTrials;

ConfigTrials slurm_config_trials(Context *ctx, const SlurmConfig *before, const SlurmConfig *after);

// The partitions that Slurm has now and would no longer have: deleted, renamed or disabled.
TextList slurm_config_leaving(Arena *arena, const SlurmConfig *before, const SlurmConfig *after);

// A partition's time as people say it; NULL where Slurm would not take the text.
const char *slurm_config_time_in_words(Arena *arena, const char *time);

// The same as a sentence for under its field, which says how to write one where it is none.
const char *slurm_config_time_hint(Arena *arena, const char *time);

// Gives the partition its workers from "ALL", NULL for the same, or a hostlist.
bool slurm_config_read_nodes(Context *ctx, const char *field, const char *text, Partition *partition);

extern const Shape SLURM_TEXTS_INPUT; // of a SlurmConfig, without its partitions
