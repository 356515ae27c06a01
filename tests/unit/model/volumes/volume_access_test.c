#include <string.h>

#include "model/operations/operation.h"
#include "model/volumes/mount_change.h"
#include "model/volumes/volume_access.h"
#include "model/volumes/volume_change.h"
#include "support/billed.h"
#include "support/database.h"

static const AccessRequest ONLY_ROOT = {.writers = "root"};

static Project project_as(Context *ctx, Role role) {
    Project project = *billed_set_up(ctx, "2026-01-01T00:00:00Z", "1000", "1");
    project.role = role;
    return project;
}

static void share(Context *ctx, const Volume *volume) {
    assert_true(db_run(ctx,
                       "with made as (insert into projects (name) values ('second') returning id)"
                       " insert into volume_grants (project_id, volume_id) select id, $1 from made",
                       PARAMS(DB_INT(volume->id))));
}

static void test_only_an_operator_chooses_for_several_projects(void **state) {
    Context *ctx = *state;
    Project project = project_as(ctx, ROLE_ADMIN);
    const Volume *volume = volume_find(ctx, project.id, "shared");
    assert_true(volume_set_access(ctx, &project, volume, &ONLY_ROOT));
    share(ctx, volume);
    assert_false(volume_set_access(ctx, &project, volume, &ONLY_ROOT));
    assert_int_equal(error_take(ctx).kind, ERROR_FORBIDDEN);
    project.role = ROLE_OPERATOR;
    assert_true(volume_set_access(ctx, &project, volume, &ONLY_ROOT));
}

static void test_an_admin_fills_only_the_projects_own_dataset(void **state) {
    Context *ctx = *state;
    Project project = project_as(ctx, ROLE_ADMIN);
    const Volume *own =
        volume_create(ctx, &project, &(VolumeRequest){.name = "own", .site = "local", .kind = "dataset"});
    const Volume *granted =
        volume_create(ctx, NULL, &(VolumeRequest){.name = "granted", .site = "local", .kind = "dataset"});
    assert_true(volume_set_grant(ctx, granted, &project, true));
    assert_null(volume_fill_obstacle(ctx, &project, own));
    assert_non_null(volume_fill_obstacle(ctx, &project, granted));
    assert_non_null(volume_fill_obstacle(ctx, &project, volume_find(ctx, project.id, "shared")));
    share(ctx, own);
    assert_non_null(volume_fill_obstacle(ctx, &project, own));
}

static void test_a_retry_fills_only_what_its_asker_may(void **state) {
    Context *ctx = *state;
    Project project = project_as(ctx, ROLE_ADMIN);
    const Cluster *cluster = billed_run(ctx, "first", (OrderRequest){.workers = 1});
    share(ctx, volume_create(ctx, &project, &(VolumeRequest){.name = "own", .site = "local", .kind = "dataset"}));
    db_run(ctx, "update volumes set health = 'healthy', checked_at = now()", NO_PARAMS);
    const json_t *parameters = JSON_MAKE(ctx->arena, "{ss ss sb sb}", "volume", "own", "mount_path", "/fill",
                                         "is_mount", true, "is_for_filling", true);
    Id retry = operation_queue(
        ctx,
        &(OperationRequest){.kind = "mount", .title = "Fill", .project_id = project.id, .cluster_id = cluster->id});
    db_run(ctx,
           "with made as (insert into users (name) values ('asker') returning id)"
           " update operations set requested_by = (select id from made) where id = $1",
           PARAMS(DB_INT(retry)));
    assert_null(mount_claim(ctx, cluster, retry, parameters));
    assert_non_null(strstr(error_take(ctx).message, "Only an operator can fill"));
    db_run(ctx, "update users set is_operator = true where name = 'asker'", NO_PARAMS);
    const ClusterMount *claimed = mount_claim(ctx, cluster, retry, parameters);
    assert_not_failed(ctx);
    assert_true(claimed->mount.is_for_filling);
}

static void test_a_choice_stays_due_until_it_is_on_the_folder(void **state) {
    Context *ctx = *state;
    Project project = project_as(ctx, ROLE_ADMIN);
    Id first = billed_run(ctx, "first", (OrderRequest){.workers = 1})->id;
    Id second = billed_run(ctx, "second", (OrderRequest){.workers = 1})->id;
    const Volume *before = volume_find(ctx, project.id, "shared");
    assert_true(volume_set_access(ctx, &project, before, &ONLY_ROOT));
    const Volume *after = volume_find(ctx, project.id, "shared");
    VolumeFolder folder = {.name = "", .writers = WRITERS_UNKNOWN, .fault = "No answer"};
    VolumeFolderList folders = {.items = &folder, .count = 1};
    assert_true(volume_record_folders(ctx, first, after, folders));
    assert_true(volume_access_is_due(ctx, first, after));

    folder = (VolumeFolder){.name = "", .writers = WRITERS_ROOT};
    assert_true(volume_record_folders(ctx, first, after, folders));
    assert_false(volume_access_is_due(ctx, second, after));
    // The second cluster was slow with the earlier choice, and has undone this one.
    assert_true(volume_record_folders(ctx, second, before, folders));
    assert_true(volume_access_is_due(ctx, second, after));
}

static void test_a_dataset_is_not_shared_while_it_is_being_filled(void **state) {
    Context *ctx = *state;
    Project project = project_as(ctx, ROLE_ADMIN);
    const Cluster *cluster = billed_run(ctx, "first", (OrderRequest){.workers = 1});
    const Volume *own =
        volume_create(ctx, &project, &(VolumeRequest){.name = "own", .site = "local", .kind = "dataset"});
    Project second = {.id = db_int(ctx, "insert into projects (name) values ('second') returning id", NO_PARAMS)};
    db_run(ctx, "insert into cluster_volumes values ($1, $2, 'own', '/fill', true)",
           PARAMS(DB_INT(cluster->id), DB_INT(own->id)));
    assert_true(volume_set_grant(ctx, own, &project, true));
    assert_false(volume_set_grant(ctx, own, &second, true));
    assert_non_null(strstr(error_take(ctx).message, "/first at /fill"));
    assert_int_equal(volume_projects(ctx, own).count, 1);
    db_run(ctx, "update cluster_volumes set is_for_filling = false", NO_PARAMS);
    assert_true(volume_set_grant(ctx, own, &second, true));
}

static void test_writers_stay_unchosen_only_until_a_choice(void **state) {
    Context *ctx = *state;
    Project project = project_as(ctx, ROLE_ADMIN);
    const AccessRequest unchosen = {.writers = WRITERS_UNCHOSEN, .group_folders = true};
    db_run(ctx, "update volumes set writers = null", NO_PARAMS);
    const Volume *volume = volume_find(ctx, project.id, "shared");
    assert_true(volume_set_access(ctx, &project, volume, &unchosen));
    assert_string_equal(volume_access_choice(volume_find(ctx, project.id, "shared")), WRITERS_UNCHOSEN);
    assert_true(volume_set_access(ctx, &project, volume, &ONLY_ROOT));
    assert_false(volume_set_access(ctx, &project, volume, &unchosen));
    assert_fault(ctx, "writers", "members, group or root");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(test_a_dataset_is_not_shared_while_it_is_being_filled),
        DATABASE_TEST(test_writers_stay_unchosen_only_until_a_choice),
        DATABASE_TEST(test_only_an_operator_chooses_for_several_projects),
        DATABASE_TEST(test_an_admin_fills_only_the_projects_own_dataset),
        DATABASE_TEST(test_a_retry_fills_only_what_its_asker_may),
        DATABASE_TEST(test_a_choice_stays_due_until_it_is_on_the_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
