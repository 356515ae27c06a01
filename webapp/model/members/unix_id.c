#include "model/members/unix_id.h"

#include <inttypes.h>

#include "base/settings.h"
#include "db/db.h"
#include "model/kit/pattern.h"

// Debian keeps the ids below the first, and from the second to the third, for packages.
enum {
    FIRST_ORDINARY_ID = 1000,
    FIRST_PACKAGE_ID = 60000,
    LAST_PACKAGE_ID = 65535,
};

static const Pattern UNIX_NAME = {"^[a-z][a-z0-9_-]*(\\.[a-z0-9_-]+)*$", 32,
                                  "a lowercase letter, then lowercase letters, digits, hyphens, underscores and dots"};

// Debian's and Ubuntu's own, those of a cluster's packages, and words that mean something to sacctmgr.
static const char SYSTEM_NAMES[] =
    "root daemon bin sys sync games man lp mail news uucp proxy www-data backup list irc gnats nobody nogroup adm tty "
    "disk kmem dialout fax voice cdrom floppy tape sudo audio dip operator src shadow utmp video sasl plugdev staff "
    "users admin wheel input kvm render sgx netdev crontab docker lxd syslog messagebus polkitd sshd ssh chrony ntp "
    "statd rdma slurm munge mysql drover nvidia-persistenced nvidia-dcgm all none where set " UNGROUPED_ACCOUNT;

bool unix_name_check(Context *ctx, const char *field, const char *what, const char *name) {
    if (text_is_empty(name))
        return fail_field(ctx, field, "A %s is required", what);
    if (!pattern_check(ctx, field, what, &UNIX_NAME, name))
        return false;
    if (text_list_has(text_words(ctx->arena, SYSTEM_NAMES), name) || text_starts_with(name, "systemd-"))
        return fail_field(ctx, field, "%s is a system name. Choose another %s", name, what);
    return true;
}

static int64_t store(Context *ctx, const UnixIdRequest *request, int64_t id) {
    return db_int(ctx,
                  "insert into unix_ids (id, project_id, name, is_group) values ($1, $2, $3, $4)"
                  " on conflict (id) do update set retired = false returning id",
                  PARAMS(DB_INT(id), DB_INT(request->project_id), request->name, DB_BOOL(request->is_group)));
}

// Takes the lowest free id. That is the start of a range or follows a used id, so only those are tried. Ids below a
// restore's floor come last: they may have been given out after the backup, and own files.
static int64_t allocate(Context *ctx, const UnixIdRequest *request) {
    const Settings *settings = ctx->settings;
    int64_t id =
        db_int(ctx,
               "with safe as (select max(member_id_floor) as floor from restores)"
               " select n from (select $1::bigint union select id + 1::bigint from unix_ids union select"
               " $4::bigint + 1 union table safe) next (n), safe where n between $1 and $2 and n not between $3 and $4"
               " and not exists (select from unix_ids where id = n) order by n < floor, n limit 1",
               PARAMS(DB_INT(settings->first_member_id), DB_INT(settings->last_member_id), DB_INT(FIRST_PACKAGE_ID),
                      DB_INT(LAST_PACKAGE_ID)));
    if (id)
        return store(ctx, request, id);
    return fail_field(ctx, request->name_field,
                      "All ids from %" PRId64 " to %" PRId64 " have been used. An operator can raise last_member_id",
                      settings->first_member_id, settings->last_member_id);
}

static bool check_given(Context *ctx, const UnixIdRequest *request, int64_t *id) {
    Row row;
    if (!text_to_int(request->given, 0, INT32_MAX, id))
        return fail_field(ctx, "uid", "The uid is a whole number, as ls -ln shows it");
    if (*id < FIRST_ORDINARY_ID || (*id >= FIRST_PACKAGE_ID && *id <= LAST_PACKAGE_ID))
        return fail_field(ctx, "uid", "Ids below %d and from %d to %d belong to the system", FIRST_ORDINARY_ID,
                          FIRST_PACKAGE_ID, LAST_PACKAGE_ID);
    if (!db_find(ctx, "select project_id, name from unix_ids where id = $1", PARAMS(DB_INT(*id)), &row))
        return true;
    if (row_int(row, "project_id") != request->project_id)
        return fail_field(ctx, "uid", "The uid %" PRId64 " is taken in this installation", *id);
    return text_equal(row_text(row, "name"), request->name) ||
           fail_field(ctx, "uid", "The uid %" PRId64 " belongs to %s, and ids are never reused", *id,
                      row_text(row, "name"));
}

// An id is retired, not freed, since files may have it. That is refused while a live cluster uses it, since one name
// would then own files under two: this gives that cluster, or NULL.
static const char *retire(Context *ctx, int64_t id) {
    TextList clusters = db_texts(ctx,
                                 "select c.name from members m join clusters c on c.id = m.cluster_id"
                                 " where m.uid = $1 and c.status not in ('terminated', 'deleted')",
                                 PARAMS(DB_INT(id)));
    if (clusters.count)
        return clusters.items[0];
    db_run(ctx, "update unix_ids set retired = true where id = $1", PARAMS(DB_INT(id)));
    return NULL;
}

// For a newcomer who has a removed member's name, and must not get their files.
static int64_t replace_member(Context *ctx, const UnixIdRequest *request, int64_t earlier) {
    const char *cluster = retire(ctx, earlier);
    if (cluster)
        return fail_field(ctx, request->name_field,
                          "A member named %s was removed, and still has an account on %s. For the same person, choose "
                          "to inherit the files. For another, choose another login name",
                          request->name, cluster);
    int64_t id = allocate(ctx, request);
    db_run(ctx, "update unix_ids set has_numbered_home = true where id = $1", PARAMS(DB_INT(id)));
    return id;
}

// Likewise for a deleted group's name.
static int64_t replace_group(Context *ctx, const UnixIdRequest *request, int64_t earlier) {
    TextList clusters = db_texts(ctx,
                                 "select c.name from member_groups g join clusters c on c.id = g.cluster_id"
                                 " where g.gid = $1 and c.status not in ('terminated', 'deleted')",
                                 PARAMS(DB_INT(earlier)));
    if (clusters.count)
        return fail_field(ctx, request->name_field,
                          "A group named %s was deleted, and is still on %s. For the same group, choose to inherit "
                          "the files. For another, choose another name",
                          request->name, clusters.items[0]);
    retire(ctx, earlier);
    return allocate(ctx, request);
}

// Gives the name the uid of files that exist already.
static int64_t adopt(Context *ctx, const UnixIdRequest *request, int64_t present) {
    int64_t id = 0;
    if (!check_given(ctx, request, &id))
        return 0;
    if (id == present)
        return id;
    const char *cluster = retire(ctx, present);
    if (cluster)
        return fail_field(ctx, "uid", "%s has the uid %" PRId64 " on %s, and keeps one uid in the whole project",
                          request->name, present, cluster);
    return store(ctx, request, id);
}

int64_t unix_id_claim(Context *ctx, const UnixIdRequest *request) {
    Row row;
    db_lock(ctx, "unix_ids");
    bool known = db_find(
        ctx, "select id, is_group, was_removed from unix_ids where project_id = $1 and name = $2 and not retired",
        PARAMS(DB_INT(request->project_id), request->name), &row);
    if (known && row_bool(row, "is_group") != request->is_group)
        return fail_field(ctx, request->name_field, "%s is or was the name of a %s in this project", request->name,
                          request->is_group ? "member" : "group");
    int64_t id = known ? row_int(row, "id") : 0;
    if (!text_is_empty(request->given))
        id = adopt(ctx, request, id);
    else if (!known)
        id = allocate(ctx, request);
    else if (row_bool(row, "was_removed") && !request->inherits_files)
        id = (request->is_group ? replace_group : replace_member)(ctx, request, id);
    unix_id_set_removed(ctx, id, false);
    if (request->is_local && id > LAST_PACKAGE_ID)
        return fail_field(ctx, text_is_empty(request->given) ? request->name_field : "uid",
                          "Local nodes have no ids above %d, and this one is %" PRId64, LAST_PACKAGE_ID, id);
    return id;
}

const char *unix_id_home_name(Context *ctx, int64_t id, const char *login) {
    return db_exists(ctx, "select from unix_ids where id = $1 and has_numbered_home", PARAMS(DB_INT(id)))
               ? text_format(ctx->arena, "%s-%" PRId64, login, id)
               : login;
}

bool unix_id_set_removed(Context *ctx, int64_t id, bool is_removed) {
    return db_run(ctx, "update unix_ids set was_removed = $2 where id = $1 and was_removed <> $2",
                  PARAMS(DB_INT(id), DB_BOOL(is_removed)));
}
