// The mail that a controller has kept, as templates/node/probes/mail.sh hands it over (no I/O).
//
// A line has tab-separated fields: the name UID.ARRAY.RANDOM, the time in seconds, and then either the job, Slurm's
// subject, --mail-user, the nodes and the working folder, or only a count of messages for which there was no room.
#pragma once

#include "base/buffer.h"
#include "base/clock.h"
#include "base/text.h"

enum {
    SLURM_MAIL_BATCH = 100,
    SLURM_MAIL_TEXT_LIMIT = 1300, // bytes of one field
};

// Each text is one line of UTF-8.
typedef struct {
    const char *name;
    int64_t uid;
    Time at;
    int64_t left_out; // if not 0, the rest is NULL
    const char *job;  // such as 812 or 812_4
    const char *subject;
    const char *asked_recipient;
    const char *nodes;
    const char *folder;
} SlurmMail;

typedef LIST_OF(SlurmMail) SlurmMailList;

// Reads at most a batch of lines, and skips those that make no sense.
SlurmMailList slurm_mail_parse(Arena *arena, Bytes answer);
