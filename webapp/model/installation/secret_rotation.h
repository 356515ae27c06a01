// Replacing secret.key while Drover runs. Every text column named sealed_* is taken to hold what `secret_seal` gives.
//
// The file holds the key that seals, and behind it the one before, which only opens. So whatever is stored opens at
// every moment, also after a crash, and also what a request sealed just before the change.
#pragma once

#include "base/context.h"

typedef struct {
    int64_t resealed;
    int64_t unreadable; // sealed with neither key, and left as they were
} Resealing;

bool secret_rotation_run(Context *ctx, Resealing *outcome);

// Up to 1,000 values of each sealed column.
TextList secret_rotation_samples(Context *ctx);

// Each lasts until the process ends. A backup must not pair one key with another's data, and waits for a rotation. A
// rotation of either key refuses to begin beside a backup or another rotation.
bool keys_lock_for_backup(Context *ctx);
bool keys_lock_for_rotation(Context *ctx);
