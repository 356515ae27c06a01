#include "support/database.h"

#include "db/db.h"
#include "model/recovery.h"
#include "model/unix_id.h"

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

static void gives_no_member_an_id_that_may_own_files(void **state) {
    Context *ctx = settled(state);
    TextList reported = text_words(ctx->arena, "late=20007 outside=0 Bad=20008 huge=99999999999 twin=20007 =");
    TextList unknown = recovery_keep_unix_ids(ctx, cluster_get(ctx, 1), reported, false);
    assert_string_equal(text_join(ctx->arena, unknown, " "), "late outside twin");
    assert_rows(ctx, "select name || id from unix_ids", "late20007");
    assert_int_equal(unix_id_claim(ctx, &(UnixIdRequest){.project_id = 1, .name = "late"}), 20007);
    assert_int_equal(unix_id_claim(ctx, &(UnixIdRequest){.project_id = 1, .name = "next"}), 20500);
    assert_int_equal(unix_id_claim(ctx, &(UnixIdRequest){.project_id = 1, .name = "last"}), 20501);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(settles_once_and_lets_only_an_ending_go_on),
        DATABASE_TEST(outruns_the_numbers_of_an_earlier_restore),
        DATABASE_TEST(gives_no_member_an_id_that_may_own_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
