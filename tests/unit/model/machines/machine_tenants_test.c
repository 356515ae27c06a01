#include "model/machines/machine_tenants.h"

#include "db/migrate.h"
#include "model/billing/private_cluster.h"
#include "model/machines/machine_use.h"
#include "support/database.h"

enum {
    OURS = 1,
    THEIRS = 2,
};

#define ADD_POOL                                                                                                       \
    "insert into sites (name, title, provider) values ('lab', 'Lab', 'pool');"                                         \
    "insert into plans (site_id, name, title, cpus, memory_mib, gpus, simulated)"                                      \
    " select id, 'big', 'Big', 1, 1024, 0, false from sites where name = 'lab';"                                       \
    "insert into machines (name, site_id, plan_id, address, port, ssh_user, allow_console_host, passed, created_at)"   \
    " select 'm' || n, site_id, id, '192.0.2.' || n, 22, 'root', false, true, now()"                                   \
    " from plans, generate_series(1, 5) n where name = 'big';"

// Two machines are unused, one is kept for each project, and one for neither.
static Id add_pool(Context *ctx) {
    db_run_script(ctx, ADD_POOL "insert into projects (name) values ('theirs');"
                                "update machines set used_by = case name when 'm1' then '{1}' when 'm2' then '{2}'"
                                " when 'm3' then '{1,2}' else used_by end");
    assert_not_failed(ctx);
    return db_int(ctx, "select id from plans where name = 'big'", NO_PARAMS);
}

static int64_t free_for(Context *ctx, Id plan_id, Id project_id) {
    Plan *plan = plan_get(ctx, plan_id);
    tenants_narrow_plan(ctx, plan, project_id);
    assert_not_failed(ctx);
    return plan->free_nodes;
}

static PrivateCluster *reserve(Context *ctx, Id project_id, int64_t nodes) {
    return private_cluster_reserve(ctx, project_id,
                                   &(PrivateClusterRequest){.name = "r", .plan = "big", .nodes = nodes});
}

static void a_project_counts_its_own_and_the_unused(void **state) {
    Context *ctx = *state;
    Id plan = add_pool(ctx);
    assert_int_equal(free_for(ctx, plan, OURS), 3);
    db_run(ctx, "update sites set projects_trust_each_other = true", NO_PARAMS);
    assert_int_equal(free_for(ctx, plan, OURS), 5);
}

static void a_reservation_is_met_from_its_projects_own_machines_first(void **state) {
    Context *ctx = *state;
    Id plan = add_pool(ctx);
    assert_null(reserve(ctx, THEIRS, 4));
    assert_non_null(error_take(ctx).message);
    Id id = reserve(ctx, THEIRS, 2)->id;
    assert_int_equal(free_for(ctx, plan, OURS), 2);
    assert_int_equal(free_for(ctx, plan, THEIRS), 1);

    db_run(ctx, "update machines set used_by = '{1}' where used_by = '{}'", NO_PARAMS);
    assert_int_equal(private_cluster_get(ctx, id)->missing_nodes, 1);
}

static void a_machines_own_word_only_narrows_and_counts_once(void **state) {
    Context *ctx = *state;
    add_pool(ctx);
    Id id = machine_find(ctx, "m1")->id;
    assert_true(tenants_note_reported(ctx, id, 999));
    assert_string_equal(tenants_restriction(ctx->arena, machine_get(ctx, id)),
                        "No project gets it until it is reimaged. It was used by: (unknown), default.");
    assert_true(tenants_forget(ctx, id) && tenants_note_reported(ctx, id, 999));
    assert_false(machine_get(ctx, id)->is_kept);
}

static void a_cluster_from_before_a_restore_leaves_no_machine_to_clean_unasked(void **state) {
    Context *ctx = *state;
    add_pool(ctx);
    db_run_script(
        ctx, "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)"
             " select 1, 'c' || n, 'running', 1, 1, 1, 1, now() - n * interval '1 day' from generate_series(1, 2) n;"
             "insert into restores (backup_taken_at, settled_at)"
             " values (now() - interval '40 hours', now() - interval '36 hours')");
    Rows rows = db_query(
        ctx, "select m.id, c.id as cluster from machines m join clusters c on c.name = replace(m.name, 'm', 'c')",
        NO_PARAMS);
    assert_int_equal(rows.count, 2);
    FOR_EACH_ROW (row, rows)
        machine_note_missed_release(ctx, row_int(row, "id"), row_int(row, "cluster"));
    TextList due = db_texts(ctx, "select name from machines where missed_release_at is not null", NO_PARAMS);
    assert_string_equal(text_join(ctx->arena, due, " "), "m1");
}

// m1 is in use, m2 was released, m3 was reimaged since, m4 has had another address, and m5 was never used.
static void the_migration_finds_earlier_tenants(void **state) {
    Context *ctx = *state;
    database_migrate_until(ctx, "070");
    db_run_script(
        ctx, ADD_POOL
        "insert into projects (name) values ('a'), ('b'); insert into users (name) values ('admin');"
        "insert into image_families (name, title, description) values ('f', 'F', 'F');"
        "insert into images (family_id, name, release, slurm_version, packages) values (1, 'v', 'trixie', '24.11', '{}');"
        "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)"
        " select id, name, 'running', 1, 1, 1, 1, now() from projects order by id;"
        "insert into nodes (cluster_id, name, is_worker, address, released_at) values (1, 'worker-1', true, null, null),"
        " (2, 'worker-1', true, '192.0.2.2', now() - interval '1 day'),"
        " (2, 'worker-2', true, '192.0.2.3', now() - interval '1 day');"
        "update machines set node_id = 1 where name = 'm1';"
        "insert into operations (kind, title, state, cancellable, created_at, finished_at)"
        " values ('reimage', 'Reimage m3', 'succeeded', false, now(), now());"
        "insert into audit_log (at, actor, action, subject)"
        " select now(), 'Drover', 'machine.clean', unnest('{m2,m3,m4}'::text[])");
    db_migrate(ctx);
    TextList tenants =
        db_texts(ctx, "select array(select unnest(used_by) order by 1) from machines order by name", NO_PARAMS);
    assert_not_failed(ctx);
    assert_string_equal(text_join(ctx->arena, tenants, " "), "{1} {2} {} {1,2} {}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_project_counts_its_own_and_the_unused),
        DATABASE_TEST(a_reservation_is_met_from_its_projects_own_machines_first),
        DATABASE_TEST(a_machines_own_word_only_narrows_and_counts_once),
        DATABASE_TEST(a_cluster_from_before_a_restore_leaves_no_machine_to_clean_unasked),
        EMPTY_DATABASE_TEST(the_migration_finds_earlier_tenants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
