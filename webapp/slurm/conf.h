// Lines of slurm.conf, read as Slurm reads them, and merged with the platform's (no I/O).
#pragma once

#include "base/context.h"
#include "base/text.h"

// The health checks' prologs. The second goes on to the admin's Worker Prolog.
#define CONF_HEALTH_PROLOG "Prolog=/var/lib/drover/kit/health/prolog.sh"
#define CONF_HEALTH_AND_ADMINS_PROLOG "Prolog=/var/lib/drover/kit/health/prolog-then-admins.sh"
// The epilogs that remove a job's scratch folder. The second runs the admin's Worker Epilog first.
#define CONF_SCRATCH_EPILOG "Epilog=/var/lib/drover/kit/scratch/epilog.sh"
#define CONF_ADMINS_AND_SCRATCH_EPILOG "Epilog=/var/lib/drover/kit/scratch/admins-then-epilog.sh"
// Slurm takes one TaskProlog. So the admin's becomes a comment with this start, which the platform's program reads.
#define CONF_THEN "# Then "

enum {
    CONF_TEXT_KIB = 32,
    CONF_SETTING_LIMIT = 500,
};

typedef struct {
    const char *key; // as it was typed
    const char *value;
    int line; // where it starts, from 1
} ConfSetting;

typedef LIST_OF(ConfSetting) ConfSettings;

// Text as it was pasted or saved, with Unix line ends, plain spaces and straight quotes, and every line in its place.
const char *conf_tidy(Arena *arena, const char *text);

// Keys in any case, spaces round "=", quoted values, comments, lines joined by a backslash, and several keys on a line.
// A repeated key stays repeated. Include and whatever is no Key=Value fail `field`, with a line for each faulty one.
bool conf_parse(Context *ctx, const char *field, const char *text, ConfSettings *settings);

// Says why a key may not be set; NULL where it may.
typedef const char *ConfVeto(Arena *arena, const char *key);

// The same, and the lines that have a vetoed key are faulty too.
bool conf_parse_vetoing(Context *ctx, const char *field, const char *text, ConfVeto *veto, ConfSettings *settings);

// The last of that key, which is the one that counts; NULL where there is none.
const ConfSetting *conf_find(ConfSettings settings, const char *key);

// Whether a list that is split by spaces or commas has the word, in any case.
bool conf_is_among(const char *words, const char *word);

// "Key=Value", quoted and escaped so that Slurm reads back the same value.
const char *conf_print(Arena *arena, const char *key, const char *value);

// `conf_parse` for an admin's extra lines: it also refuses the platform's keys.
bool conf_parse_extra(Context *ctx, const char *field, const char *text, ConfSettings *settings);

// The platform's file, which has one setting a line, followed by the extra ones. A list gets the items of both; any
// other key of the platform's that is set again is left out.
const char *conf_merge(Arena *arena, const char *platform, ConfSettings extra);

// What it takes for one set of extra lines to replace another, beyond `scontrol reconfigure`.
typedef struct {
    TextList slurmctld; // the changed keys that this daemon reads only at its start
    TextList slurmd;
} ConfRestarts;

ConfRestarts conf_restarts(Arena *arena, ConfSettings before, ConfSettings after);

// The changed keys, of slurm.conf or of a partition, under which Slurm itself may end or preempt a job that is running.
// `preempts` says that the cluster preempts jobs, so that a partition's rank and QOS count too.
TextList conf_threats(Arena *arena, ConfSettings before, ConfSettings after, bool preempts);

bool conf_preempts(ConfSettings settings);

// The TaskProlog and TaskEpilog that `after` sets anew.
ConfSettings conf_new_task_programs(Arena *arena, ConfSettings before, ConfSettings after);
