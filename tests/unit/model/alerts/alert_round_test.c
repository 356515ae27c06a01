#include "support/database.h"

#include <string.h>

#include "model/alerts/alert_channel.h"
#include "model/alerts/alert_outbox.h"
#include "model/alerts/alert_round.h"
#include "model/alerts/alert_rule.h"
#include "model/alerts/alert_silence.h"
#include "model/billing/credit.h"
#include "runner/alerts/wording.h"
#include "support/billed.h"

#define WORKER_1 "(select id from nodes where name = 'worker-1')"

static const Cluster *cluster;

static void run(Context *ctx, const char *sql) {
    db_run_script(ctx, sql);
    assert_not_failed(ctx);
}

static void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in \"%s\"", part, text);
}

// Time passes in which the collector reads nothing.
static void pass_unread(Context *ctx, int minutes) {
    ctx->now += (Time)minutes * MINUTE_MS;
    alert_round(ctx, true);
    assert_not_failed(ctx);
}

static void pass(Context *ctx, int minutes) {
    db_run(ctx,
           "with a as (update node_readings set read_at = $1, gpus_read_at = $1),"
           " b as (update job_gpu_use set read_at = $1)"
           " update snapshots set tried_at = $1, taken_at = case when fault is null then $1 else taken_at end",
           PARAMS(DB_TIME(ctx->now + (Time)minutes * MINUTE_MS)));
    pass_unread(ctx, minutes);
}

static const AlertChannel *add_mail(Context *ctx, const char *name, const char *recipients) {
    return alert_channel_save(
        ctx, cluster->project_id, NULL,
        &(AlertChannelRequest){name, "mail", {.items = &recipients, .count = 1}, .every_rule = true});
}

// A healthy cluster, with every ready-made rule attached and one channel.
static Context *set_up(void **state, int workers) {
    Context *ctx = *state;
    billed_set_up(ctx, "2030-01-01T00:00:00Z", "1000", "1");
    cluster = billed_run(ctx, "gpus", (OrderRequest){.workers = 1});
    db_run(
        ctx,
        "insert into nodes (cluster_id, name, is_worker) select $1, 'worker-' || i, true from generate_series(1, $2) i",
        PARAMS(DB_INT(cluster->id), DB_INT(workers)));
    run(ctx,
        "insert into node_readings (node_id, boot, gpu_source, disk_used_mib, disk_total_mib)"
        " select id, 'first', 'nvidia-smi', 1, 100 from nodes;"
        "insert into gpus (node_id, index, present, bus, temperature)"
        " select id, i, true, i, 40 from nodes, generate_series(0, 7) i;"
        "insert into slurm_nodes select cluster_id, name, 'IDLE', null, null, null, 1, 0, 1, 0, 8, 0, 0, null, '{}'"
        " from nodes;"
        "insert into snapshots select id, 'controller', now(), now() from clusters");
    add_mail(ctx, "team", "team@example.org");
    alert_rule_attach(ctx, cluster,
                      db_texts(ctx, "select name from alert_rules where signal <> 'low_credit'", NO_PARAMS));
    pass(ctx, 0);
    return ctx;
}

static AlertList firing(Context *ctx) {
    int64_t total;
    return alert_list(ctx, cluster->project_id, 0, true, &(Listing){0}, &total);
}

// The titles of the messages since the last look, with "|" between.
static const char *news(Context *ctx) {
    return text_join(ctx->arena,
                     db_texts(ctx,
                              "with gone as (delete from alert_deliveries returning *)"
                              " select message ->> 'title' from gone order by id",
                              NO_PARAMS),
                     "|");
}

typedef struct {
    const char *title;
    const char *summary;
    int minutes; // until it fires
    const char *cause;
    const char *cure;
} Case;

#define JOB(state, gpus)                                                                                               \
    "insert into live_jobs (cluster_id, id, name, user_name, partition, state, gpus, node_count, submitted_at,"        \
    " started_at) select cluster_id, '7', 'train', 'researcher1', 'main', '" state "', " #gpus ", 1, taken_at,"        \
    " taken_at from snapshots;"
#define OPERATION(state)                                                                                               \
    "insert into operations (cluster_id, kind, title, state, cancellable, error, created_at, finished_at)"             \
    " select cluster_id, 'scale', 'Scale', '" state "', false, 'No room', taken_at, taken_at from snapshots"

static const Case CASES[] = {
    {"gpu-fault in default/gpus (worker-1)", "XID 79", 0,
     "insert into xids values (default, " WORKER_1 ", 'first', 1, now(), '3', 3, 79, 'hardware', '')",
     "update node_readings set boot = 'second'"},
    {"gpu-fault in default/gpus (worker-1)", "7 of 8 found", 0,
     "update gpus set present = false where index = 5 and node_id = " WORKER_1, "update gpus set present = true"},
    {"node-down in default/gpus (worker-1)", "down: Not responding", 2,
     "update slurm_nodes set state = 'DOWN', reason = 'Not responding' where name = 'worker-1'",
     "update slurm_nodes set state = 'IDLE'"},
    {"controller-not-answering in default/gpus (controller)", "timed out", 2,
     "update snapshots set fault = e'timed\\nout'", "update snapshots set fault = null"},
    {"gpu-temperature in default/gpus (worker-1)", "GPU 2 is at 85", 5,
     "update gpus set temperature = 85 where index = 2 and node_id = " WORKER_1, "update gpus set temperature = 84"},
    {"idle-gpus in default/gpus (job 7)", "train of researcher1 has left its 2 GPUs idle", 30,
     JOB("RUNNING", 2) "insert into job_gpu_use select cluster_id, id, started_at, 'worker-1', 0, 0, 0, 0, started_at,"
                       " started_at from live_jobs",
     "update job_gpu_use set idle_since = null"},
    {"job-pending in default/gpus (partition main)", "1 job has waited over 240 min; the oldest is 7", 240,
     "delete from live_jobs;" JOB("PENDING", 0), "update live_jobs set reason = 'JobHeldUser'"},
    {"disk-nearly-full in default/gpus (disk of worker-1)", "90% full", 5,
     "update node_readings set disk_used_mib = 90 where node_id = " WORKER_1,
     "update node_readings set disk_used_mib = 89"},
    {"disk-nearly-full in default/gpus (volume /shared)", "95% full", 5,
     "insert into cluster_volumes select id, null, 'shared', '/shared' from clusters;"
     "insert into mount_readings select id, '/shared', null, 95, 100 from nodes",
     "update mount_readings set used_mib = 5"},
    {"failed-operation in default/gpus (operation 1)", "Scale failed: No room", 0, OPERATION("failed"),
     OPERATION("succeeded")},
    {"node-down in default/gpus (worker-1)", "drained itself: It is full", 2,
     "update slurm_nodes set reason = 'Drover: health: It is full' where name = 'worker-1';"
     "update node_readings set own_checks = '{\"faults\": [{\"check\": \"disk\", \"what\": \"It is full\"}]}'",
     "update node_readings set own_checks = null"},
    {"controller-copy in default/gpus (controller)", "No space left", 5,
     "insert into controller_copies (cluster_id, fault) select id, 'No space left' from clusters",
     "update controller_copies set fault = null"},
};

static void each_signal_fires_once_outlasts_missing_data_and_resolves(void **state) {
    Context *ctx = set_up(state, 2);
    for (const Case *test = CASES; test < CASES + COUNT_OF(CASES); test++) {
        run(ctx, test->cause);
        pass(ctx, 0);
        if (test->minutes) {
            pass(ctx, test->minutes - 1);
            assert_string_equal(news(ctx), "");
            pass(ctx, 1);
        }
        assert_string_equal(news(ctx), text_format(ctx->arena, "Firing: %s", test->title));
        pass(ctx, 1);
        pass_unread(ctx, 10);
        assert_int_equal(firing(ctx).count, 1);
        assert_contains(firing(ctx).items[0].summary, test->summary);
        run(ctx, test->cure);
        pass(ctx, 0);
        assert_string_equal(news(ctx), text_format(ctx->arena, "Resolved: %s", test->title));
    }
}

static void low_credit_needs_no_cluster_and_new_projects_have_every_rule(void **state) {
    Context *ctx = set_up(state, 1);
    credit_grant(ctx, cluster->project_id, "-990", "A correction");
    pass(ctx, 0);
    credit_grant(ctx, cluster->project_id, "5000", NULL);
    pass(ctx, 0);
    assert_string_equal(news(ctx), "Firing: low-credit in default (credit)|Resolved: low-credit in default (credit)");
    AlertRuleList rules = alert_rule_list(ctx, project_create(ctx, "second"));
    assert_int_equal(rules.count, ALERT_SIGNAL_COUNT);
    for (size_t i = 0; i < rules.count; i++)
        assert_int_equal(rules.items[i].threshold, ALERT_SIGNALS[i].usual);
}

static void missing_data_does_not_count_towards_the_duration(void **state) {
    Context *ctx = set_up(state, 1);
    run(ctx, "update gpus set temperature = 99");
    pass(ctx, 0);
    pass_unread(ctx, 10);
    pass(ctx, 1);
    assert_string_equal(news(ctx), "");
}

static void a_silence_holds_messages_back_until_it_ends(void **state) {
    Context *ctx = set_up(state, 1);
    run(ctx, CASES[1].cause);
    pass(ctx, 0);
    news(ctx);
    assert_true(alert_silence(ctx, firing(ctx).items, 60, false));
    for (int flap = 0; flap < 3; flap++) {
        run(ctx, CASES[1].cure);
        pass(ctx, 1);
        run(ctx, CASES[1].cause);
        pass(ctx, 1);
    }
    assert_string_equal(news(ctx), "");
    assert_true(firing(ctx).items[0].silenced_until);
    pass(ctx, 60);
    assert_string_equal(news(ctx), text_format(ctx->arena, "Resolved: %s|Firing: %s", CASES[1].title, CASES[1].title));
}

static void a_silence_is_listed_until_it_is_lifted_or_runs_out(void **state) {
    Context *ctx = set_up(state, 2);
    run(ctx, "update gpus set present = false where index = 0");
    pass(ctx, 0);
    alert_silence(ctx, firing(ctx).items, 10, true);
    alert_silence(ctx, firing(ctx).items + 1, 60, false);
    int64_t total;
    SilenceList silences = silence_list(ctx, cluster->project_id, cluster->id, &(Listing){0}, &total);
    assert_int_equal(total, 2);
    assert_int_equal(silences.items[0].firing, 1);
    assert_int_equal(silences.items[1].firing, 2);
    assert_null(silences.items[1].subject);
    ctx->now += 10 * MINUTE_MS;
    assert_int_equal(silence_list(ctx, cluster->project_id, 0, &(Listing){0}, &total).count, 1);
    assert_true(silence_lift(ctx, silences.items));
    assert_false(firing(ctx).items[1].silenced_until);
}

static void a_further_broken_gpu_is_news_once(void **state) {
    Context *ctx = set_up(state, 1);
    const char *fired = text_format(ctx->arena, "Firing: %s", CASES[0].title);
    run(ctx, CASES[0].cause);
    pass(ctx, 0);
    assert_string_equal(news(ctx), fired);
    for (int flap = 0; flap < 2; flap++) {
        run(ctx, CASES[1].cause);
        pass(ctx, 1);
        assert_string_equal(news(ctx), flap ? "" : fired);
        run(ctx, CASES[1].cure);
        pass(ctx, 1);
    }
    alert_silence(ctx, firing(ctx).items, 5, false);
    run(ctx, "update gpus set present = false");
    pass(ctx, 1);
    run(ctx, "update gpus set present = true; update node_readings set boot = 'second'");
    pass(ctx, 1);
    pass(ctx, 5);
    assert_string_equal(news(ctx), text_format(ctx->arena, "Resolved: %s", CASES[0].title));
}

static void a_flood_is_bounded_and_ends_with_its_rule_or_cluster(void **state) {
    Context *ctx = set_up(state, 256);
    run(ctx, "update gpus set present = false where index = 0; update slurm_nodes set state = 'DOWN';"
             "insert into live_jobs (cluster_id, id, name, user_name, partition, state, gpus, submitted_at)"
             " select id, i, 'a', 'b', 'main', 'PENDING', 0, '2029-01-01' from clusters, generate_series(1, 10000) i");
    pass(ctx, 0);
    pass(ctx, 2);
    Context *other = database_other_context(ctx);
    other->now = ctx->now;
    assert_true(alert_round(other, true));
    assert_string_equal(news(ctx), "Firing: gpu-fault in default/gpus (51 alerts)|"
                                   "Firing: job-pending in default/gpus (partition main)|"
                                   "Firing: node-down in default/gpus (51 alerts)");
    alert_rule_detach(ctx, cluster, alert_rule_find(ctx, cluster->project_id, "gpu-fault"));
    alert_rule_delete(ctx, alert_rule_find(ctx, cluster->project_id, "node-down"));
    assert_int_equal(firing(ctx).count, 1);
    cluster_set_status(ctx, cluster->id, STATUS_TERMINATING);
    pass(ctx, 0);
    assert_string_equal(news(ctx),
                        "Ended: gpu-fault in default/gpus (51 alerts)|Ended: node-down in default/gpus (51 alerts)|"
                        "Ended: job-pending in default/gpus (partition main)");
    pass(ctx, (ALERT_HISTORY_DAYS + 1) * 24 * 60);
    assert_int_equal(db_int(ctx, "select count(*) from alerts where cluster_id is not null", NO_PARAMS), 0);
}

static void a_quiet_round_writes_nothing(void **state) {
    Context *ctx = set_up(state, 64);
    db_begin(ctx);
    pass_unread(ctx, 0);
    assert_false(db_exists(ctx, "select where pg_current_xact_id_if_assigned() is not null", NO_PARAMS));
    assert_true(db_end(ctx));
}

static void the_outbox_keeps_order_and_backs_off(void **state) {
    Context *ctx = set_up(state, 1);
    run(ctx, CASES[1].cause);
    pass(ctx, 0);
    run(ctx, CASES[1].cure);
    pass(ctx, 0);
    const char *first = alert_outbox_claim(ctx, 9).items[0].public_id;
    assert_int_equal(alert_outbox_claim(database_other_context(ctx), 9).count, 0);
    ctx->now += MINUTE_MS; // its runner has died
    for (int64_t pause = 10 * SECOND_MS; pause < MINUTE_MS; pause *= 2) {
        DeliveryList due = alert_outbox_claim(ctx, 9);
        assert_int_equal(due.count, 1);
        assert_string_equal(due.items[0].public_id, first);
        alert_outbox_record(ctx, due.items, (Attempt){ATTEMPT_FAILED, .result = "HTTP 503"});
        ctx->now += pause - 1;
        assert_int_equal(alert_outbox_claim(ctx, 9).count, 0);
        ctx->now++;
    }
    alert_outbox_record(ctx, alert_outbox_claim(ctx, 9).items, (Attempt){ATTEMPT_REFUSED, .result = "HTTP 404"});
    assert_contains(alert_outbox_claim(ctx, 9).items[0].title, "Resolved");
}

static void takes_recipients_as_people_paste_them(void **state) {
    Context *ctx = set_up(state, 1);
    const AlertChannel *channel =
        add_mail(ctx, "pasted", "\"Ops, Night\" <a@example.org>; b@example.org\r\nmailto:a@example.org,");
    assert_string_equal(text_join(ctx->arena, channel->recipients, " "), "a@example.org b@example.org");
    assert_null(add_mail(ctx, "bad", "a@example.org\r\nBcc: b@example.org"));
    assert_fault(ctx, "recipients", "\"Bcc:\"");
}

static void a_nodes_text_stays_text_in_mail_and_slack(void **state) {
    Context *ctx = set_up(state, 1);
    run(ctx, JOB("PENDING", 0) "update live_jobs set partition = e'é\\r\\nBcc: <!channel>&'");
    pass(ctx, 240);
    const Delivery *delivery = alert_outbox_claim(ctx, 1).items;
    const json_t *message = json_parse(ctx, bytes_of(delivery->message));
    const char *mail = wording_mail(ctx->arena, delivery, message, "drover@example.org", text_words(ctx->arena, "a@b"));
    assert_contains(mail, "\r\nSubject: [Drover] Firing: job-pending in default/gpus (1 alert)\r\nMessage-ID");
    assert_true(strstr(mail, "=C3=A9") > strstr(mail, "\r\n\r\n"));
    assert_contains(mail, "GPUs are simulated");
    assert_contains(wording_slack(ctx->arena, message), "&lt;!channel&gt;&amp;");
}

// Opens one for each worker whose name is like the pattern.
static void open_incidents(Context *ctx, const char *workers, const char *kind, const char *state) {
    db_run(ctx,
           "insert into incidents (cluster_id, node_id, gpus, kind, cause, state, began_at, opened_at)"
           " select cluster_id, id, 8, $2, 'It broke', $3, $4, $4 from nodes where name like $1 order by id",
           PARAMS(workers, kind, state, DB_TIME(ctx->now)));
    assert_not_failed(ctx);
}

static void resolve_incidents(Context *ctx) {
    db_run(ctx,
           "update incidents set state = 'resolved', outcome = 'rebooted', resolved_at = $1 where resolved_at is null",
           PARAMS(DB_TIME(ctx->now)));
}

static void assert_news_after(Context *ctx, const char *sql, int minutes, const char *expected) {
    run(ctx, sql);
    pass(ctx, 0);
    pass(ctx, minutes);
    assert_string_equal(news(ctx), expected);
}

#define GPU_FAULT_OF_1 ": gpu-fault in default/gpus (worker-1)"
#define NODE_DOWN_OF_1 ": node-down in default/gpus (worker-1)"
#define NOTHING "select"

static void an_incident_and_all_that_follows_from_it_are_one_alert(void **state) {
    Context *ctx = set_up(state, 2);
    assert_news_after(ctx, CASES[0].cause, 0, "Firing" GPU_FAULT_OF_1);
    open_incidents(ctx, "worker-1", "gpu", "repairing");
    run(ctx, CASES[5].cause);
    run(ctx,
        "insert into incident_jobs select 1, id, started_at, name, user_name, 2, '{worker-1}', true from live_jobs");
    run(ctx,
        OPERATION(
            "failed") "; insert into incident_steps (incident_id, at, text, operation_id) values (1, now(), '', 1)");
    assert_news_after(ctx, CASES[2].cause, 40, "");
    assert_int_equal(firing(ctx).count, 1);
    assert_int_equal(firing(ctx).items[0].incident_id, 1);
    assert_contains(firing(ctx).items[0].summary,
                    "repairing the worker. The fault hit job 7. Cause: GPU 3 (3) has XID 79");

    assert_news_after(ctx, "update incidents set kind = 'silence'", 3, "");

    // The GPUs look well after the reboot, but the worker has yet to pass its check.
    run(ctx, "delete from live_jobs; update slurm_nodes set state = 'IDLE'");
    assert_news_after(ctx, CASES[0].cure, 1, "");
    resolve_incidents(ctx);
    pass(ctx, 0);
    const char *message = db_texts(ctx, "select message from alert_deliveries", NO_PARAMS).items[0];
    assert_contains(message, "The worker was rebooted");
    assert_contains(wording_slack(ctx->arena, json_parse(ctx, bytes_of(message))), "/clusters/gpus/incidents/1");
    assert_news_after(ctx, NOTHING, 5, "Resolved" GPU_FAULT_OF_1);
}

static void an_incident_is_told_again_whenever_a_person_is_needed(void **state) {
    Context *ctx = set_up(state, 2);
    open_incidents(ctx, "worker-1", "silence", "asking");
    assert_news_after(ctx, NOTHING, 0, "Firing" NODE_DOWN_OF_1);
    assert_news_after(ctx, "update incidents set state = 'repairing'", 3, "");
    assert_news_after(ctx, "update incidents set state = 'attention'", 3, "Firing" NODE_DOWN_OF_1);
    assert_news_after(ctx, "update incidents set state = 'repairing'", 3, "");
    assert_news_after(ctx, "update incidents set state = 'attention'", 3, "Firing" NODE_DOWN_OF_1);
    assert_news_after(ctx, "insert into incident_jobs values (1, '7', now(), '', '', 1, '{}', true, 'held')", 3,
                      "Firing" NODE_DOWN_OF_1);
    assert_contains(firing(ctx).items[0].summary, "Faults keep hitting job 7");
    assert_news_after(ctx, "update incident_jobs set fate = 'restarted'", 3, "");
}

static void an_incident_between_two_rounds_is_told_once_and_so_is_the_next(void **state) {
    Context *ctx = set_up(state, 2);
    open_incidents(ctx, "worker-1", "boot", "repairing");
    resolve_incidents(ctx);
    assert_news_after(ctx, NOTHING, 0, "Firing" NODE_DOWN_OF_1 "|Resolved" NODE_DOWN_OF_1);
    assert_news_after(ctx, NOTHING, 1, "");
    assert_news_after(ctx, "insert into incident_jobs values (1, '7', now(), '', '', 1, '{}', true, 'held')", 0,
                      "Firing" NODE_DOWN_OF_1 "|Resolved" NODE_DOWN_OF_1);
    assert_news_after(ctx, NOTHING, 1, "");

    open_incidents(ctx, "worker-1", "hardware", "repairing");
    assert_news_after(ctx, NOTHING, 0, "Firing" GPU_FAULT_OF_1);
    resolve_incidents(ctx);
    open_incidents(ctx, "worker-1", "check", "repairing");
    assert_news_after(ctx, NOTHING, 0, "Resolved" GPU_FAULT_OF_1 "|Firing" GPU_FAULT_OF_1);
    assert_int_equal(firing(ctx).items[0].incident_id, 3);
}

static void incidents_that_open_together_and_are_not_halted_are_each_told(void **state) {
    Context *ctx = set_up(state, 2);
    open_incidents(ctx, "worker-_", "hardware", "repairing");
    assert_news_after(ctx, NOTHING, 1, "Firing: gpu-fault in default/gpus (2 alerts)");
}

static void an_incident_keeps_to_silences_longer_rules_and_what_is_attached(void **state) {
    Context *ctx = set_up(state, 2);
    run(ctx,
        "insert into alert_rules (project_id, name, signal, duration_minutes)"
        " select project_id, 'page', 'node_down', 30 from clusters;"
        "insert into alert_attachments select r.id, c.id from alert_rules r, clusters c where r.name = 'page';"
        "insert into alert_rule_channels select r.id, c.id from alert_rules r, alert_channels c where r.name = 'page';"
        "insert into alert_silences select r.id, c.id, 'worker-1', '2031-01-01' from alert_rules r, clusters c"
        " where r.name = 'node-down'");
    open_incidents(ctx, "worker-1", "silence", "repairing");
    assert_news_after(ctx, NOTHING, 29, "");
    assert_int_equal(firing(ctx).count, 1);
    assert_news_after(ctx, NOTHING, 1, "Firing: page in default/gpus (worker-1)");

    // With no rule to tell of its incident, a worker that is down is still news.
    alert_rule_detach(ctx, cluster, alert_rule_find(ctx, cluster->project_id, "gpu-fault"));
    open_incidents(ctx, "worker-2", "gpu", "attention");
    assert_news_after(ctx, "update slurm_nodes set state = 'DOWN' where name = 'worker-2'", 2,
                      "Firing: node-down in default/gpus (worker-2)");
}

static void a_tripped_breaker_is_one_alert_until_its_last_incident_is_resolved(void **state) {
    Context *ctx = set_up(state, 200);
    open_incidents(ctx, "worker-1", "gpu", "repairing");
    open_incidents(ctx, "worker-__%", "silence", "repairing");
    assert_news_after(ctx, CASES[0].cause, 0, "");
    run(ctx, "update incidents set state = 'halted'");
    assert_news_after(ctx, "update slurm_nodes set state = 'DOWN' where name like 'worker-__%'", 10,
                      "Firing: node-down in default/gpus (many workers)");
    assert_contains(firing(ctx).items[0].summary, "halted for 192 workers");
    assert_news_after(ctx, "update incidents set state = 'repairing'", 10, "");
    assert_news_after(ctx,
                      "update slurm_nodes set state = 'IDLE'; update incidents set state = 'resolved',"
                      " outcome = 'recovered', resolved_at = (select taken_at from snapshots) where kind = 'silence'",
                      1, "");
    assert_news_after(ctx, "update incidents set state = 'attention' where kind = 'gpu'", 1,
                      "Firing: node-down in default/gpus (many workers)");
    assert_contains(firing(ctx).items[0].summary, "given up on worker-1.");
    resolve_incidents(ctx);
    assert_news_after(ctx, CASES[0].cure, 1, "Resolved: node-down in default/gpus (many workers)");
    assert_int_equal(db_int(ctx, "select count(*) from alerts", NO_PARAMS), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(each_signal_fires_once_outlasts_missing_data_and_resolves),
        DATABASE_TEST(low_credit_needs_no_cluster_and_new_projects_have_every_rule),
        DATABASE_TEST(missing_data_does_not_count_towards_the_duration),
        DATABASE_TEST(a_silence_holds_messages_back_until_it_ends),
        DATABASE_TEST(a_silence_is_listed_until_it_is_lifted_or_runs_out),
        DATABASE_TEST(a_further_broken_gpu_is_news_once),
        DATABASE_TEST(a_flood_is_bounded_and_ends_with_its_rule_or_cluster),
        DATABASE_TEST(an_incident_and_all_that_follows_from_it_are_one_alert),
        DATABASE_TEST(an_incident_is_told_again_whenever_a_person_is_needed),
        DATABASE_TEST(an_incident_between_two_rounds_is_told_once_and_so_is_the_next),
        DATABASE_TEST(incidents_that_open_together_and_are_not_halted_are_each_told),
        DATABASE_TEST(an_incident_keeps_to_silences_longer_rules_and_what_is_attached),
        DATABASE_TEST(a_tripped_breaker_is_one_alert_until_its_last_incident_is_resolved),
        DATABASE_TEST(a_quiet_round_writes_nothing),
        DATABASE_TEST(the_outbox_keeps_order_and_backs_off),
        DATABASE_TEST(takes_recipients_as_people_paste_them),
        DATABASE_TEST(a_nodes_text_stays_text_in_mail_and_slack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
