#include "model/access/people.h"

#include "model/access/audit.h"
#include "model/access/group_mapping.h"
#include "model/kit/name.h"

#define SELECT_PEOPLE                                                                                                  \
    "select " USER_COLUMNS ", u.disabled_at, u.invited_to, u.created_at, l.expires_at,"                                \
    "  array(select p.name || ' (' || r.effective_role || ')' from project_roles r"                                    \
    " join projects p on p.id = r.project_id"                                                                          \
    "   where r.user_id = u.id order by p.name) as projects"                                                           \
    " from users u left join password_links l on l.user_id = u.id and l.expires_at > $1"

const char *person_state(const Person *person) {
    if (person->is_disabled)
        return "disabled";
    return person->user.has_password || person->user.is_sso ? "active" : "invited";
}

static PersonList people_from_rows(Rows rows) {
    PersonList people = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(rows.arena, &people) = (Person){.user = *user_from_row(row),
                                                   .is_disabled = !row_is_null(row, "disabled_at"),
                                                   .invited_to = row_int(row, "invited_to"),
                                                   .projects = row_texts(row, "projects"),
                                                   .created_at = row_time(row, "created_at"),
                                                   .link_expires_at = row_time(row, "expires_at")};
    return people;
}

PersonList people_list(Context *ctx, const Listing *listing, int64_t *total) {
    const char *pattern = db_containing(ctx->arena, text_or(listing->search, ""));
    const char *sql = SELECT_PEOPLE " where u.name ilike $2 order by u.name";
    return people_from_rows(listing_query_counted(ctx, listing, NULL, sql, PARAMS(DB_TIME(ctx->now), pattern), total));
}

Person *person_find(Context *ctx, const char *name) {
    PersonList people =
        people_from_rows(db_query(ctx, SELECT_PEOPLE " where u.name = lower($2)", PARAMS(DB_TIME(ctx->now), name)));
    if (!people.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such person");
    return people.items;
}

Person *person_lock(Context *ctx, const char *name) {
    db_run(ctx, "select from users where name = lower($1) for no key update", PARAMS(name));
    return person_find(ctx, name);
}

Person *person_create(Context *ctx, const char *name, bool is_operator) {
    name = text_lower(ctx->arena, text_or(name, ""));
    if (!name_check(ctx, "name", "User name", name))
        return NULL;
    db_begin(ctx);
    if (db_change(ctx, "insert into users (name, is_operator) values ($1, $2) on conflict do nothing",
                  PARAMS(name, DB_BOOL(is_operator))))
        audit_record(ctx, 0, "user.create", name, is_operator ? "operator" : NULL);
    else
        fail_field(ctx, "name", "There is already a person named %s", name);
    return db_end(ctx) ? person_find(ctx, name) : NULL;
}

// Operators are changed one at a time. Otherwise two could demote each other, each still seeing the other in office.
static const Person *begin_change(Context *ctx, const Person *person, Revocation *revocation) {
    revocation_begin(ctx, revocation, person->user.id, 0);
    return person_lock(ctx, person->user.name);
}

// Rolls back a change that leaves no operator. Operators by group do not count: the provider can take them away.
static bool end_change(Context *ctx, Revocation *revocation) {
    if (!db_exists(ctx, "select from users where is_operator and not operator_by_group and disabled_at is null",
                   NO_PARAMS))
        fail(ctx, ERROR_CONFLICT,
             "This is the last active operator, apart from any by group. Make somebody else an operator first.");
    return revocation_end(ctx, revocation);
}

bool person_set_disabled(Context *ctx, const Person *person, bool disabled, Revocation *revocation) {
    person = begin_change(ctx, person, revocation);
    revocation->takes_all = disabled && person && !person->is_disabled;
    if (person && person->is_disabled != disabled) {
        const char *id = DB_INT(person->user.id);
        db_run(ctx, "update users set disabled_at = $2, invited_to = null where id = $1",
               PARAMS(id, DB_TIME(disabled ? ctx->now : 0)));
        user_sign_out_everywhere(ctx, &person->user);
        db_run(ctx, "delete from password_links where user_id = $1", PARAMS(id));
        audit_record(ctx, 0, disabled ? "user.disable" : "user.enable", person->user.name, NULL);
    }
    return end_change(ctx, revocation);
}

bool person_set_operator(Context *ctx, const Person *person, bool is_operator, Revocation *revocation) {
    person = begin_change(ctx, person, revocation);
    if (person && person->user.is_operator_by_group && !is_operator) {
        fail(ctx, ERROR_CONFLICT, "%s is an operator through a group. Remove its mapping, or disable them.",
             person->user.name);
    } else if (person && (person->user.is_operator != is_operator || person->user.is_operator_by_group)) {
        const char *obstacle = is_operator ? person_grant_obstacle(ctx->arena, person, 0) : NULL;
        if (obstacle)
            fail(ctx, ERROR_CONFLICT, "%s", obstacle);
        db_run(ctx, "update users set is_operator = $2, operator_by_group = false where id = $1",
               PARAMS(DB_INT(person->user.id), DB_BOOL(is_operator)));
        audit_record(ctx, 0, is_operator ? "user.promote" : "user.demote", person->user.name, "operator");
        group_mappings_apply(ctx, person->user.id);
    }
    return end_change(ctx, revocation);
}

const char *person_grant_obstacle(Arena *arena, const Person *person, Id project_id) {
    if (!person->invited_to || person->invited_to == project_id)
        return NULL;
    return text_format(arena,
                       "%s has not yet accepted an invitation that a project's admin holds. Wait until they have, or "
                       "have an operator give them a new link.",
                       person->user.name);
}
