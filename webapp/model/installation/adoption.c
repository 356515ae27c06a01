#include "model/installation/adoption.h"

#include <inttypes.h>

#include "db/db.h"
#include "model/access/lockout.h"
#include "model/access/public_key.h"
#include "model/access/ssh_key.h"
#include "model/clusters/cluster.h"
#include "model/installation/recovery.h"
#include "model/kit/name.h"
#include "model/machines/machine.h"
#include "model/machines/machine_check.h"
#include "model/members/member_change.h"
#include "model/members/unix_id.h"
#include "model/nodes/node_change.h"
#include "model/operations/operation.h"
#include "model/slurm_config/slurm_change.h"
#include "model/volumes/mount_path.h"
#include "model/volumes/volume.h"
#include "slurm/conf_readback.h"

enum {
    NAMED_LIMIT = 10
};

static void add_sentence(Arena *arena, TextList *sentences, const char *what, TextList names) {
    if (names.count)
        text_list_format(arena, sentences, "%s: %s.", what, text_name_some(arena, names, NAMED_LIMIT));
}

// "WHAT: a, b and 3 more." Nothing for no names.
static void adoption_tell(Context *ctx, Adoption *adoption, const char *what, TextList names) {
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
    text_list_format(ctx->arena, &adoption->obstacles, "%s cannot be adopted: %s%s", subject, cause,
                     text_ends_with(cause, ".") ? "" : ".");
}

static bool is_recorded(MountList mounts, const FoundMount *found) {
    FOR_EACH (mount, mounts)
        if (text_equal(mount->path, found->path) && text_equal(mount->volume.name, found->volume))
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
    FOR_EACH (key, keys)
        if (text_equal(key->fingerprint, fingerprint))
            return key->name;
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
        if (lockout_exists(ctx, cluster->id, LOCKOUT_KEY, "root", key.line))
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

// The worker gets back the id of its lost record, if that is free. The node knows by this id that its lifecycle script
// has run, and would run it again under another.
static Id add_worker(Context *ctx, Id cluster_id, const FoundWorker *worker) {
    return db_int(
        ctx,
        "insert into nodes (id, cluster_id, name, is_worker) overriding system value"
        " select case when $3 < fresh and not exists (select from nodes where id = $3) then $3 else fresh end,"
        "  $1, $2, true from nextval(pg_get_serial_sequence('nodes', 'id')) fresh returning id",
        PARAMS(DB_INT(cluster_id), worker->node.name, DB_ID(worker->earlier_id)));
}

// Gives the node the machine that it was found on. Any other machine that the record has for it is held, not freed,
// since nobody knows what became of it after the backup.
static void take_machine(Context *ctx, const Cluster *cluster, const Node *node, Id machine_id) {
    const Machine *assigned = machine_of_node(ctx, node->id);
    Node copy = *node;
    if (assigned && assigned->id == machine_id)
        return;
    recovery_hold_machines(ctx, cluster, (NodeList){.items = &copy, .count = 1});
    if (db_change(
            ctx,
            "update machines set node_id = $2, held_reason = null where id = $1"
            " and (node_id is null or node_id in (select id from nodes where cluster_id = $3 and joined_at is null))",
            PARAMS(DB_INT(machine_id), DB_INT(node->id), DB_INT(cluster->id))))
        machine_queue_check(ctx, machine_id);
    else
        fail(ctx, ERROR_CONFLICT, "The machine of %s is in use elsewhere", node->name);
}

static void place_worker(Context *ctx, const Cluster *cluster, const FoundWorker *worker) {
    Node node = worker->node;
    node.id = node.id ? node.id : add_worker(ctx, cluster->id, worker);
    if (worker->machine_id) {
        take_machine(ctx, cluster, &node, worker->machine_id);
        provisioning_set_devices(ctx, node.id, worker->devices);
    }
    provisioning_set_machine(ctx, node.id, node.address, node.ssh_route);
    provisioning_set_node_facts(ctx, node.id, worker->facts);
    db_run(ctx, "update nodes set kit_is_outdated = true where id = $1", PARAMS(DB_INT(node.id)));
    if (worker->has_joined)
        provisioning_set_joined(ctx, node.id);
}

static void resize(Context *ctx, const Cluster *cluster) {
    int64_t workers = db_int(ctx, "select count(*) from nodes where cluster_id = $1 and is_worker and removal is null",
                             PARAMS(DB_INT(cluster->id)));
    if (workers != cluster->workers)
        operations_supersede(ctx, cluster->id, "scale-%",
                             JSON_MAKE(ctx->arena, "{sI}", "workers", (json_int_t)workers));
    if (workers < 1 || workers > WORKER_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A cluster has 1 to %d workers, and would have none or more", WORKER_LIMIT);
    else if (db_run(ctx, "update clusters set workers = $2 where id = $1",
                    PARAMS(DB_INT(cluster->id), DB_INT(workers))) &&
             cluster->status == STATUS_RUNNING)
        workers_settle_bill(ctx, cluster->id);
}

void adopt_workers(Context *ctx, Adoption *adoption, FoundWorkerList found, NodeList gone) {
    const Cluster *cluster = adoption->cluster;
    TextList names = {0};
    if (!found.count && !gone.count)
        return;
    db_begin(ctx);
    cluster_lock(ctx, cluster->id);
    db_lock(ctx, "machines");
    recovery_hold_machines(ctx, cluster, gone);
    for (size_t i = 0; i < gone.count; i++) {
        db_run(ctx, "update nodes set released_at = coalesce(released_at, now()) where id = $1",
               PARAMS(DB_INT(gone.items[i].id)));
        node_mark_gone(ctx, gone.items[i].id);
    }
    for (size_t i = 0; i < found.count; i++) {
        place_worker(ctx, cluster, &found.items[i]);
        text_list_add(ctx->arena, &names, found.items[i].node.name);
    }
    resize(ctx, cluster);
    if (db_end(ctx)) {
        adoption_tell(ctx, adoption, "Workers that have left, and are no longer billed", node_names(ctx->arena, gone));
        adoption_tell(ctx, adoption, "New workers, which are billed from now on", names);
    }
    adoption_take_failure(ctx, adoption, "The workers");
}

void adopt_images(Context *ctx, Adoption *adoption, Id image_id, FoundImageList found) {
    const Cluster *cluster = adoption->cluster;
    db_begin(ctx);
    if (image_id != cluster->image_id && nodes_begin_image(ctx, cluster->id, image_id)) {
        TextList name = db_texts(ctx, "select name from images where id = $1", PARAMS(DB_INT(image_id)));
        adoption_tell(ctx, adoption, "The image is now", name);
        operations_supersede(ctx, cluster->id, "update-image",
                             JSON_MAKE(ctx->arena, "{ss}", "image", text_join(ctx->arena, name, "")));
    }
    for (size_t i = 0; i < found.count; i++)
        db_run(
            ctx,
            "update nodes set old_image_id = nullif($3::bigint, $4) where cluster_id = $1 and name = $2 and removal is null",
            PARAMS(DB_INT(cluster->id), found.items[i].node, DB_INT(found.items[i].image_id), DB_INT(image_id)));
    db_end(ctx);
}

static const char *lines_of(Context *ctx, Partition *partition) {
    return partitions_print(ctx, (PartitionList){.items = partition, .count = 1});
}

// A partition that gives the same slurm.conf line as on record keeps the record's spelling and comments, which the file
// has lost. Otherwise it would show as changed.
static void respell_partitions(Context *ctx, PartitionList partitions, PartitionList recorded) {
    FOR_EACH (partition, partitions) {
        Partition *known = partition_named(recorded, partition->name);
        if (known && text_equal(lines_of(ctx, known), lines_of(ctx, partition)))
            *partition = *known;
    }
}

// Disabled partitions are not in slurm.conf, so they are taken from the record. Workers that could not be adopted are
// left out of each partition: they are an obstacle already, and would make the whole configuration fail its check.
static PartitionList complete_partitions(Arena *arena, PartitionList found, PartitionList recorded,
                                         const PartitionScope *scope) {
    PartitionList all = {0};
    for (size_t i = 0; i < recorded.count; i++) {
        const Partition *live = partition_named(found, recorded.items[i].name);
        if (live || !recorded.items[i].enabled)
            *LIST_PUSH(arena, &all) = live ? *live : recorded.items[i];
    }
    for (size_t i = 0; i < found.count; i++)
        if (!partition_named(recorded, found.items[i].name))
            *LIST_PUSH(arena, &all) = found.items[i];
    FOR_EACH (partition, all) {
        partition->nodes = text_list_among(arena, partition->nodes, scope->workers);
        partition->is_default = partition->is_default && (partition->all_nodes || partition->nodes.count);
        if (!partition->enabled)
            partition->groups = text_list_among(arena, partition->groups, scope->groups);
    }
    return all;
}

static bool names_script(const ConfSetting *setting) {
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        if (text_equal(setting->key, JOB_SCRIPTS[i].key))
            return true;
    return false;
}

// The controller's file has the admin's lines merged with the platform's, so the two cannot be compared as text. The
// recorded lines are merged the same way, and are kept if that gives the settings that were found.
static const char *extra_lines(Context *ctx, ConfSettings settings, const SlurmConfig *recorded, const char *platform) {
    ConfReadback expected;
    conf_read_back(ctx,
                   text_format(ctx->arena, "%s\n%s",
                               conf_merge(ctx->arena, platform, slurm_config_settings(ctx, recorded)),
                               partitions_print(ctx, (PartitionList){0})),
                   &expected);
    TextList lines = {0};
    bool is_same = true;
    FOR_EACH (setting, settings) {
        if (names_script(setting))
            continue;
        const ConfSetting *known = conf_find(expected.settings, setting->key);
        is_same = is_same && known && text_equal(known->value, setting->value);
        text_list_add(ctx->arena, &lines, conf_print(ctx->arena, setting->key, setting->value));
    }
    return is_same && lines.count == expected.settings.count ? recorded->extra_conf
                                                             : text_join(ctx->arena, lines, "\n");
}

static SlurmConfig config_as_found(Context *ctx, Id cluster_id, const FoundSlurm *found, const SlurmConfig *recorded) {
    ConfReadback file;
    if (!conf_read_back(ctx, found->slurm_conf, &file))
        return *recorded;
    PartitionScope scope = slurm_change_scope(ctx, cluster_id);
    scope.stored = complete_partitions(ctx->arena, file.partitions, recorded->partitions, &scope);
    SlurmConfig request = {.extra_conf = extra_lines(ctx, file.settings, recorded, found->platform),
                           .partitions = scope.stored,
                           .has_partitions = true};
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++) {
        request.scripts[i] = conf_find(file.settings, JOB_SCRIPTS[i].key) ? found->scripts[i] : "";
        if (!request.scripts[i] && text_is_empty(recorded->scripts[i]))
            fail(ctx, ERROR_CONFLICT, "No node that answered has its %s", JOB_SCRIPTS[i].label);
    }
    SlurmConfig config = slurm_config_check(ctx, "", &request, recorded, &scope);
    if (!failed(ctx))
        respell_partitions(ctx, config.partitions, recorded->partitions);
    return config;
}

void adopt_slurm_config(Context *ctx, Adoption *adoption, const FoundSlurm *found) {
    Id cluster_id = adoption->cluster->id;
    db_begin(ctx);
    cluster_lock(ctx, cluster_id);
    const SlurmConfig *recorded = &config_history_current(ctx, cluster_id)->config;
    SlurmConfig config = config_as_found(ctx, cluster_id, found, recorded);
    ConfigDiffList diffs = failed(ctx) ? (ConfigDiffList){0} : slurm_config_diff(ctx->arena, recorded, &config);
    TextList parts = {0};
    FOR_EACH (diff, diffs)
        text_list_add(ctx->arena, &parts, diff->label);
    if (diffs.count && config_history_abandon(ctx, cluster_id, NULL)) {
        int64_t number = config_history_impose(ctx, cluster_id, &config, "As found after the console's restore");
        operations_supersede(ctx, cluster_id, "configure", NULL);
        adoption_tell(ctx, adoption, text_format(ctx->arena, "Slurm configuration, as version %" PRId64, number),
                      parts);
    }
    db_end(ctx);
    adoption_take_failure(ctx, adoption, "The Slurm configuration");
}

typedef struct {
    TextList added;
    TextList changed;
    TextList unlinked;
} Changes;

static const char *subject_of(Arena *arena, const char *kind, const char *name) {
    return text_format(arena, "The %s %s", kind, name_quote(arena, name));
}

// Each of `kept` is "NAME:ID". One that was removed and made again with another id counts as removed, and then as new.
static void drop_removed(Context *ctx, Adoption *adoption, const FoundRoster *found) {
    Arena *arena = ctx->arena;
    const char *id = DB_INT(adoption->cluster->id);
    TextList kept = {0};
    for (size_t i = 0; i < found->members.count; i++)
        text_list_format(arena, &kept, "%s:%s", found->members.items[i].login, found->members.items[i].uid);
    for (size_t i = 0; i < found->groups.count; i++)
        text_list_format(arena, &kept, "%s:%s", found->groups.items[i].name, found->groups.items[i].gid);
    Rows gone = db_query(ctx,
                         "select uid as id from members where cluster_id = $1 and login || ':' || uid <> all($2)"
                         " union select gid from member_groups where cluster_id = $1 and name || ':' || gid <> all($2)",
                         PARAMS(id, db_array(arena, kept)));
    FOR_EACH_ROW (row, gone)
        unix_id_set_removed(ctx, row_int(row, "id"), true);
    adoption_tell(
        ctx, adoption, "Members that were removed",
        db_texts(ctx, "delete from members where cluster_id = $1 and login || ':' || uid <> all($2) returning login",
                 PARAMS(id, db_array(arena, kept))));
    adoption_tell(
        ctx, adoption, "Groups that were deleted",
        db_texts(ctx,
                 "delete from member_groups where cluster_id = $1 and name || ':' || gid <> all($2) returning name",
                 PARAMS(id, db_array(arena, kept))));
}

static void adopt_group(Context *ctx, const Cluster *cluster, const FoundGroup *found, MemberGroupList recorded,
                        Changes *changes) {
    const MemberGroup *known = NULL;
    for (size_t i = 0; i < recorded.count; i++)
        known = text_equal(recorded.items[i].name, found->name) ? &recorded.items[i] : known;
    MemberGroupRequest request = {.name = found->name};
    bool differs = !known;
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++) {
        request.values[i] = found->values[i] == NO_LIMIT ? "" : text_format(ctx->arena, "%" PRId64, found->values[i]);
        differs = differs || known->wanted[i] != found->values[i];
    }
    if (member_group_adopt(ctx, cluster, known, found->gid, &request) && differs)
        text_list_add(ctx->arena, known ? &changes->changed : &changes->added, found->name);
}

static bool has_all(TextList list, TextList wanted) {
    for (size_t i = 0; i < wanted.count; i++)
        if (!text_list_has(list, wanted.items[i]))
            return false;
    return true;
}

static bool are_alike(TextList left, TextList right) {
    return has_all(left, right) && has_all(right, left);
}

// The default account comes first.
static TextList groups_of(Arena *arena, const FoundRoster *roster, const FoundMember *member) {
    TextList groups = {0};
    FOR_EACH (group, roster->groups) {
        if (!text_list_has(group->members, member->login))
            continue;
        text_list_add(arena, &groups, group->name);
        if (text_equal(group->name, member->default_account)) {
            groups.items[groups.count - 1] = groups.items[0];
            groups.items[0] = group->name;
        }
    }
    return groups;
}

// A node does not say which of a member's keys came from the linked console user. If it lacks one of that user's keys,
// the link is dropped, or the next change would put back a key that may have been revoked.
static void take_keys(Arena *arena, Member *member, TextList keys) {
    TextList own = {0};
    if (!has_all(keys, member->linked_keys)) {
        member->user = NULL;
        member->linked_keys = (TextList){0};
    }
    FOR_EACH_TEXT (key, keys)
        if (*key && (text_list_has(member->keys, key) || !text_list_has(member->linked_keys, key)))
            text_list_add(arena, &own, key);
    member->keys = own;
}

// A closed account shows neither keys nor sudo, so those stay as they are on record.
static Member member_as_found(Arena *arena, const Member *known, const FoundMember *found, TextList groups) {
    Member member = known ? *known : (Member){.login = found->login};
    member.home = found->home;
    if (!are_alike(member.groups, groups) || (groups.count && !text_equal(member.groups.items[0], groups.items[0])))
        member.groups = groups;
    if (found->is_open) {
        member.access = MEMBER_ACTIVE;
        member.sudo = found->sudo;
        take_keys(arena, &member, found->keys);
    } else if (member.access == MEMBER_ACTIVE) {
        member.access = MEMBER_DISABLED;
    }
    return member;
}

static bool is_same_member(const Member *left, const Member *right) {
    return left->access == right->access && left->sudo == right->sudo && left->groups.items == right->groups.items &&
           text_equal(left->home, right->home) && text_equal(left->user, right->user) &&
           are_alike(left->keys, right->keys);
}

static void adopt_member(Context *ctx, const Cluster *cluster, const FoundMember *found, TextList groups,
                         MemberList recorded, Changes *changes) {
    const Member *known = NULL;
    for (size_t i = 0; i < recorded.count; i++)
        known = text_equal(recorded.items[i].login, found->login) ? &recorded.items[i] : known;
    if (found->is_missing) {
        if (!known)
            fail(ctx, ERROR_CONFLICT, "Drover made the account, but the login node has lost it");
        return;
    }
    Member member = member_as_found(ctx->arena, known, found, groups);
    if ((known && is_same_member(known, &member)) || !member_adopt(ctx, cluster, found->uid, &member))
        return;
    text_list_add(ctx->arena, known ? &changes->changed : &changes->added, found->login);
    if (known && known->user && !member.user)
        text_list_add(ctx->arena, &changes->unlinked, found->login);
}

void adopt_roster(Context *ctx, Adoption *adoption, const FoundRoster *found) {
    const Cluster *cluster = adoption->cluster;
    Changes groups = {0};
    Changes members = {0};
    db_begin(ctx);
    cluster_lock(ctx, cluster->id);
    drop_removed(ctx, adoption, found);
    MemberGroupList recorded_groups = member_group_list(ctx, cluster->id);
    for (size_t i = 0; i < found->groups.count; i++) {
        adopt_group(ctx, cluster, &found->groups.items[i], recorded_groups, &groups);
        adoption_take_failure(ctx, adoption, subject_of(ctx->arena, "group", found->groups.items[i].name));
    }
    MemberList recorded = member_list(ctx, cluster->id, NULL, NULL);
    FOR_EACH (member, found->members) {
        adopt_member(ctx, cluster, member, groups_of(ctx->arena, found, member), recorded, &members);
        adoption_take_failure(ctx, adoption, subject_of(ctx->arena, "member", member->login));
    }
    if (found->members.count || found->groups.count || roster_is_used(ctx, cluster->id))
        roster_record_adopted(ctx, cluster->id);
    db_end(ctx);
    adoption_tell(ctx, adoption, "New groups", groups.added);
    adoption_tell(ctx, adoption, "Groups with other limits", groups.changed);
    adoption_tell(ctx, adoption, "New members", members.added);
    adoption_tell(ctx, adoption, "Members that were changed", members.changed);
    adoption_tell(ctx, adoption, "Members that have lost a console user's key, and so the link", members.unlinked);
}
