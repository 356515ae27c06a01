#include "model/volumes/volume_change.h"

#include <string.h>

#include "model/access/audit.h"
#include "model/catalog/catalog_entry.h"
#include "model/catalog/site.h"
#include "model/kit/name.h"
#include "model/kit/sealed.h"
#include "model/machines/machine.h"
#include "model/volumes/volume_health.h"

// These reach mount's command line and a unit file.
static const Pattern MOUNT_TYPE = {"^[a-z0-9][a-z0-9._-]*$", 50, "what mount -t takes, like nfs, lustre or fuse.sshfs"};
static const Pattern SOURCE = {"^[][A-Za-z0-9/_][][A-Za-z0-9@:/._,+=-]*$", 500,
                               "letters, digits and @ : / . _ , + = - [ ], like files:/export/data"};
static const Pattern PATH = {"^(/[A-Za-z0-9_+@=-][A-Za-z0-9._+@=-]*)+$", 200,
                             "an absolute path like /mnt/data, or name the mount type of a network source"};
static const Pattern OPTIONS = {"^[A-Za-z0-9_][A-Za-z0-9@:/._,+=-]*$", 1000,
                                "letters, digits and @ : / . _ + = -, with commas and no spaces between options"};

bool volume_is_operated(const Project *project) {
    return !project || project->role >= ROLE_OPERATOR;
}

Id volume_scope(const Project *project) {
    return project ? project->id : 0;
}

static VolumeUseList uses_in(Context *ctx, Id project_id, const Volume *volume) {
    Rows rows = db_query(ctx,
                         "select p.name as project, c.name as cluster, c.id, m.mount_path from volume_claims m"
                         " join clusters c on c.id = m.cluster_id join projects p on p.id = c.project_id"
                         " where m.volume_id = $1 and $2::bigint in (0, p.id)"
                         "  and c.status not in ('terminated', 'deleted') order by 1, 2",
                         PARAMS(DB_INT(volume->id), DB_INT(project_id)));
    VolumeUseList uses = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &uses) = (VolumeUse){row_text(row, "project"), row_text(row, "cluster"),
                                                    row_text(row, "mount_path"), row_int(row, "id")};
    return uses;
}

VolumeUseList volume_uses(Context *ctx, const Project *project, const Volume *volume) {
    return uses_in(ctx, volume_scope(project), volume);
}

// The clusters that have it mounted, for a message; NULL for none.
static const char *mounted_by(Context *ctx, Id project_id, const Volume *volume) {
    VolumeUseList uses = uses_in(ctx, project_id, volume);
    TextList names = {0};
    FOR_EACH (use, uses)
        text_list_format(ctx->arena, &names, "%s/%s", use->project, use->cluster);
    return names.count ? catalog_name_users(ctx->arena, names) : NULL;
}

TextList volume_projects(Context *ctx, const Volume *volume) {
    return db_texts(ctx,
                    "select p.name from volume_grants g join projects p on p.id = g.project_id where g.volume_id = $1"
                    " order by 1",
                    PARAMS(DB_INT(volume->id)));
}

TextList volume_export_addresses(Context *ctx, const Volume *volume) {
    int64_t total;
    MachineList machines = machine_list(ctx, (MachineFilter){.site = volume->site}, &(Listing){0}, &total);
    TextList addresses = {0};
    FOR_EACH (machine, machines) {
        const char *address = text_or(machine->peer_address, machine->ssh.address);
        if (!text_list_has(addresses, address))
            text_list_add(ctx->arena, &addresses, address);
    }
    return addresses;
}

// A request that has chosen this volume for a cluster holds its row. Waiting for it lets the next query see that mount.
static Volume *lock(Context *ctx, const Volume *volume) {
    if (db_exists(ctx, "select from volumes where id = $1 for update", PARAMS(DB_INT(volume->id))))
        return volume_find(ctx, 0, volume->name);
    fail(ctx, ERROR_NOT_FOUND, "There is no such volume");
    return NULL;
}

static VolumeSource tidy_source(Arena *arena, VolumeSource given) {
    VolumeSource source = {text_or(given.type, NULL), text_or(given.source, NULL), text_or(given.options, NULL)};
    if (!source.type && text_ends_with(source.source, "/") && strlen(source.source) > 1)
        source.source = text_slice(arena, source.source, strlen(source.source) - 1);
    return source;
}

static void check_options(Context *ctx, const Volume *volume) {
    const char *contrary = volume_is_read_only(volume) ? "rw" : "ro";
    if (!volume->source.type)
        fail_field(ctx, "mount_options", "A path that is already on the machines takes no options");
    else if (pattern_check(ctx, "mount_options", "mount options", &OPTIONS, volume->source.options) &&
             text_list_has(text_split(ctx->arena, volume->source.options, ','), contrary))
        fail_field(ctx, "mount_options", "Leave out %s: a dataset is read-only, and the other kinds are not", contrary);
}

static void check_outside_drover(Context *ctx, const char *source) {
    static const char *const OWN_FOLDERS[] = {"/var/lib/drover/", "/var/log/drover/", "/run/drover/"};
    for (size_t i = 0; i < COUNT_OF(OWN_FOLDERS); i++)
        if (text_starts_with(text_format(ctx->arena, "%s/", source), OWN_FOLDERS[i]))
            fail_field(ctx, "source", "Drover empties %s when it releases a machine. Choose another folder",
                       OWN_FOLDERS[i]);
}

static void check_source(Context *ctx, const Volume *volume) {
    const VolumeSource *source = &volume->source;
    if (volume->local) {
        if (source->type || source->source || source->options)
            fail_field(ctx, "source", "A volume on a local site is a folder that Drover makes. It takes no source.");
        return;
    }
    if (source->type)
        pattern_check(ctx, "mount_type", "mount type", &MOUNT_TYPE, source->type);
    if (!source->source)
        fail_field(ctx, "source", "Source is required");
    else if (pattern_check(ctx, "source", "source", source->type ? &SOURCE : &PATH, source->source))
        check_outside_drover(ctx, source->source);
    if (source->options)
        check_options(ctx, volume);
}

static void check_site(Context *ctx, const Project *project, const VolumeRequest *request, Volume *volume) {
    const CatalogSite *site = site_named(ctx, request->site);
    if (text_is_empty(request->site)) {
        fail_field(ctx, "site", "Site is required");
    } else if (!site) {
        fail_field(ctx, "site", "There is no site named %s", name_quote(ctx->arena, request->site));
    } else if (!site_is_local(site) && !volume_is_operated(project)) {
        fail_field(ctx, "site", "Only an operator can define a volume at %s, since it needs a source", site->name);
    } else {
        volume->site_id = site->id;
        volume->local = site_is_local(site);
        check_source(ctx, volume);
    }
}

static Volume check_request(Context *ctx, const Project *project, const VolumeRequest *request) {
    Volume volume = {.name = request->name,
                     .source = tidy_source(ctx->arena, request->source),
                     .owner_id = volume_is_operated(project) ? 0 : project->id};
    if (volume.owner_id && (volume.source.type || volume.source.source || request->projects.count))
        fail(ctx, ERROR_FORBIDDEN, "Only an operator can name a volume's source, or grant it to projects.");
    if (name_check(ctx, "name", "Volume name", request->name) &&
        db_exists(ctx, "select from volumes where name = $1", PARAMS(request->name)))
        fail_field(ctx, "name", "This name is taken. All projects' volumes share one set of names.");
    if (db_int(ctx, "select count(*) from volumes where owner_id = $1", PARAMS(DB_INT(volume.owner_id))) >=
        VOLUME_PROJECT_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A project may make at most %d volumes.", VOLUME_PROJECT_LIMIT);
    if (!volume_kind_named(request->kind, &volume.kind))
        fail_field(ctx, "kind", "Kind must be pfs, sfs or dataset");
    check_site(ctx, project, request, &volume);
    return volume;
}

static TextList mounts_for_filling(Context *ctx, const Volume *volume) {
    return db_texts(ctx,
                    "select p.name || '/' || c.name || ' at ' || m.mount_path from ("
                    "  select cluster_id, mount_path from cluster_volumes where volume_id = $1 and is_for_filling union"
                    "  select cluster_id, mount_path from mount_changes where volume_id = $1 and is_for_filling) m"
                    " join clusters c on c.id = m.cluster_id join projects p on p.id = c.project_id"
                    " where c.status not in ('terminated', 'deleted') order by 1",
                    PARAMS(DB_INT(volume->id)));
}

// Whoever is filling a dataset could change it under the new project's jobs. Taking the mount away could break theirs.
static void grant(Context *ctx, const Volume *volume, Id project_id) {
    if (!db_change(ctx, "insert into volume_grants (project_id, volume_id) values ($1, $2) on conflict do nothing",
                   PARAMS(DB_INT(project_id), DB_INT(volume->id))))
        return;
    TextList filling = mounts_for_filling(ctx, volume);
    if (filling.count)
        fail(ctx, ERROR_CONFLICT, "%s cannot be shared while it is mounted for filling by %s. Unmount it there first.",
             volume->name, catalog_name_users(ctx->arena, filling));
    else
        audit_record(ctx, project_id, "volume.grant", volume->name, NULL);
}

static void revoke_grant(Context *ctx, const Volume *volume, Id project_id) {
    const char *clusters = mounted_by(ctx, project_id, volume);
    if (clusters)
        fail(ctx, ERROR_CONFLICT, "%s cannot be revoked while it is mounted by %s.", volume->name, clusters);
    else if (db_change(ctx, "delete from volume_grants where project_id = $1 and volume_id = $2",
                       PARAMS(DB_INT(project_id), DB_INT(volume->id))))
        audit_record(ctx, project_id, "volume.revoke", volume->name, NULL);
}

static Id project_id_of(Context *ctx, const char *name) {
    Id id = db_int(ctx, "select id from projects where name = $1", PARAMS(name));
    if (!id)
        fail_field(ctx, "projects", "There is no project named %s", name_quote(ctx->arena, name));
    return id;
}

static void grant_all(Context *ctx, const Volume *volume, TextList projects) {
    for (size_t i = 0; i < projects.count && !failed(ctx); i++) {
        Id id = project_id_of(ctx, projects.items[i]);
        if (id)
            grant(ctx, volume, id);
    }
}

Volume *volume_create(Context *ctx, const Project *project, const VolumeRequest *request) {
    db_begin(ctx);
    db_lock(ctx, "volume names");
    Volume volume = check_request(ctx, project, request);
    if (!failed(ctx)) {
        volume.id =
            db_int(ctx,
                   "insert into volumes (site_id, name, kind, mount_type, source, sealed_mount_options, owner_id)"
                   " values ($1, $2, $3, $4, $5, $6, $7) returning id",
                   PARAMS(DB_INT(volume.site_id), volume.name, volume_kind_name(volume.kind), volume.source.type,
                          volume.source.source, sealed_from_text(ctx, volume.source.options), DB_ID(volume.owner_id)));
        audit_record(ctx, volume_scope(project), "volume.create", volume.name,
                     text_format(ctx->arena, "%s at %s", volume_kind_label(volume.kind), request->site));
        if (project)
            grant(ctx, &volume, project->id);
        grant_all(ctx, &volume, request->projects);
        db_notify(ctx, VOLUME_CHANNEL, "");
    }
    return db_end(ctx) ? volume_find(ctx, 0, volume.name) : NULL;
}

// Raising `checks_answered` voids the checks of the earlier source that are under way.
static void store_source(Context *ctx, const Volume *volume, const VolumeSource *earlier) {
    const VolumeSource *source = &volume->source;
    if (text_equal(source->type, earlier->type) && text_equal(source->source, earlier->source) &&
        text_equal(source->options, earlier->options))
        return;
    db_run(
        ctx,
        "update volumes set mount_type = $2, source = $3, sealed_mount_options = $4, health = 'unchecked',"
        "  health_cause = null, checked_at = null, checked_on = null, size_bytes = null, used_bytes = null,"
        "  root_rights = null, checks_requested = checks_requested + 1, checks_answered = checks_requested + 1 where id = $1",
        PARAMS(DB_INT(volume->id), source->type, source->source, sealed_from_text(ctx, source->options)));
    const char *clusters = mounted_by(ctx, 0, volume);
    if (clusters)
        fail(ctx, ERROR_CONFLICT, "The source cannot be changed while it is mounted by %s.", clusters);
    audit_record(ctx, 0, "volume.update", volume->name, source->source);
    volume_request_check(ctx, 0, volume);
}

bool volume_set_source(Context *ctx, const Volume *volume, VolumeSource source) {
    db_begin(ctx);
    Volume *locked = lock(ctx, volume);
    if (locked) {
        VolumeSource earlier = locked->source;
        locked->source = tidy_source(ctx->arena, source);
        check_source(ctx, locked);
        if (!failed(ctx))
            store_source(ctx, locked, &earlier);
    }
    return db_end(ctx);
}

bool volume_set_projects(Context *ctx, const Volume *volume, TextList projects) {
    db_begin(ctx);
    TextList granted = lock(ctx, volume) ? volume_projects(ctx, volume) : (TextList){0};
    for (size_t i = 0; i < granted.count; i++)
        if (!text_list_has(projects, granted.items[i]))
            revoke_grant(ctx, volume, project_id_of(ctx, granted.items[i]));
    grant_all(ctx, volume, projects);
    return db_end(ctx);
}

bool volume_set_grant(Context *ctx, const Volume *volume, const Project *project, bool granted) {
    db_begin(ctx);
    if (lock(ctx, volume))
        (granted ? grant : revoke_grant)(ctx, volume, project->id);
    return db_end(ctx);
}

bool volume_is_deletable_by(Context *ctx, const Project *project, const Volume *volume) {
    return volume_is_operated(project) ||
           (project->role >= ROLE_ADMIN && volume->owner_id == project->id && volume_projects(ctx, volume).count == 1);
}

bool volume_require_deletable(Context *ctx, const Project *project, const Volume *volume) {
    return volume_is_deletable_by(ctx, project, volume) ||
           fail(ctx, ERROR_FORBIDDEN, "Only an operator can delete a volume that an operator made or shared.");
}

const char *volume_delete_obstacle(Context *ctx, const Volume *volume) {
    const char *clusters = mounted_by(ctx, 0, volume);
    return clusters ? text_format(ctx->arena, "%s cannot be deleted while it is mounted by %s.", volume->name, clusters)
                    : NULL;
}

static void delete_unmounted(Context *ctx, const Volume *volume) {
    const char *obstacle = volume_delete_obstacle(ctx, volume);
    if (obstacle) {
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
        return;
    }
    const char *fate = volume_fate(ctx, volume);
    TextList projects = volume_projects(ctx, volume);
    FOR_EACH_TEXT (project, projects)
        audit_record(ctx, project_id_of(ctx, project), "volume.delete", volume->name, fate);
    if (!projects.count)
        audit_record(ctx, 0, "volume.delete", volume->name, fate);
    db_run(ctx, "delete from volumes where id = $1", PARAMS(DB_INT(volume->id)));
}

bool volume_delete(Context *ctx, const Project *project, const Volume *volume) {
    db_begin(ctx);
    if (lock(ctx, volume) && volume_require_deletable(ctx, project, volume))
        delete_unmounted(ctx, volume);
    return db_end(ctx);
}

const char *volume_fate(Context *ctx, const Volume *volume) {
    if (!volume->local)
        return "Its files stay where they are: Drover only forgets how to mount them.";
    return text_format(ctx->arena, "Its files stay on the console's host, in %s.", volume_folder(ctx, volume));
}
