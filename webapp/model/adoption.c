#include "model/adoption.h"

#include "db/db.h"
#include "model/cluster_create.h"
#include "model/mount_path.h"
#include "model/name.h"
#include "model/public_key.h"
#include "model/ssh_key.h"
#include "model/volume.h"

enum {
    NAMED_LIMIT = 10
};

static void add_sentence(Arena *arena, TextList *sentences, const char *what, TextList names) {
    size_t more = names.count > NAMED_LIMIT ? names.count - NAMED_LIMIT : 0;
    names.count -= more;
    if (names.count)
        text_list_add(arena, sentences,
                      text_format(arena, "%s: %s%s.", what, text_join(arena, names, ", "),
                                  more ? text_format(arena, " and %zu more", more) : ""));
}

void adoption_tell(Context *ctx, Adoption *adoption, const char *what, TextList names) {
    add_sentence(ctx->arena, &adoption->news, what, names);
}

void adoption_object(Context *ctx, Adoption *adoption, const char *what, TextList names) {
    add_sentence(ctx->arena, &adoption->obstacles, what, names);
}

void adoption_take_failure(Context *ctx, Adoption *adoption, const char *subject) {
    if (!failed(ctx) || failed_fatally(ctx))
        return;
    Error error = error_take(ctx);
    const char *cause = error.fields.count ? error.fields.items[0].message : error.message;
    text_list_add(
        ctx->arena, &adoption->obstacles,
        text_format(ctx->arena, "%s cannot be adopted: %s%s", subject, cause, text_ends_with(cause, ".") ? "" : "."));
}

static bool is_recorded(MountList mounts, const FoundMount *found) {
    for (size_t i = 0; i < mounts.count; i++)
        if (text_equal(mounts.items[i].path, found->path) && text_equal(mounts.items[i].volume.name, found->volume))
            return true;
    return false;
}

static bool add_mount(Context *ctx, const Cluster *cluster, const FoundMount *found) {
    const char *id = DB_INT(cluster->id);
    TextList paths = db_texts(ctx, "select mount_path from cluster_volumes where cluster_id = $1", PARAMS(id));
    if (!found->volume)
        return fail(ctx, ERROR_CONFLICT, "The project has no such volume in the backup");
    if (paths.count >= CLUSTER_MOUNT_LIMIT)
        return fail(ctx, ERROR_CONFLICT, "A cluster may mount at most %d volumes", CLUSTER_MOUNT_LIMIT);
    const Volume *volume =
        volume_choose(ctx, "name", cluster->project_id, found->volume, plan_get(ctx, cluster->plan_id));
    return volume && mount_path_check(ctx, "mount_path", found->path, paths) &&
           db_run(ctx, "insert into cluster_volumes (cluster_id, volume_id, name, mount_path) values ($1, $2, $3, $4)",
                  PARAMS(id, DB_INT(volume->id), volume->name, found->path));
}

void adopt_mounts(Context *ctx, Adoption *adoption, FoundMountList found) {
    const Cluster *cluster = adoption->cluster;
    TextList kept = {0};
    TextList added = {0};
    db_begin(ctx);
    MountList recorded = mounts_of_cluster(ctx, cluster->id);
    for (size_t i = 0; i < found.count; i++)
        if (is_recorded(recorded, &found.items[i]))
            text_list_add(ctx->arena, &kept, found.items[i].path);
    db_run(ctx, "delete from mount_changes where cluster_id = $1", PARAMS(DB_INT(cluster->id)));
    adoption_tell(ctx, adoption, "Volumes that were unmounted",
                  db_texts(ctx,
                           "delete from cluster_volumes where cluster_id = $1 and mount_path <> all($2) returning name",
                           PARAMS(DB_INT(cluster->id), db_array(ctx->arena, kept))));
    for (size_t i = 0; i < found.count; i++) {
        if (!is_recorded(recorded, &found.items[i]) && add_mount(ctx, cluster, &found.items[i]))
            text_list_add(ctx->arena, &added, found.items[i].volume);
        adoption_take_failure(ctx, adoption,
                              text_format(ctx->arena, "The volume at %s", name_quote(ctx->arena, found.items[i].path)));
    }
    adoption_tell(ctx, adoption, "Volumes that were mounted", added);
    db_end(ctx);
}

static const char *name_of_key(SshKeyList keys, const char *fingerprint) {
    for (size_t i = 0; i < keys.count; i++)
        if (text_equal(keys.items[i].fingerprint, fingerprint))
            return keys.items[i].name;
    return NULL;
}

void adopt_root_keys(Context *ctx, Adoption *adoption, TextList lines) {
    const Cluster *cluster = adoption->cluster;
    TextList names = {0};
    TextList unknown = {0};
    db_begin(ctx);
    SshKeyList recorded = ssh_keys_of_cluster(ctx, cluster->id);
    SshKeyList all = ssh_key_list(ctx, cluster->project_id);
    size_t kept = 0;
    for (size_t i = 0; i < lines.count && !failed(ctx); i++) {
        PublicKey key;
        if (!*lines.items[i] || !public_key_parse(ctx, "ssh_keys", lines.items[i], &key))
            continue;
        const char *name = name_of_key(all, key.fingerprint);
        const char *own = name_of_key(recorded, key.fingerprint);
        kept += own != NULL;
        text_list_add(ctx->arena, name ? &names : &unknown, text_or(own, text_or(name, key.fingerprint)));
    }
    bool differs = kept != names.count || kept != recorded.count;
    if (names.count && differs && !failed(ctx) && ssh_keys_check_choice(ctx, cluster->project_id, names) &&
        ssh_keys_set_for_cluster(ctx, cluster->project_id, cluster->id, names))
        adoption_tell(ctx, adoption, "Root's keys are now", names);
    db_end(ctx);
    adoption_take_failure(ctx, adoption, "Root's keys");
    adoption_object(ctx, adoption, "Root has keys that the project lacks. Add them under SSH Keys", unknown);
}
