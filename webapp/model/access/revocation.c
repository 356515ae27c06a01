#include "model/access/revocation.h"

#include <string.h>

#include "model/access/audit.h"
#include "model/access/lockout.h"
#include "model/kit/name.h"
#include "model/kit/preview.h"
#include "model/members/roster.h"

// An invitation that nobody has accepted makes no admin.
static const char ADMINISTERED[] =
    "select distinct p.name from projects p join project_roles r on r.project_id = p.id join users u on u.id = r.user_id"
    " where r.effective_role = 'admin' and u.disabled_at is null and (u.password_hash is not null"
    "  or u.sso_subject is not null or exists (select from api_tokens where user_id = u.id)) order by 1";

// "USER PROJECT RANK", for the rank that each has and for every lower one.
static TextList read_standings(Context *ctx, Id user_id) {
    return db_texts(ctx,
                    "select concat_ws(' ', user_id, project_id, generate_series(1, rank)) from standings"
                    " where user_id = coalesce($1, user_id)",
                    PARAMS(DB_ID(user_id)));
}

bool roles_lock(Context *ctx) {
    return db_lock(ctx, "operators");
}

void revocation_begin(Context *ctx, Revocation *revocation, Id user_id, Id project_id) {
    db_begin(ctx);
    roles_lock(ctx);
    db_run(ctx, "savepoint revocation", NO_PARAMS);
    revocation->user_id = user_id;
    revocation->project_id = project_id;
    revocation->earlier_standings = read_standings(ctx, user_id);
    revocation->earlier_administered = db_texts(ctx, ADMINISTERED, NO_PARAMS);
}

static TextList find_adminless(Context *ctx, const Revocation *revocation) {
    return text_list_except(ctx->arena, revocation->earlier_administered, db_texts(ctx, ADMINISTERED, NO_PARAMS));
}

bool revocation_require_admin(Context *ctx, const Revocation *revocation, const Project *project) {
    return project->role == ROLE_OPERATOR || !text_list_has(find_adminless(ctx, revocation), project->name) ||
           fail(ctx, ERROR_CONFLICT, "This is the last admin of %s. Make somebody else an admin first.", project->name);
}

// Holds off whoever is giving one of these people's keys to a cluster, or changing its members. Clusters come first,
// as they do for those requests.
static void lock_holdings(Context *ctx, Id user_id, Id project_id) {
    db_run(ctx,
           "select from clusters where id in (select cluster_id from ways_in where user_id = coalesce($1, user_id)"
           " and project_id = coalesce($2, project_id)) order by id for no key update",
           PARAMS(DB_ID(user_id), DB_ID(project_id)));
    db_run(ctx,
           "select from ssh_keys where owner_id = coalesce($1, owner_id) and project_id = coalesce($2, project_id)"
           " order by id for update",
           PARAMS(DB_ID(user_id), DB_ID(project_id)));
}

static WayInList find_lost(Context *ctx, const Revocation *revocation) {
    TextList lost = revocation->lost_standings;
    WayInList ways = {0};
    if (!lost.count && !revocation->takes_all)
        return ways;
    if (!revocation->is_preview)
        lock_holdings(ctx, revocation->user_id, revocation->project_id);
    WayInList all = ways_in_list(ctx, revocation->user_id, revocation->project_id);
    FOR_EACH (way, all) {
        const char *next_rank =
            text_format(ctx->arena, "%s %s %d", DB_INT(way->user_id), DB_INT(way->project_id), way->rank + 1);
        if (way->rank < way->needs && (revocation->takes_all || text_list_has(lost, next_rank)))
            *LIST_PUSH(ctx->arena, &ways) = *way;
    }
    return ways;
}

// A misspelt name must not end what it was meant to keep.
static bool check_choice(Context *ctx, const Revocation *revocation) {
    if (!text_is_empty(revocation->last_root_key) && !text_equal(revocation->last_root_key, "remove"))
        return fail_field(ctx, "last_root_key", "Say remove, or leave it out");
    WayInList all =
        revocation->keep.count ? ways_in_list(ctx, revocation->user_id, revocation->project_id) : (WayInList){0};
    TextList known = {0};
    FOR_EACH (way, all)
        text_list_add(ctx->arena, &known, way->id);
    FOR_EACH_TEXT (name, revocation->keep)
        if (!text_list_has(known, name) && !way_in_is_kind(name) && !text_equal(name, "all"))
            return fail_field(ctx, "keep", "There is no way in called %s", name_quote(ctx->arena, name));
    return !failed(ctx);
}

static void end_root_key(Context *ctx, const WayIn *way) {
    db_run(ctx, "delete from cluster_ssh_keys where cluster_id = $1 and key_id = $2",
           PARAMS(DB_INT(way->cluster_id), DB_INT(way->key_id)));
    lockout_add(ctx, way->cluster_id, LOCKOUT_KEY, way->login, way->public_key, way->description);
}

// `assignments` is a constant, and may use the way's key as `given.key`.
static void change_member(Context *ctx, const WayIn *way, const char *assignments) {
    int64_t version = roster_raise(ctx, way->project_id, way->cluster_id);
    db_run(ctx,
           text_format(ctx->arena,
                       "update members set wanted = $2, %s from (select $3::text) given (key) where id = $1",
                       assignments),
           PARAMS(DB_INT(way->member_id), DB_INT(version), way->public_key));
}

static void end_way(Context *ctx, const WayIn *way) {
    switch (way->kind) {
    case WAY_ROOT_KEY:
        end_root_key(ctx, way);
        break;
    case WAY_MEMBER:
        change_member(ctx, way, "access = 'disabled', cancel_jobs = false");
        lockout_add(ctx, way->cluster_id, LOCKOUT_ACCOUNT, way->login, NULL, way->description);
        break;
    case WAY_SUDO:
        change_member(ctx, way, "sudo = false");
        lockout_add(ctx, way->cluster_id, LOCKOUT_SUDO, way->login, NULL, way->description);
        break;
    case WAY_PASTED_KEY:
        change_member(ctx, way,
                      "keys = array(select line from unnest(keys) line"
                      " where split_part(line, ' ', 2) <> split_part(given.key, ' ', 2))");
        lockout_add(ctx, way->cluster_id, LOCKOUT_KEY, way->login, way->public_key, way->description);
        break;
    case WAY_LINK:
        db_run(ctx, "delete from password_links where user_id = $1", PARAMS(DB_INT(way->invitee_id)));
        break;
    }
    audit_record(ctx, way->project_id, "access.end", way->user, way->description);
}

// A member has a linked person's keys only while that person is in the project, so these become the member's own.
static void keep_way(Context *ctx, const WayIn *way) {
    if (way->kind == WAY_MEMBER && way->rank == RANK_NONE)
        change_member(ctx, way, "keys = keys || array(select unnest(linked_keys) except select unnest(keys))");
    audit_record(ctx, way->project_id, "access.keep", way->user, way->description);
}

static void flag_way(Context *ctx, const WayIn *way) {
    db_run(ctx, "update cluster_ssh_keys set awaits_decision = true where cluster_id = $1 and key_id = $2",
           PARAMS(DB_INT(way->cluster_id), DB_INT(way->key_id)));
    audit_record(ctx, way->project_id, "access.keep", way->user,
                 text_format(ctx->arena, "%s, since it is the last", way->description));
}

static void refuse_last_key(Context *ctx, const WayIn *way) {
    if (ctx->previews.request)
        fail(ctx, ERROR_CONFLICT,
             "The cluster %s would be left without a root key. Give it another first, or send keep with %s, or "
             "last_root_key with remove.",
             way->cluster, way->id);
    else
        fail(ctx, ERROR_CONFLICT,
             "The cluster %s would be left without a root key. Keep that key, or confirm that it goes.", way->cluster);
}

static void end_stray_keys(Context *ctx, const Revocation *revocation) {
    TextList owners = {0};
    FOR_EACH_TEXT (standing, revocation->lost_standings)
        text_list_add(ctx->arena, &owners,
                      text_slice(ctx->arena, standing, (size_t)(strrchr(standing, ' ') - standing)));
    if (owners.count)
        lockouts_add_for_stray_keys(ctx, owners);
}

static void carry_out(Context *ctx, const Revocation *revocation) {
    WayInList ending = {0};
    FOR_EACH (way, revocation->ways) {
        if (way_in_is_named(way, revocation->keep))
            keep_way(ctx, way);
        else
            *LIST_PUSH(ctx->arena, &ending) = *way;
    }
    FOR_EACH (way, ending) {
        if (!way_in_is_among_last_keys(way, ending) || !text_is_empty(revocation->last_root_key))
            end_way(ctx, way);
        else if (revocation->is_unattended)
            flag_way(ctx, way);
        else
            refuse_last_key(ctx, way);
    }
    if (!text_list_has(revocation->keep, "root_key") && !text_list_has(revocation->keep, "all"))
        end_stray_keys(ctx, revocation);
}

// One request may make two changes, and is then bound to the one that ends something.
static bool confirm(Context *ctx, const Revocation *revocation) {
    TextList facts = {0};
    FOR_EACH (way, revocation->ways)
        text_list_format(ctx->arena, &facts, "%s %d", way->id, way_in_is_among_last_keys(way, revocation->ways));
    if (facts.count || revocation->is_preview || !preview_id(ctx))
        preview_show(ctx, text_join(ctx->arena, facts, "\n"));
    return !revocation->is_preview && (!facts.count || preview_confirm(ctx));
}

// A refused form shows its preview again within the same transaction, so a refusal is undone here, and must not
// spoil the transaction.
static bool finish(Context *ctx, const Revocation *revocation) {
    if (!failed(ctx) && confirm(ctx, revocation) && check_choice(ctx, revocation))
        carry_out(ctx, revocation);
    if (revocation->is_preview || failed(ctx))
        db_run(ctx, "rollback to savepoint revocation", NO_PARAMS);
    if (!failed(ctx) || failed_fatally(ctx))
        return db_end(ctx);
    Error refusal = error_take(ctx);
    if (db_end(ctx))
        ctx->error = refusal;
    return false;
}

bool revocation_end(Context *ctx, Revocation *revocation) {
    if (!failed(ctx)) {
        revocation->lost_standings =
            text_list_except(ctx->arena, revocation->earlier_standings, read_standings(ctx, revocation->user_id));
        revocation->ways = find_lost(ctx, revocation);
        revocation->adminless = find_adminless(ctx, revocation);
    }
    return finish(ctx, revocation);
}

bool revocation_end_remains(Context *ctx, Revocation *revocation, const Project *project, const char *name) {
    Id user_id = db_int(ctx,
                        "select id from users u where name = lower($1)"
                        " and (exists (select from project_roles where user_id = u.id and project_id = $2)"
                        "  or exists (select from ways_in where user_id = u.id and project_id = $2))",
                        PARAMS(name, DB_INT(project->id)));
    if (!user_id)
        return fail(ctx, ERROR_NOT_FOUND, "Nobody of this name has a role in this project, or a way into it");
    revocation_begin(ctx, revocation, user_id, project->id);
    lock_holdings(ctx, user_id, project->id);
    revocation->ways = ways_in_outliving_roles(ctx, user_id, project->id);
    return finish(ctx, revocation);
}
