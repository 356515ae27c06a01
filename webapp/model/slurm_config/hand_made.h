// What Slurm has that Drover did not put there, as last reported. Partitions are in
// model/slurm_config/partition_info.h.
#pragma once

#include "model/jobs/reservation.h"
#include "slurm/conf.h"

typedef enum {
    HAND_MADE_RESERVATION,
    HAND_MADE_QOS,
    HAND_MADE_ACCOUNT, // the limits of one
    HAND_MADE_USER,    // the limits of one in an account
    HAND_MADE_FEATURE,
    HAND_MADE_KIND_COUNT,
} HandMadeKind;

typedef struct {
    HandMadeKind kind;
    const char *name;
    ConfSettings settings;          // without Slurm's defaults, Drover's values and what is inherited
    const Reservation *reservation; // for that kind
} HandMade;

typedef LIST_OF(HandMade) HandMadeList;

// By kind.
HandMadeList hand_made_list(Context *ctx, Id cluster_id);

// "reservation", "qos", "account", "user", "feature".
const char *hand_made_kind_name(HandMadeKind kind);
