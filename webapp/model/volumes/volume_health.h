// Checking volumes. The runner does it; everyone else asks for a check and reads what it found.
#pragma once

#include "model/volumes/volume.h"

// Notified when a check is wanted.
#define VOLUME_CHANNEL "drover_volumes"

enum {
    VOLUME_CHECK_INTERVAL_MS = 15 * MINUTE_MS,
    VOLUME_RECHECK_INTERVAL_MS = MINUTE_MS, // for one that is not healthy
};

// Where a local volume's files are, on the host of the local nodes.
const char *volume_folder(Context *ctx, const Volume *volume);

// Looks at a local volume's folder, on this host.
VolumeHealth volume_inspect_folder(Context *ctx, const Volume *volume);

// `project_id` is for the audit log, and may be 0.
bool volume_request_check(Context *ctx, Id project_id, const Volume *volume);

// Those that were asked for, then those whose last check is old. Another host's local volumes are left out.
VolumeList volume_list_due(Context *ctx);

// `volume` is as it was read before the check began. What was found about a source that has changed since is dropped.
bool volume_record_health(Context *ctx, const Volume *volume, const VolumeHealth *health);

bool volume_squashes_root(const VolumeHealth *health);

// What will fail on a volume that can be mounted all the same, with its fix; NULL for nothing.
const char *volume_warning(const VolumeHealth *health);
