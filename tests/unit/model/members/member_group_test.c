#include "model/members/member_group.h"

#include "model/volumes/volume_access.h"
#include "support/billed.h"
#include "support/database.h"

static int64_t gid_of_new(Context *ctx, const Project *project, const Cluster *cluster, bool inherits) {
    return member_group_create(ctx, project, cluster, &(MemberGroupRequest){.name = "team", .inherit_files = inherits})
               ? member_group_find(ctx, cluster->id, "team")->gid
               : 0;
}

static void a_deleted_groups_files_pass_on_only_on_request(void **state) {
    Context *ctx = *state;
    Project project = *billed_set_up(ctx, "2026-01-01T00:00:00Z", "1000", "1");
    project.role = ROLE_ADMIN;
    const Cluster *first = billed_run(ctx, "first", (OrderRequest){.workers = 1});
    const Cluster *second = billed_run(ctx, "second", (OrderRequest){.workers = 1});
    assert_int_equal(gid_of_new(ctx, &project, first, false), 20000);
    assert_true(volume_set_access(ctx, &project, volume_find(ctx, project.id, "shared"),
                                  &(AccessRequest){.writers = "group", .group = "team"}));
    member_group_delete(ctx, &project, first, "team");
    assert_int_equal(gid_of_new(ctx, &project, first, true), 20000);
    member_group_delete(ctx, &project, first, "team");
    assert_int_equal(gid_of_new(ctx, &project, first, false), 20001);
    assert_string_equal(volume_writer_group(ctx, project.id, volume_find(ctx, project.id, "shared")), "team@20000");

    assert_int_equal(gid_of_new(ctx, &project, second, false), 20001);
    member_group_delete(ctx, &project, first, "team");
    assert_int_equal(gid_of_new(ctx, &project, first, false), 0);
    assert_fault(ctx, "name", "is still on second");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_deleted_groups_files_pass_on_only_on_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
