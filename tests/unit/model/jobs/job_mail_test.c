#include "model/jobs/job_mail.h"

#include <string.h>

#include "base/settings.h"
#include "runner/alerts/wording.h"
#include "support/billed.h"
#include "support/database.h"

// The uid 1500 has an address, and 1501 has none.
static Id cluster_with_members(Context *ctx) {
    billed_set_up(ctx, "2026-01-01T00:00:00Z", "1000", "1");
    Id id = billed_run(ctx, "demo", (OrderRequest){.workers = 1})->id;
    db_run(ctx,
           "with ids as (insert into unix_ids (id, project_id, name, is_group)"
           "  select uid, project_id, 'u' || uid, false from clusters, generate_series(1500, 1501) uid returning *)"
           " insert into members (cluster_id, login, uid, home, mail, created_at)"
           " select $1, name, id, '/' || name, case when id = 1500 then 'own@example.org' end, now() from ids",
           PARAMS(DB_INT(id)));
    Settings *settings = ARENA_NEW(ctx->arena, Settings);
    *settings = *ctx->settings;
    settings->smtp_url = "smtp://mail.invalid";
    ctx->settings = settings;
    return id;
}

static void offer(Context *ctx, Id cluster_id, const char *lines) {
    assert_true(job_mail_receive(ctx, cluster_id, slurm_mail_parse(ctx->arena, bytes_of(lines))));
}

static int send_all(Context *ctx, const JobMail **last) {
    int count = 0;
    for (const JobMail *mail; (mail = job_mail_claim(ctx)); count++) {
        *last = mail;
        assert_true(job_mail_record(ctx, mail, (Attempt){ATTEMPT_DELIVERED, .result = "Taken"}));
    }
    return count;
}

static void a_message_goes_once_and_only_to_its_members_address(void **state) {
    Context *ctx = *state;
    Id id = cluster_with_members(ctx);
    const char *lines = "1500.7.a\t100\t7\tName=x\rBcc: other@example.com\tother@example.com\tw1\t/home\n"
                        "1501.8.b\t100\t8\ts\tu1501\tw1\t/\n"
                        "0.9.c\t100\t9\ts\town@example.org\tw1\t/\n"
                        "1500.7.d\t100\t../7\ts\t\t\t\n"
                        "nonsense\n";
    const JobMail *mail = NULL;
    offer(ctx, id, lines);
    offer(ctx, id, lines);
    assert_int_equal(send_all(ctx, &mail), 1);
    const char *text = wording_job_mail(ctx->arena, mail, "drover@example.org", "https://console.example.org");
    assert_non_null(strstr(text, "\r\nTo: own@example.org\r\nSubject: Name=x Bcc: other@example.com\r\n"));
    offer(ctx, id, lines);
    assert_false(job_mail_is_due(ctx));
    assert_string_equal(text_join(ctx->arena, job_mail_unreached(ctx, id), " "), "1501");
}

static void a_flood_is_counted_and_silences_no_other_job(void **state) {
    Context *ctx = *state;
    Id id = cluster_with_members(ctx);
    const JobMail *mail = NULL;
    for (int task = 0; task < JOB_MAIL_OF_A_JOB + 5; task++)
        offer(ctx, id, text_format(ctx->arena, "1500.7.%d\t100\t7_%d\ts\t\t\t\n", task, task));
    offer(ctx, id, "1500.0.a\t100\t1000\n1500.0.a\t100\t1000\n1500.8.b\t100\t8\tFailed\t\t\t\n");
    assert_int_equal(send_all(ctx, &mail), JOB_MAIL_OF_A_JOB + 1);
    assert_string_equal(mail->message.job, "8");
    ctx->now += MINUTE_MS;
    assert_int_equal(send_all(ctx, &mail), 1);
    assert_non_null(
        strstr(wording_job_mail(ctx->arena, mail, "a@b.c", ""), "Subject: Slurm on demo: 1005 messages left"));

    offer(ctx, id, "1500.7.c\t100\t7_99\ts\t\t\t\n");
    ctx->now += HOUR_MS - 1;
    assert_false(job_mail_is_due(ctx));
    ctx->now += 1;
    assert_int_equal(send_all(ctx, &mail), 1);
    assert_int_equal(mail->message.left_out, 1);
    ctx->now += 8 * (Time)DAY_MS;
    assert_true(job_mail_sweep(ctx));
    assert_false(db_exists(ctx, "select from job_mail union all select from job_mail_receipts", NO_PARAMS));
}

static void a_message_outlasts_a_dead_sender_and_a_failing_server(void **state) {
    Context *ctx = *state;
    offer(ctx, cluster_with_members(ctx), "1500.7.a\t100\t7\ts\t\t\t\n");
    const JobMail *first = job_mail_claim(ctx);
    assert_null(job_mail_claim(ctx));
    ctx->now += DELIVERY_LEASE_MS;
    const JobMail *mail = job_mail_claim(ctx);
    assert_string_equal(mail->delivery.public_id, first->delivery.public_id);
    job_mail_record(ctx, mail, (Attempt){ATTEMPT_FAILED, .result = "No answer"});
    assert_true(db_exists(ctx, "select from members where mail_fault = 'No answer'", NO_PARAMS));
    ctx->now += MINUTE_MS;
    db_run(ctx, "update members set mail = 'new@example.org' where uid = 1500", NO_PARAMS);
    assert_int_equal(send_all(ctx, &mail), 1);
    assert_string_equal(mail->to, "new@example.org");
    assert_false(db_exists(ctx, "select from members where mail_fault is not null", NO_PARAMS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_message_goes_once_and_only_to_its_members_address),
        DATABASE_TEST(a_flood_is_counted_and_silences_no_other_job),
        DATABASE_TEST(a_message_outlasts_a_dead_sender_and_a_failing_server),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
