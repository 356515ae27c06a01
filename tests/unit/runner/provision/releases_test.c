#include "runner/provision/releases.h"

#include "model/clusters/cluster_outcome.h"
#include "model/clusters/cluster_release.h"
#include "model/clusters/provisioning.h"
#include "model/nodes/node_change.h"
#include "support/billed.h"
#include "support/database.h"

// Of an image that declares 22.05.
static Id new_cluster(Context *ctx, const char *name) {
    if (!ctx->actor.user_id)
        billed_set_up(ctx, "2027-01-01T00:00:00Z", "1000", "1");
    Id id = billed_submit(ctx, name, (OrderRequest){.workers = 2})->id;
    assert_true(nodes_add_for_new_cluster(ctx, id, 2));
    db_run(ctx, "update nodes set address = '10.0.0.1'", NO_PARAMS);
    return id;
}

// Does with the nodes' reports what the step "prepare" does. Gives the failure, or "".
static const char *prepare(Context *ctx, Id id, const char *nodes, const char *versions) {
    Arena *arena = ctx->arena;
    Run run = {.ctx = ctx, .blueprint = blueprint_load_for(ctx, id, text_words(arena, nodes))};
    ScriptCalls calls = script_calls(arena, run.blueprint->targets);
    for (size_t i = 0; i < calls.count; i++)
        calls.items[i].output = bytes_of(text_format(arena, "slurm: %s\n", text_words(arena, versions).items[i]));
    if (!releases_record(&run, calls))
        return text_format(arena, "%s: %s", run.culprits, error_take(ctx).message);
    FOR_EACH (call, calls)
        provisioning_set_node_facts(ctx, call->node->id, (NodeFacts){.hostname = call->node->name});
    return "";
}

static Id running_cluster(Context *ctx, const char *name, const char *version) {
    Id id = new_cluster(ctx, name);
    const char *versions = text_format(ctx->arena, "%s %s %s", version, version, version);
    assert_string_equal(prepare(ctx, id, "controller login worker-1", versions), "");
    assert_true(cluster_mark_running(ctx, id));
    return id;
}

static const char *release_of(Context *ctx, Id id) {
    return blueprint_load(ctx, id)->image->slurm_version;
}

static const Image *image_of(Context *ctx, Id id) {
    return image_get(ctx, cluster_get(ctx, id)->image_id);
}

static const char *allowed(Context *ctx, Id id, const char *node) {
    const Node *named = node_named(nodes_of_cluster(ctx, id), node);
    return text_join(ctx->arena, cluster_releases_for_node(ctx, cluster_get(ctx, id), named), " ");
}

static void each_cluster_keeps_its_own_release_and_the_image_the_last(void **state) {
    Context *ctx = *state;
    Id early = running_cluster(ctx, "early", "24.11.5");
    assert_string_equal(release_of(ctx, new_cluster(ctx, "waiting")), "24.11");
    Id late = running_cluster(ctx, "late", "26.05.1");
    assert_string_equal(release_of(ctx, early), "24.11");
    assert_string_equal(release_of(ctx, late), "26.05");
    assert_string_equal(image_of(ctx, early)->found_slurm, "26.05.1");
    assert_string_equal(image_on(ctx->arena, image_of(ctx, early), "pool")->slurm_version, "22.05");
}

static void a_worker_with_another_release_does_not_join(void **state) {
    Context *ctx = *state;
    Id id = running_cluster(ctx, "lab", "26.05.1");
    for (int attempt = 0; attempt < 2; attempt++)
        assert_string_equal(prepare(ctx, id, "worker-2", "26.11.0"),
                            "worker-2: Slurm 26.11.0 cannot join a controller that has Slurm 26.05.1");
    assert_string_equal(release_of(ctx, id), "26.05");
    assert_string_equal(prepare(ctx, id, "worker-2", "26.05.7"), "");
    assert_string_equal(prepare(ctx, new_cluster(ctx, "mixed"), "controller login worker-1", "26.05.1 26.05.1 25.11.2"),
                        "worker-1: Slurm 25.11.2 cannot join a controller that has Slurm 26.05.1");
}

static void what_a_root_has_installed_is_shown_and_stays_in_its_cluster(void **state) {
    Context *ctx = *state;
    Id id = running_cluster(ctx, "lab", "24.11.5");
    assert_string_equal(prepare(ctx, id, "controller login worker-1", "25.05.1 25.05.1 24.11.5"), "");
    NodeSlurmList others = cluster_other_releases(ctx, cluster_get(ctx, id));
    assert_int_equal(others.count, 1);
    assert_string_equal(others.items[0].node, "worker-1");
    assert_string_equal(prepare(ctx, id, "controller", "<nonsense>"), "");
    assert_string_equal(release_of(ctx, id), "25.05");
    assert_string_equal(image_of(ctx, id)->found_slurm, "24.11.5");
}

static void an_update_goes_by_the_controller_and_no_further_than_slurm_can(void **state) {
    Context *ctx = *state;
    assert_string_equal(allowed(ctx, new_cluster(ctx, "fresh"), "controller"), "");
    Id id = running_cluster(ctx, "lab", "24.11.5");
    Id wanted = image_named(ctx, "v3-slurm26.05-debian14")->id;
    assert_true(nodes_begin_image(ctx, id, wanted) && image_note_slurm(ctx, wanted, "local", "26.11.0"));
    assert_string_equal(allowed(ctx, id, "controller"), "24.11 26.05");
    assert_true(image_note_slurm(ctx, wanted, "local", "25.11.3"));
    assert_string_equal(allowed(ctx, id, "controller"), "24.11 26.05 25.11");
    assert_string_equal(release_of(ctx, id), "24.11");
    assert_true(node_mark_changing_image(ctx, nodes_of_cluster(ctx, id).items[0].id, false));
    assert_string_equal(release_of(ctx, id), "25.11");
    assert_string_equal(cluster_preferred_release(ctx, cluster_get(ctx, id)), "26.05");
    assert_string_equal(prepare(ctx, id, "controller", "26.05.5"), "");
    assert_string_equal(release_of(ctx, id), "26.05");
    assert_string_equal(allowed(ctx, id, "worker-1"), "26.05");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(each_cluster_keeps_its_own_release_and_the_image_the_last),
        DATABASE_TEST(a_worker_with_another_release_does_not_join),
        DATABASE_TEST(what_a_root_has_installed_is_shown_and_stays_in_its_cluster),
        DATABASE_TEST(an_update_goes_by_the_controller_and_no_further_than_slurm_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
