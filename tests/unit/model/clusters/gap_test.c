#include "model/clusters/gap.h"

#include "db/migrate.h"
#include "model/clusters/further_packages.h"
#include "model/nodes/node_change.h"
#include "model/nodes/node_part.h"
#include "support/database.h"

// A cluster of an earlier release. An update has reached its controller, new keys and a rollback have failed, and its
// lifecycle script has succeeded on all but worker-2. Rows that play no part are left out.
static const char EARLIER_CLUSTER[] =
    "set session_replication_role = replica;"
    "insert into images (family_id, name, position, release, slurm_version, packages)"
    " select 1, 'v' || n, n, 'trixie', '24.11', '{}' from generate_series(1, 2) n;"
    "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)"
    " values (1, 'lab', 'running', 1, 2, 2, 1, now());"
    "insert into nodes (cluster_id, name, is_controller, is_login, is_worker, address, joined_at, old_image_id) values"
    " (1, 'controller', true, true, false, '10.0.0.1', null, null),"
    " (1, 'worker-1', false, false, true, '10.0.0.2', now(), 1), (1, 'worker-2', false, false, true, '10.0.0.3', now(), 1);"
    "insert into lifecycle_scripts (cluster_id, sealed_text, mark) values (1, '', 'mark');"
    "insert into operations (cluster_id, kind, title, state, cancellable, created_at, finished_at)"
    " select 1, unnest('{reconfigure,update-ssh-keys,configure,mount}'::text[]), '', 'failed', true, now(), now();"
    "insert into operation_steps (operation_id, position, name, title, state)"
    " values (1, 0, 'lifecycle', '', 'failed'), (3, 0, 'rollback', '', 'failed'), (4, 0, 'undo', '', 'failed');"
    "insert into step_outputs select operation, 0, name, (name = 'worker-2')::integer, '', now()"
    " from nodes, unnest('{1,4}'::integer[]) operation";

static const Cluster *upgraded_cluster(Context *ctx) {
    database_migrate_until(ctx, "070");
    db_run_script(ctx, EARLIER_CLUSTER);
    db_migrate(ctx);
    assert_not_failed(ctx);
    return cluster_get(ctx, 1);
}

static const char *summary_of(Context *ctx, const char *part) {
    const Gap *gap = gap_in(gaps_of_cluster(ctx, cluster_get(ctx, 1)), part);
    assert_not_failed(ctx);
    return gap ? gap->summary : "";
}

static void an_upgrade_finds_what_was_left_half_done(void **state) {
    Context *ctx = *state;
    assert_string_equal(upgraded_cluster(ctx)->whole_image, "v1");
    assert_string_equal(summary_of(ctx, "image"), "Wanted: v2. worker-1, worker-2: v1.");
    assert_string_equal(summary_of(ctx, "root-keys"), "Wanted: no key. controller: may have other keys.");
    assert_string_equal(summary_of(ctx, "slurm"), "controller: may have another version.");
    db_run_script(ctx, "update nodes set old_image_id = null");
    assert_string_equal(cluster_get(ctx, 1)->whole_image, "v2");
    assert_string_equal(summary_of(ctx, "lifecycle-script"), "worker-2: yet to run it with success.");
}

static void a_node_is_short_of_the_packages_that_it_has_not_confirmed(void **state) {
    Context *ctx = *state;
    upgraded_cluster(ctx);
    db_run_script(ctx, "update nodes set old_image_id = null");
    further_packages_store(ctx, 1, text_words(ctx->arena, "zsh bc emacs"));
    node_part_confirm(ctx, 1, (NodePart){PART_PACKAGES, "bc emacs ffmpeg zsh"});
    node_part_confirm(ctx, 2, (NodePart){PART_PACKAGES, "bc"});
    assert_string_equal(summary_of(ctx, "packages"), "worker-1: without zsh, emacs. worker-2: may lack some.");
    further_packages_store(ctx, 1, (TextList){0});
    assert_string_equal(summary_of(ctx, "packages"), "");
}

static void going_back_is_unfinished_until_every_node_is_back(void **state) {
    Context *ctx = *state;
    upgraded_cluster(ctx);
    node_mark_changing_image(ctx, 2, true);
    assert_string_equal(summary_of(ctx, "image"), "Wanted: v2. worker-1: half changed. worker-2: v1.");
    nodes_begin_image(ctx, 1, 1);
    assert_string_equal(cluster_get(ctx, 1)->whole_image, "v1");
    assert_string_equal(summary_of(ctx, "image"), "Wanted: v1. controller: v2. worker-1: half changed.");
}

static void a_mount_names_the_nodes_where_its_undo_failed(void **state) {
    Context *ctx = *state;
    upgraded_cluster(ctx);
    db_run_script(ctx, "insert into mount_changes (cluster_id, mount_path, volume_id, is_mount, operation_id, begun)"
                       " values (1, '/data', 1, true, 4, true)");
    assert_string_equal(summary_of(ctx, "mounts"), "worker-2: may have /data.");
    db_run_script(ctx, "delete from step_outputs where node = 'worker-2'");
    assert_string_equal(summary_of(ctx, "mounts"), "controller, worker-1, worker-2: may have /data.");
}

static void an_address_on_its_way_is_not_the_nodes(void **state) {
    Context *ctx = *state;
    upgraded_cluster(ctx);
    db_run_script(ctx,
                  "insert into addresses (address, kind, site_id, project_id, reserved, created_at, state, cluster_id)"
                  " values ('192.0.2.7', 'public', 1, 1, true, now(), 'attaching', 1)");
    assert_string_equal(summary_of(ctx, "addresses"), "controller: yet to get 192.0.2.7.");
}

static void a_removed_key_counts_until_the_node_has_dropped_it(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = upgraded_cluster(ctx);
    node_part_confirm(ctx, 1, (NodePart){PART_ROOT_KEYS, "ssh-ed25519 AAAA"});
    assert_string_equal(text_join(ctx->arena, cluster_actual_key_names(ctx, cluster), ","), "a deleted key");
    node_part_drop_root_key(ctx, 1, "ssh-ed25519 AAAA");
    assert_string_equal(summary_of(ctx, "root-keys"), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMPTY_DATABASE_TEST(an_upgrade_finds_what_was_left_half_done),
        EMPTY_DATABASE_TEST(a_node_is_short_of_the_packages_that_it_has_not_confirmed),
        EMPTY_DATABASE_TEST(going_back_is_unfinished_until_every_node_is_back),
        EMPTY_DATABASE_TEST(a_mount_names_the_nodes_where_its_undo_failed),
        EMPTY_DATABASE_TEST(an_address_on_its_way_is_not_the_nodes),
        EMPTY_DATABASE_TEST(a_removed_key_counts_until_the_node_has_dropped_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
