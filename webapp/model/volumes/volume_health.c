#include "model/volumes/volume_health.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "base/settings.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/installation/local_host.h"

const char *volume_folder(Context *ctx, const Volume *volume) {
    LocalHost host;
    return text_format(ctx->arena, "%s/local/volumes/%" PRId64,
                       local_host_find(ctx, &host) ? host.home : ctx->settings->home, volume->id);
}

static bool was_ever_mounted(Context *ctx, const Volume *volume) {
    return db_exists(ctx,
                     "select from cluster_volumes m join nodes n using (cluster_id)"
                     " where m.volume_id = $1 and n.address is not null limit 1",
                     PARAMS(DB_INT(volume->id)));
}

// The first node that mounts a volume makes its folder. Until then the file system that will hold it is what counts.
static const char *folder_fault(Context *ctx, const Volume *volume, struct statvfs *space) {
    const char *folder = volume_folder(ctx, volume);
    struct stat status;
    bool present = stat(folder, &status) == 0;
    if (!present && errno != ENOENT)
        return text_format(ctx->arena, "Cannot reach its folder: %s", strerror(errno));
    if (!present && (lstat(folder, &status) == 0 || was_ever_mounted(ctx, volume)))
        return "Its folder is gone. Restore it, or delete the volume.";
    if (present && !S_ISDIR(status.st_mode))
        return "A file is in the place of its folder";
    if (statvfs(present ? folder : ctx->settings->home, space) != 0)
        return text_format(ctx->arena, "Its file system does not answer: %s", strerror(errno));
    if (volume_is_read_only(volume))
        return NULL;
    if (space->f_flag & ST_RDONLY)
        return "Its file system is read-only";
    return space->f_blocks && !space->f_bavail ? "Its file system is full" : NULL;
}

VolumeHealth volume_inspect_folder(Context *ctx, const Volume *volume) {
    struct statvfs space = {0};
    const char *fault = folder_fault(ctx, volume, &space);
    return (VolumeHealth){
        .state = fault ? VOLUME_UNHEALTHY : VOLUME_HEALTHY,
        .cause = fault,
        .checked_at = ctx->now,
        .size_bytes = (int64_t)(space.f_blocks * space.f_frsize),
        .used_bytes = (int64_t)((space.f_blocks - space.f_bavail) * space.f_frsize),
    };
}

bool volume_request_check(Context *ctx, Id project_id, const Volume *volume) {
    audit_record(ctx, project_id, "volume.check", volume->name, NULL);
    db_run(ctx, "update volumes set checks_requested = checks_requested + 1 where id = $1", PARAMS(DB_INT(volume->id)));
    return db_notify(ctx, VOLUME_CHANNEL, "");
}

static bool is_stale(const VolumeHealth *health, Time now) {
    return now - health->checked_at >=
           (health->state == VOLUME_HEALTHY ? VOLUME_CHECK_INTERVAL_MS : VOLUME_RECHECK_INTERVAL_MS);
}

static VolumeList list_in_reach(Context *ctx) {
    bool has_local = local_host_is_here(ctx);
    VolumeList all = volume_list(ctx, 0);
    VolumeList in_reach = {0};
    for (size_t i = 0; i < all.count; i++)
        if (has_local || !all.items[i].local)
            *LIST_PUSH(ctx->arena, &in_reach) = all.items[i];
    return in_reach;
}

VolumeList volume_list_due(Context *ctx) {
    VolumeList all = list_in_reach(ctx);
    VolumeList due = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].check_pending)
            *LIST_PUSH(ctx->arena, &due) = all.items[i];
    for (size_t i = 0; i < all.count; i++)
        if (!all.items[i].check_pending && is_stale(&all.items[i].health, ctx->now))
            *LIST_PUSH(ctx->arena, &due) = all.items[i];
    return due;
}

bool volume_record_health(Context *ctx, const Volume *volume, const VolumeHealth *health) {
    return db_run(ctx,
                  "update volumes set health = $2, health_cause = $3, checked_at = $4, checked_on = $5,"
                  "  size_bytes = $6, used_bytes = $7, checks_answered = $8, root_rights = $9"
                  " where id = $1 and checks_answered <= $8",
                  PARAMS(DB_INT(volume->id), volume_state_name(health->state), health->cause,
                         DB_TIME(health->checked_at), health->machine, DB_INT(health->size_bytes),
                         DB_INT(health->used_bytes), DB_INT(volume->checks_requested), health->root_rights));
}

bool volume_squashes_root(const VolumeHealth *health) {
    return health->root_rights && !text_equal(health->root_rights, "root");
}

const char *volume_warning(const VolumeHealth *health) {
    return text_equal(health->root_rights, "shut-out")
               ? "The file server squashes root, so Drover can make no home, group folder or container image here. On "
                 "the file server, run \"chown nobody\" on the volume's top folder."
               : NULL;
}
