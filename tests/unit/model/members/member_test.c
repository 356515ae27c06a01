#include "base/settings.h"
#include "model/access/people.h"
#include "model/access/project_role.h"
#include "model/access/ssh_key.h"
#include "model/installation/adoption.h"
#include "model/members/member_change.h"
#include "model/members/member_group.h"
#include "model/members/member_import.h"
#include "support/billed.h"
#include "support/database.h"

#define KEY_1 "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB one"
#define KEY_2 "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAICAgICAgICAgICAgICAgICAgICAgICAgICAgICAgIC two"

typedef struct {
    Context *ctx;
    const Project *project;
    const Cluster *cluster;
} Team;

static Team another_cluster(Team team, const char *name) {
    team.cluster = billed_run(team.ctx, name, (OrderRequest){.workers = 1});
    db_run(
        team.ctx,
        "insert into cluster_volumes (cluster_id, volume_id, name, mount_path) select $1, id, name, '/shared' from volumes",
        PARAMS(DB_INT(team.cluster->id)));
    return team;
}

static Team team_of(void **state) {
    return another_cluster((Team){*state, billed_set_up(*state, "2026-01-01T00:00:00Z", "1000", "1"), NULL}, "first");
}

static const Member *create(Team team, MemberRequest request, const char *keys) {
    TextList texts = {.items = &keys, .count = 1};
    request.public_keys = &texts;
    return member_create(team.ctx, team.project, team.cluster, &request)
               ? member_find(team.ctx, team.cluster->id, request.login)
               : NULL;
}

static int64_t uid_of_new(Team team, const char *login, const char *uid) {
    const Member *member = create(team, (MemberRequest){.login = login, .uid = uid}, KEY_1);
    return member ? member->uid : 0;
}

static void test_ids_are_stable_in_a_project_and_never_reused(void **state) {
    Team first = team_of(state);
    Team second = another_cluster(first, "second");
    assert_int_equal(uid_of_new(first, "one", NULL), 20000);
    assert_int_equal(uid_of_new(first, "given", "20001"), 20001);
    assert_int_equal(uid_of_new(second, "two", NULL), 20002);
    assert_int_equal(uid_of_new(second, "one", NULL), 20000);
    uid_of_new(second, "given", "1500");
    assert_fault(first.ctx, "uid", "has the uid 20001 on first");

    db_run(first.ctx, "delete from members", NO_PARAMS);
    assert_int_equal(uid_of_new(first, "given", "1500"), 1500);
    assert_int_equal(uid_of_new(first, "three", NULL), 20003);
    uid_of_new(first, "four", "20001");
    assert_fault(first.ctx, "uid", "belongs to given");
    member_group_create(first.ctx, first.project, first.cluster, &(MemberGroupRequest){.name = "two"});
    assert_fault(first.ctx, "name", "name of a member");

    Settings narrow = *first.ctx->settings;
    narrow.last_member_id = 20003;
    const Settings *usual = first.ctx->settings;
    first.ctx->settings = &narrow;
    uid_of_new(first, "four", NULL);
    first.ctx->settings = usual;
    assert_fault(first.ctx, "login", "last_member_id");
}

static void test_bad_requests_name_their_cause(void **state) {
    static const struct {
        MemberRequest request;
        const char *field;
        const char *part;
    } CASES[] = {
        {{.login = "root"}, "login", "system name"},
        {{.login = "Slurm"}, "login", "system name"},
        {{.login = "a b"}, "login", "Invalid login name"},
        {{.login = "-rf"}, "login", "Invalid login name"},
        {{.login = "one"}, "login", "already a member"},
        {{.login = "new", .uid = "0"}, "uid", "belong to the system"},
        {{.login = "new", .uid = "64030"}, "uid", "belong to the system"},
        {{.login = "new", .uid = "70000"}, "uid", "Local nodes"},
        {{.login = "new", .uid = "3000"}, "uid", "taken in this installation"},
        {{.login = "new", .home = "/etc/new"}, "home", "read-write volumes"},
        {{.login = "new", .home = "/shared/../etc"}, "home", "Invalid home"},
        {{.login = "new", .home = "/shared/home"}, "home", "overlaps the home of one"},
        {{.login = "new", .user = "stranger"}, "user", "no active person"},
    };
    Team team = team_of(state);
    uid_of_new(team, "one", NULL);
    person_create(team.ctx, "stranger", false);
    db_run(team.ctx, "insert into unix_ids values (3000, $1, 'new', false)",
           PARAMS(DB_INT(project_create(team.ctx, "other"))));
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_null(create(team, CASES[i].request, KEY_1));
        assert_fault(team.ctx, CASES[i].field, CASES[i].part);
    }
    create(team, (MemberRequest){.login = "new"}, " \n");
    assert_fault(team.ctx, "public_keys", "at least one");
    create(team, (MemberRequest){.login = "new"}, KEY_1 "\n-----BEGIN OPENSSH PRIVATE KEY-----\nabc");
    assert_fault(team.ctx, "public_keys", "private key");
    member_set_access(team.ctx, team.project, team.cluster, "one", MEMBER_REMOVING, NULL);
    assert_fault(team.ctx, "jobs", "finish or cancel");
    member_group_create(team.ctx, team.project, team.cluster,
                        &(MemberGroupRequest){.name = "team", .values[GROUP_TIME_LIMIT] = "0"});
    assert_fault(team.ctx, "time_limit", "write UNLIMITED");
    db_run(team.ctx, "update volumes set kind = 'dataset'", NO_PARAMS);
    uid_of_new(team, "new", NULL);
    assert_conflict(team.ctx, "need a read-write volume");
}

static void test_pasted_keys_are_told_apart(void **state) {
    const Member *member = create(team_of(state), (MemberRequest){.login = "one"},
                                  "\r\n# laptop\r\nssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQ\r\n"
                                  "EBAQEBAQEBAQEBAQEBAQEBAQEBAQEB one\r\n\r\n" KEY_2 "\r\n" KEY_1 " again");
    assert_non_null(member);
    assert_string_equal(text_join(((Context *)*state)->arena, member->keys, "|"), KEY_1 "|" KEY_2);
}

static void test_an_import_is_whole_or_nothing(void **state) {
    Team team = team_of(state);
    Context *ctx = team.ctx;
    const char *good = "Login,Key,Sudo,UID\nOne," KEY_1 ",Yes,\ntwo," KEY_2 ",,20000\none," KEY_2 ",,\n";
    members_import(ctx, team.project, team.cluster, bytes_of(text_format(ctx->arena, "%sthree," KEY_1 ",maybe,", good)),
                   false);
    assert_fault(ctx, "file", "Line 5, sudo");
    MemberList preview = members_import(ctx, team.project, team.cluster, bytes_of(good), true).members;
    assert_int_equal(preview.count, 2);
    assert_true(preview.items[0].sudo && preview.items[0].keys.count == 2 && preview.items[0].uid == 20001);
    assert_false(db_exists(ctx, "select from unix_ids union all select from operations", NO_PARAMS));
    assert_true(members_import(ctx, team.project, team.cluster, bytes_of(good), false).operation_id);
    assert_int_equal(member_find(ctx, team.cluster->id, "two")->uid, 20000);
}

static void test_a_member_follows_the_linked_users_keys(void **state) {
    Team team = team_of(state);
    Context *ctx = team.ctx;
    const Person *person = person_create(ctx, "person1", false);
    project_role_add(ctx, team.project, "person1", "researcher");
    create(team, (MemberRequest){.login = "one", .user = "person1"}, "");
    ssh_key_add(ctx, team.project, "admins", KEY_1);
    ctx->actor.user_id = person->user.id;
    ssh_key_add(ctx, team.project, "own", KEY_2);
    assert_true(roster_follow_up(ctx));
    assert_string_equal(text_join(ctx->arena, member_find(ctx, team.cluster->id, "one")->linked_keys, "|"), KEY_2);
    person_set_disabled(ctx, person, true, &(Revocation){0});
    assert_true(roster_follow_up(ctx));
    assert_int_equal(member_find(ctx, team.cluster->id, "one")->linked_keys.count, 0);
}

static const Member *remove_and_create(Team team, MemberRequest request) {
    member_set_access(team.ctx, team.project, team.cluster, request.login, MEMBER_REMOVING, "finish");
    db_run(team.ctx, "delete from members where access = 'removing'", NO_PARAMS);
    return create(team, request, KEY_1);
}

static void test_a_removed_members_files_pass_on_only_on_request(void **state) {
    Team first = team_of(state);
    Team second = another_cluster(first, "second");
    uid_of_new(first, "one", NULL);
    assert_int_equal(remove_and_create(first, (MemberRequest){.login = "one", .inherit_files = true})->uid, 20000);
    assert_string_equal(remove_and_create(first, (MemberRequest){.login = "one"})->home, "/shared/home/one-20001");
    assert_string_equal(remove_and_create(first, (MemberRequest){.login = "one", .uid = "20000"})->home,
                        "/shared/home/one");

    assert_int_equal(uid_of_new(second, "one", NULL), 20000);
    assert_null(remove_and_create(first, (MemberRequest){.login = "one"}));
    assert_fault(first.ctx, "login", "still has an account on second");
    Bytes file = bytes_of("login,key,inherit files\none," KEY_1 ",yes\n");
    assert_int_equal(members_import(first.ctx, first.project, first.cluster, file, false).members.items->uid, 20000);
}

// A researcher with the key "own", which is root's only one.
static const ProjectRole *add_root(Team team) {
    Context *ctx = team.ctx;
    Id actor = ctx->actor.user_id;
    Id person = person_create(ctx, "person1", false)->user.id;
    const ProjectRole *role = project_role_add(ctx, team.project, "person1", "researcher");
    ctx->actor.user_id = person;
    ssh_key_add(ctx, team.project, "own", KEY_2);
    ctx->actor.user_id = actor;
    ssh_keys_set_for_cluster(ctx, team.project->id, team.cluster->id, text_words(ctx->arena, "own"));
    return role;
}

static void test_a_last_root_key_goes_only_on_request(void **state) {
    Team team = team_of(state);
    Context *ctx = team.ctx;
    const ProjectRole *person = add_root(team);
    create(team, (MemberRequest){.login = "unlinked"}, KEY_2);
    project_role_change(ctx, team.project, person, "viewer", &(Revocation){0});
    assert_conflict(ctx, "first would be left without a root key");
    assert_int_equal(project_role_find(ctx, team.project, "person1")->role, ROLE_RESEARCHER);
    assert_int_equal(member_find(ctx, team.cluster->id, "unlinked")->access, MEMBER_ACTIVE);

    assert_true(project_role_change(ctx, team.project, person, "viewer", &(Revocation){.last_root_key = "remove"}));
    assert_int_equal(cluster_key_names(ctx, team.cluster->id).count, 0);
    assert_int_equal(member_find(ctx, team.cluster->id, "unlinked")->access, MEMBER_DISABLED);
}

static void test_what_is_kept_goes_on_working_until_its_person_is_disabled(void **state) {
    Team team = team_of(state);
    Context *ctx = team.ctx;
    const ProjectRole *person = add_root(team);
    create(team, (MemberRequest){.login = "one", .user = "person1"}, "");
    assert_true(project_role_remove(ctx, team.project, person, &(Revocation){.keep = text_words(ctx->arena, "all")}));
    assert_true(roster_follow_up(ctx));
    assert_string_equal(text_join(ctx->arena, member_find(ctx, team.cluster->id, "one")->keys, "|"), KEY_2);
    assert_int_equal(ways_in_outliving_roles(ctx, 0, team.project->id).count, 2);

    // A check after a restore takes no operation, and must not keep anybody from being shut out.
    db_run(ctx, "insert into restore_checks (cluster_id, last_fence) values ($1, 0)", PARAMS(DB_INT(team.cluster->id)));
    assert_true(person_set_disabled(ctx, person_find(ctx, "person1"), true, &(Revocation){.last_root_key = "remove"}));
    assert_int_equal(ways_in_list(ctx, person->user_id, 0).count, 0);
}

static void test_a_restores_check_brings_back_no_way_in_that_has_ended(void **state) {
    Team team = team_of(state);
    Context *ctx = team.ctx;
    const ProjectRole *person = add_root(team);
    project_role_change(ctx, team.project, person, "admin", &(Revocation){0});
    const Member *own = create(team, (MemberRequest){.login = "own", .user = "person1", .sudo = &(bool){true}}, "");
    const Member *shared = create(team, (MemberRequest){.login = "shared"}, KEY_1 "\n" KEY_2);
    Project as_operator = *team.project;
    as_operator.role = ROLE_OPERATOR;
    assert_true(project_role_change(ctx, &as_operator, person, "viewer", &(Revocation){.last_root_key = "remove"}));

    adopt_root_keys(ctx, &(Adoption){.cluster = team.cluster}, text_split(ctx->arena, KEY_2, '\n'));
    assert_true(member_adopt(ctx, team.cluster, NULL, own) && member_adopt(ctx, team.cluster, NULL, shared));
    assert_int_equal(ways_in_list(ctx, person->user_id, 0).count, 0);
    assert_false(member_find(ctx, team.cluster->id, "own")->sudo);
    assert_int_equal(member_find(ctx, team.cluster->id, "shared")->keys.count, 1);
}

static void test_a_name_that_two_keys_share_means_ones_own(void **state) {
    Team team = team_of(state);
    Context *ctx = team.ctx;
    TextList bare = text_words(ctx->arena, "own");
    add_root(team);
    const SshKey *mine = ssh_key_add(ctx, team.project, "own", KEY_1);
    assert_string_equal(cluster_key_names(ctx, team.cluster->id).items[0], "person1/own");
    assert_true(ssh_keys_set_for_cluster(ctx, team.project->id, team.cluster->id, bare));
    assert_int_equal(ssh_keys_of_cluster(ctx, team.cluster->id).items->id, mine->id);
    ctx->actor.user_id = person_create(ctx, "third", true)->user.id;
    ssh_keys_check_choice(ctx, team.project->id, bare);
    assert_fault(ctx, "ssh_keys", "Several people");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(test_a_removed_members_files_pass_on_only_on_request),
        DATABASE_TEST(test_a_last_root_key_goes_only_on_request),
        DATABASE_TEST(test_what_is_kept_goes_on_working_until_its_person_is_disabled),
        DATABASE_TEST(test_a_restores_check_brings_back_no_way_in_that_has_ended),
        DATABASE_TEST(test_a_name_that_two_keys_share_means_ones_own),
        DATABASE_TEST(test_ids_are_stable_in_a_project_and_never_reused),
        DATABASE_TEST(test_bad_requests_name_their_cause),
        DATABASE_TEST(test_pasted_keys_are_told_apart),
        DATABASE_TEST(test_an_import_is_whole_or_nothing),
        DATABASE_TEST(test_a_member_follows_the_linked_users_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
