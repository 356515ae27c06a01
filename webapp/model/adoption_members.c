#include <inttypes.h>

#include "db/db.h"
#include "model/adoption.h"
#include "model/member_change.h"
#include "model/name.h"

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
        text_list_add(arena, &kept,
                      text_format(arena, "%s:%s", found->members.items[i].login, found->members.items[i].uid));
    for (size_t i = 0; i < found->groups.count; i++)
        text_list_add(arena, &kept,
                      text_format(arena, "%s:%s", found->groups.items[i].name, found->groups.items[i].gid));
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
    for (size_t i = 0; i < roster->groups.count; i++) {
        const FoundGroup *group = &roster->groups.items[i];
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

// A node does not say which keys came from a linked user. Where it lacks one of theirs, the link would bring that back.
static void take_keys(Arena *arena, Member *member, TextList keys) {
    TextList own = {0};
    if (!has_all(keys, member->linked_keys)) {
        member->user = NULL;
        member->linked_keys = (TextList){0};
    }
    for (size_t i = 0; i < keys.count; i++)
        if (*keys.items[i] &&
            (text_list_has(member->keys, keys.items[i]) || !text_list_has(member->linked_keys, keys.items[i])))
            text_list_add(arena, &own, keys.items[i]);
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
    for (size_t i = 0; i < found->members.count; i++) {
        const FoundMember *member = &found->members.items[i];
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
