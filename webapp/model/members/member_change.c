#include "model/members/member_change.h"

#include <inttypes.h>
#include <string.h>

#include "base/mail_address.h"
#include "base/unicode.h"
#include "model/access/audit.h"
#include "model/access/lockout.h"
#include "model/access/public_key.h"
#include "model/clusters/provisioning.h"
#include "model/kit/name.h"
#include "model/kit/pattern.h"
#include "model/kit/preview.h"
#include "model/members/member_group.h"
#include "model/members/unix_id.h"

static const Pattern HOME = {"^(/[A-Za-z0-9_][A-Za-z0-9_.-]*)+$", 255,
                             "an absolute path of letters, digits, dots, hyphens and underscores"};

// Any other line goes on with the key above it, which a mail program may have wrapped.
static bool starts_key(const char *line) {
    return text_starts_with(line, "ssh-") || text_starts_with(line, "ecdsa-") || text_starts_with(line, "sk-") ||
           text_starts_with(line, "---- BEGIN") || strstr(line, " AAAA");
}

static void split_keys(Arena *arena, const char *text, TextList *pieces) {
    TextList lines = text_split(arena, unicode_from_file(arena, bytes_of(text)), '\n');
    Buffer piece = {.arena = arena};
    for (size_t i = 0; i <= lines.count; i++) {
        const char *line = i < lines.count ? unicode_tidy(arena, lines.items[i]) : NULL;
        if (piece.size && (!line || starts_key(line))) {
            text_list_add(arena, pieces, piece.data);
            piece = (Buffer){.arena = arena};
        }
        if (line && *line && *line != '#')
            buffer_format(&piece, "%s\n", line);
    }
}

static TextList check_keys(Context *ctx, TextList texts) {
    TextList pieces = {0};
    TextList lines = {0};
    TextList fingerprints = {0};
    FOR_EACH_TEXT (text, texts)
        split_keys(ctx->arena, text, &pieces);
    if (pieces.count > MEMBER_KEY_LIMIT)
        fail_field(ctx, "public_keys", "A member may have at most %d keys", MEMBER_KEY_LIMIT);
    for (size_t i = 0; i < pieces.count && !error_in_field(&ctx->error, "public_keys"); i++) {
        PublicKey key;
        if (!public_key_parse(ctx, "public_keys", pieces.items[i], &key) ||
            text_list_has(fingerprints, key.fingerprint))
            continue;
        text_list_add(ctx->arena, &fingerprints, key.fingerprint);
        text_list_add(ctx->arena, &lines, key.line);
    }
    return lines;
}

static const char *check_user(Context *ctx, const Cluster *cluster, const Member *member, const char *name) {
    name = text_lower(ctx->arena, name);
    if (text_is_empty(name) || text_equal(name, member->user))
        return text_or(name, NULL);
    Row row;
    if (!db_find(ctx,
                 "select (select login from members where cluster_id = $3 and user_id = u.id) as login from users u"
                 " where name = $1 and disabled_at is null"
                 " and (is_operator or exists (select from project_roles where project_id = $2 and user_id = u.id))",
                 PARAMS(name, DB_INT(cluster->project_id), DB_INT(cluster->id)), &row))
        fail_field(ctx, "user", "This project has no active person named %s", name_quote(ctx->arena, name));
    else if (!row_is_null(row, "login"))
        fail_field(ctx, "user", "%s is already linked to the member %s", name, row_text(row, "login"));
    return name;
}

static TextList check_groups(Context *ctx, const Cluster *cluster, TextList names) {
    TextList known = member_group_names(ctx, cluster->id);
    TextList groups = {0};
    for (size_t i = 0; i < names.count && !error_in_field(&ctx->error, "groups"); i++) {
        const char *name = text_lower(ctx->arena, names.items[i]);
        if (!text_list_has(known, name))
            fail_field(ctx, "groups", "This cluster has no group named %s", name_quote(ctx->arena, name));
        else if (!text_list_has(groups, name))
            text_list_add(ctx->arena, &groups, name);
    }
    return groups;
}

static const char *check_mail(Context *ctx, const char *given) {
    const char *address = unicode_tidy(ctx->arena, given);
    address += text_starts_with(address, "mailto:") ? strlen("mailto:") : 0;
    if (*address && !mail_address_is_valid(address))
        fail_field(ctx, "mail", "Give one bare mail address, such as name@example.org");
    return text_or(address, NULL);
}

static void take_request(Context *ctx, const Cluster *cluster, const MemberRequest *request, Member *member) {
    if (request->public_keys)
        member->keys = check_keys(ctx, *request->public_keys);
    if (request->sudo)
        member->sudo = *request->sudo;
    if (request->user)
        member->user = check_user(ctx, cluster, member, request->user);
    if (request->mail)
        member->mail = check_mail(ctx, request->mail);
    if (request->groups)
        member->groups = check_groups(ctx, cluster, *request->groups);
    if (!member->keys.count && !member->user && !error_in_field(&ctx->error, "public_keys"))
        fail_field(ctx, "public_keys", "Give at least one public key, or link a console user");
}

static void store(Context *ctx, const Cluster *cluster, RosterChange change, const Member *member, const char *action) {
    Arena *arena = ctx->arena;
    const char *id = DB_INT(member->id);
    db_run(ctx,
           "update members set keys = $2, sudo = $3, user_id = (select id from users where name = $4), wanted = $5,"
           " mail_fault = case when mail = $6 then mail_fault end, mail = $6 where id = $1",
           PARAMS(id, db_array(arena, member->keys), DB_BOOL(member->sudo), member->user, DB_INT(change.version),
                  member->mail));
    db_run(ctx,
           "update members set linked_keys = (select keys from member_user_keys where member_id = $1) where id = $1",
           PARAMS(id));
    db_run(ctx, "delete from group_memberships where member_id = $1", PARAMS(id));
    db_run(ctx,
           "insert into group_memberships (member_id, group_id, position) select $1, g.id, n.position"
           " from unnest($3::text[]) with ordinality n (name, position) join member_groups g using (name)"
           " where g.cluster_id = $2",
           PARAMS(id, DB_INT(cluster->id), db_array(arena, member->groups)));
    audit_record(ctx, cluster->project_id, action, text_format(arena, "%s/%s", cluster->name, member->login),
                 text_format(arena, "uid %" PRId64 ", %s, %s, groups: %s, console user: %s%s%s", member->uid,
                             text_count(arena, (int64_t)member->keys.count, "key"), member->sudo ? "sudo" : "no sudo",
                             text_or(text_join(arena, member->groups, " "), "none"), text_or(member->user, "none"),
                             member->mail ? ", mail: " : "", text_or(member->mail, "")));
}

static const char *default_home(Context *ctx, const Cluster *cluster, const Member *member) {
    const char *mount = text_or(member_home_mount(ctx, cluster->id, NULL), "");
    return text_format(ctx->arena, "%s%s/%s", mount, text_ends_with(mount, "/home") ? "" : "/home",
                       unix_id_home_name(ctx, member->uid, member->login));
}

static const char *check_home(Context *ctx, const Cluster *cluster, const Member *member, const char *given) {
    if (text_ends_with(given, "/"))
        given = text_slice(ctx->arena, given, strlen(given) - 1);
    if (!text_is_empty(given) && !pattern_check(ctx, "home", "home", &HOME, given))
        return NULL;
    const char *home = text_or(given, default_home(ctx, cluster, member));
    TextList others = db_texts(ctx,
                               "select login from members where cluster_id = $1 and login <> $3"
                               " and (starts_with(home || '/', $2 || '/') or starts_with($2, home || '/')) limit 1",
                               PARAMS(DB_INT(cluster->id), home, member->login));
    if (!member_home_mount(ctx, cluster->id, home))
        fail_field(ctx, "home", "A home is a folder inside one of the cluster's read-write volumes");
    else if (others.count)
        fail_field(ctx, "home", "%s overlaps the home of %s", home, others.items[0]);
    return home;
}

static bool check_login(Context *ctx, const Cluster *cluster, const char *login) {
    if (!unix_name_check(ctx, "login", "login name", login))
        return false;
    if (db_exists(ctx, "select from members where cluster_id = $1 and login = $2", PARAMS(DB_INT(cluster->id), login)))
        return fail_field(ctx, "login", "There is already a member named %s", login);
    return db_int(ctx, "select count(*) from members where cluster_id = $1", PARAMS(DB_INT(cluster->id))) <
               MEMBER_LIMIT ||
           fail_field(ctx, "login", "A cluster may have at most %d members", MEMBER_LIMIT);
}

RosterChange member_begin_adding(Context *ctx, const Project *project, const Cluster *cluster) {
    RosterChange change = roster_begin(ctx, project, cluster);
    const char *obstacle = change.version ? member_obstacle(ctx, cluster) : NULL;
    if (!obstacle)
        return change;
    fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    return (RosterChange){0};
}

static void take_identity(Context *ctx, const Cluster *cluster, const MemberRequest *request, Member *member) {
    if (!check_login(ctx, cluster, member->login))
        return;
    member->uid = unix_id_claim(ctx, &(UnixIdRequest){.project_id = cluster->project_id,
                                                      .name = member->login,
                                                      .name_field = "login",
                                                      .given = request->uid,
                                                      .inherits_files = request->inherit_files,
                                                      .is_local = !provisioning_is_on_pool(ctx, cluster->id)});
    member->home = check_home(ctx, cluster, member, request->home);
}

static Id insert(Context *ctx, const Cluster *cluster, const Member *member) {
    return db_int(
        ctx, "insert into members (cluster_id, login, uid, home, created_at) values ($1, $2, $3, $4, $5) returning id",
        PARAMS(DB_INT(cluster->id), member->login, DB_INT(member->uid), member->home, DB_TIME(ctx->now)));
}

bool member_add(Context *ctx, const Cluster *cluster, RosterChange change, const MemberRequest *request) {
    Member member = {.login = text_lower(ctx->arena, text_or(request->login, ""))};
    take_identity(ctx, cluster, request, &member);
    take_request(ctx, cluster, request, &member);
    if (failed(ctx))
        return false;
    member.id = insert(ctx, cluster, &member);
    store(ctx, cluster, change, &member, "member.create");
    return !failed(ctx);
}

// What was taken away since the restore stays so, although the node does not know yet.
static void drop_ended_ways_in(Context *ctx, Id cluster_id, Member *member) {
    if (member->access == MEMBER_ACTIVE && lockout_exists(ctx, cluster_id, LOCKOUT_ACCOUNT, member->login, NULL))
        member->access = MEMBER_DISABLED;
    member->sudo = member->sudo && !lockout_exists(ctx, cluster_id, LOCKOUT_SUDO, member->login, NULL);
    TextList keys = {0};
    FOR_EACH_TEXT (key, member->keys)
        if (!lockout_exists(ctx, cluster_id, LOCKOUT_KEY, member->login, key))
            text_list_add(ctx->arena, &keys, key);
    member->keys = keys;
}

// Unlike a form, this accepts a member without any key, since a node does not have a disabled member's keys.
bool member_adopt(Context *ctx, const Cluster *cluster, const char *uid, const Member *found) {
    Member member = *found;
    if (member.id)
        member.home = check_home(ctx, cluster, &member, found->home);
    else
        take_identity(ctx, cluster, &(MemberRequest){.uid = uid, .home = found->home}, &member);
    member.keys = check_keys(ctx, found->keys);
    member.groups = check_groups(ctx, cluster, found->groups);
    if (failed(ctx))
        return false;
    drop_ended_ways_in(ctx, cluster->id, &member);
    member.id = member.id ? member.id : insert(ctx, cluster, &member);
    store(ctx, cluster, (RosterChange){0}, &member, "member.adopt");
    TextList accounts = member.groups.count ? member.groups : text_words(ctx->arena, UNGROUPED_ACCOUNT);
    return db_run(ctx,
                  "update members set home = $2, access = $3, earlier_default = $4,"
                  " earlier_open = case when $3 = 'active' then $5::text[] else '{}' end where id = $1",
                  PARAMS(DB_INT(member.id), member.home, member_access_name(member.access), accounts.items[0],
                         db_array(ctx->arena, accounts)));
}

Id member_create(Context *ctx, const Project *project, const Cluster *cluster, const MemberRequest *request) {
    db_begin(ctx);
    RosterChange change = member_begin_adding(ctx, project, cluster);
    if (change.version)
        member_add(ctx, cluster, change, request);
    return db_end(ctx) ? change.operation_id : 0;
}

Id member_update(Context *ctx, const Project *project, const Cluster *cluster, const MemberRequest *request) {
    db_begin(ctx);
    RosterChange change = roster_begin(ctx, project, cluster);
    Member *member = change.version ? member_find(ctx, cluster->id, request->login) : NULL;
    if (member)
        take_request(ctx, cluster, request, member);
    if (member && !failed(ctx))
        store(ctx, cluster, change, member, "member.update");
    return db_end(ctx) ? change.operation_id : 0;
}

// The confirmation is bound only to the number of the member's newest job. If it were bound to all their jobs, the
// tasks of a busy array would outdate every preview, and an admin could never lock its owner out.
JobCountList member_preview_jobs(Context *ctx, Id cluster_id, const char *login) {
    JobPage page = job_page(ctx, cluster_id, &(JobFilter){.user = login},
                            &(Listing){.sort = "id", .descending = true, .limit = 1});
    preview_show(ctx,
                 text_format(ctx->arena, "member %s %s", login, DB_INT(page.jobs.count ? page.jobs.items->number : 0)));
    return page.counts;
}

Id member_set_access(Context *ctx, const Project *project, const Cluster *cluster, const char *login,
                     MemberAccess access, const char *jobs) {
    static const char *const ACTIONS[] = {"member.enable", "member.disable", "member.remove"};
    bool ends = access != MEMBER_ACTIVE;
    bool cancels = ends && text_equal(jobs, "cancel");
    db_begin(ctx);
    RosterChange change = roster_begin(ctx, project, cluster);
    const Member *member = change.version ? member_find(ctx, cluster->id, login) : NULL;
    if (member && ends && !cancels && !text_equal(jobs, "finish"))
        fail_field(ctx, "jobs", "Say what becomes of the member's jobs: finish or cancel");
    if (member && ends)
        member_preview_jobs(ctx, cluster->id, login);
    if (member && (cancels || (ends && preview_is_sent_by_call(ctx)) ? preview_confirm(ctx) : !failed(ctx))) {
        db_run(ctx, "update members set access = $2, cancel_jobs = $3, wanted = $4 where id = $1",
               PARAMS(DB_INT(member->id), member_access_name(access), DB_BOOL(cancels), DB_INT(change.version)));
        if (access == MEMBER_REMOVING || member->access == MEMBER_REMOVING)
            unix_id_set_removed(ctx, member->uid, access == MEMBER_REMOVING);
        if (ends && member->access == MEMBER_ACTIVE)
            lockout_add(ctx, cluster->id, LOCKOUT_ACCOUNT, login, NULL,
                        text_format(ctx->arena, "The member %s on %s", login, cluster->name));
        audit_record(ctx, project->id, ACTIONS[access], text_format(ctx->arena, "%s/%s", cluster->name, login),
                     ends ? text_format(ctx->arena, "jobs: %s", jobs) : NULL);
    }
    return db_end(ctx) ? change.operation_id : 0;
}
