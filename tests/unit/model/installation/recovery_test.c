#include "support/database.h"

#include <string.h>

#include "db/db.h"
#include "model/installation/adoption.h"
#include "model/installation/recovery.h"
#include "model/members/unix_id.h"

static const char BACKED_UP[] =
    "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)"
    " select 1, status, status, 1, 1, 1, 1, now() from unnest('{running,terminating}'::text[]) status;"
    "insert into operations (project_id, cluster_id, kind, title, state, cancellable, created_at, fence) values"
    " (1, 1, 'scale-down', '', 'waiting', true, now(), null), (1, 2, 'terminate', '', 'running', false, now(), 5),"
    " (null, null, 'reimage', '', 'queued', false, now(), null);"
    "insert into sessions (token_digest, user_id, csrf_token, expires_at) values ('', 1, '', now() + '1 day');"
    "insert into alert_channels (project_id, name, kind) values (1, 'mail', 'mail');"
    "insert into alert_deliveries (channel_id, is_test, message, created_at, due_at) values"
    " (1, false, '{}', now() - interval '2 days', now()), (1, false, '{}', now(), now());"
    "insert into restores (backup_taken_at) values (now())";

static int stops;

static bool count_stop(Context *ctx, const char *kind, Id cluster_id) {
    (void)ctx, (void)kind, (void)cluster_id;
    return ++stops;
}

static Context *settled(void **state) {
    Context *ctx = *state;
    stops = 0;
    assert_true(db_run_script(ctx, BACKED_UP));
    assert_true(recovery_settle(ctx, count_stop));
    return ctx;
}

static void assert_rows(Context *ctx, const char *sql, const char *expected) {
    assert_string_equal(text_join(ctx->arena, db_texts(ctx, sql, NO_PARAMS), ", "), expected);
}

static void settles_once_and_lets_only_an_ending_go_on(void **state) {
    Context *ctx = settled(state);
    assert_true(recovery_settle(ctx, count_stop));
    assert_int_equal(stops, 2);
    assert_rows(ctx, "select concat_ws(' ', kind, state, fence) from operations order by id",
                "scale-down failed, terminate running, reimage failed, recover queued");
    assert_rows(ctx, "select state from alert_deliveries order by id", "failed, queued");
    assert_rows(ctx, "select id from sessions", "");
}

static void outruns_the_numbers_of_an_earlier_restore(void **state) {
    Context *ctx = settled(state);
    static const char NEXT_VOLUME[] = "select nextval(pg_get_serial_sequence('volumes', 'id'))";
    int64_t fence = recovery_take_fence(ctx);
    int64_t volume = db_int(ctx, NEXT_VOLUME, NO_PARAMS);
    db_run_script(ctx, "select setval('fences', 5), setval(pg_get_serial_sequence('volumes', 'id'), 1);"
                       "insert into restores (backup_taken_at) values (now())");
    ctx->now += MINUTE_MS;
    assert_true(recovery_settle(ctx, count_stop));
    assert_true(recovery_take_fence(ctx) > fence);
    assert_true(db_int(ctx, NEXT_VOLUME, NO_PARAMS) > volume);
}

static Adoption adoption_of(Context *ctx) {
    assert_true(db_run_script(
        ctx, "insert into cluster_volumes select 1, id, name, '/shared' from volumes where name = 'shared';"
             "insert into nodes (cluster_id, name, is_worker) values (1, 'worker-1', true)"));
    return (Adoption){.cluster = cluster_get(ctx, 1)};
}

static void assert_obstacle(const Adoption *adoption, size_t index, const char *part) {
    assert_true(index < adoption->obstacles.count);
    if (!strstr(adoption->obstacles.items[index], part))
        fail_msg("expected %s in: %s", part, adoption->obstacles.items[index]);
}

static void adopts_only_members_that_a_form_would_take(void **state) {
    static const char *const REPORTED[][4] = {
        {"late", "20007", "/shared/late", NULL},
        {"super", "0", "/shared/super", "belong to the system"},
        {"root", "20008", "/shared/root", "system name"},
        {"Bad name", "20009", "/shared/bad", "lowercase"},
        {"twin", "20007", "/shared/twin", "belongs to late"},
        {"astray", "20010", "/shared/../etc", "absolute path"},
    };
    Context *ctx = settled(state);
    Adoption adoption = adoption_of(ctx);
    FoundRoster roster = {0};
    for (size_t i = 0; i < COUNT_OF(REPORTED); i++)
        *LIST_PUSH(ctx->arena, &roster.members) =
            (FoundMember){.login = REPORTED[i][0], .uid = REPORTED[i][1], .home = REPORTED[i][2], .is_open = true};
    adopt_roster(ctx, &adoption, &roster);
    assert_rows(ctx, "select login || uid from members", "late20007");
    for (size_t i = 1; i < COUNT_OF(REPORTED); i++)
        assert_obstacle(&adoption, i - 1, REPORTED[i][3]);
    assert_int_equal(unix_id_claim(ctx, &(UnixIdRequest){.project_id = 1, .name = "next"}), 20500);
    assert_int_equal(unix_id_claim(ctx, &(UnixIdRequest){.project_id = 1, .name = "last"}), 20501);
}

static void adopts_only_a_configuration_that_a_form_would_take(void **state) {
    static const char *const REPORTED[][2] = {
        {"", "lacks the partition main"},
        {"PartitionName=main\nPartitionName=\"a b\" Nodes=ALL", "letters, digits"},
        {"PartitionName=main\nPartitionName=a Nodes=ALL AllowAccounts=root,unknown", "no group named unknown"},
        {"# Extra lines, merged with those of the platform.\nSlurmUser=root\n\nPartitionName=main", "SlurmUser"},
        {"Prolog=/var/lib/drover/job-scripts/run/worker_prolog\nPartitionName=main", "Worker Prolog"},
    };
    Context *ctx = settled(state);
    Adoption adoption = adoption_of(ctx);
    for (size_t i = 0; i < COUNT_OF(REPORTED); i++) {
        adopt_slurm_config(ctx, &adoption, &(FoundSlurm){.slurm_conf = REPORTED[i][0]});
        assert_obstacle(&adoption, i, REPORTED[i][1]);
    }
    assert_rows(ctx, "select number from slurm_versions", "");
    FoundSlurm found = {.slurm_conf =
                            "PartitionName=main\nPartitionName=a State=DOWN Nodes=only.worker-1,only.worker-9"};
    adopt_slurm_config(ctx, &adoption, &found);
    adopt_slurm_config(ctx, &adoption, &found);
    assert_rows(ctx,
                "select concat(number, partitions -> 0 ->> 'state', partitions -> 0 -> 'nodes') from slurm_versions",
                "1DOWN[\"worker-1\"]");
}

static void queues_nothing_for_a_cluster_until_its_check_has_ended(void **state) {
    Context *ctx = settled(state);
    const OperationRequest request = {.kind = "members", .title = "", .project_id = 1, .cluster_id = 1};
    ctx->actor = (Actor){0};
    assert_int_equal(operation_queue(ctx, &request), 0);
    assert_false(failed(ctx));
    ctx->actor.user_id = 1;
    assert_int_equal(operation_queue(ctx, &request), 0);
    assert_int_equal(error_take(ctx).kind, ERROR_CONFLICT);
    recovery_end_check(ctx, 1);
    assert_int_not_equal(operation_queue(ctx, &request), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(settles_once_and_lets_only_an_ending_go_on),
        DATABASE_TEST(outruns_the_numbers_of_an_earlier_restore),
        DATABASE_TEST(adopts_only_members_that_a_form_would_take),
        DATABASE_TEST(adopts_only_a_configuration_that_a_form_would_take),
        DATABASE_TEST(queues_nothing_for_a_cluster_until_its_check_has_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
