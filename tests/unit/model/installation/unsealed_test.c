#include "support/database.h"

#include "db/migrate.h"
#include "model/installation/setup.h"
#include "model/kit/sealed.h"
#include "model/operations/operation.h"
#include "model/operations/output.h"

// What earlier releases stored, less the rows that it refers to.
static const char PLAIN_ROWS[] =
    "set session_replication_role = replica;"
    "insert into operations (kind, title, state, cancellable, created_at, error) values"
    " ('configure', 'Configure', 'failed', true, now(), e'\"Test\" failed on worker-1 and 2 other nodes: a: hush\\nhush'),"
    " ('recover', 'Check', 'failed', true, now(), '\"Compare\" failed: A worker is unknown.');"
    "insert into operation_steps (operation_id, position, name, title, started_at) values (1, 0, 'test', 'Test', now());"
    "insert into step_outputs select 1, 0, 'worker-' || n, 0, case when n > 1 then 'hush ' || n else '' end, now()"
    " from generate_series(1, 1200) n;"
    "insert into slurm_versions (cluster_id, number, base, summary, state, note, created_at)"
    " values (1, 1, 0, 'Prolog', 'refused', 'hush', now());"
    "insert into alerts (project_id, rule, signal, subject, summary, since)"
    " values (1, 'failed', 'operation_failed', 'operation 1', 'Configure failed: \"Test\" failed on login: hush', now());"
    "insert into alert_deliveries (channel_id, is_test, message, created_at, due_at) select 1, false, jsonb_build_object("
    " 'signal', signal, 'alerts', jsonb_build_array(jsonb_build_object('summary', summary))), now(), now() from alerts;"
    "insert into log_lines (node_id, name, number, read_at, text) select 1, 'slurmd', number, now(), text from unnest("
    " array['[2026-01-02T03:04:05.000] error: prolog failed: rc:3 output:hush output:hush', 'hush',"
    "  '[2026-01-02T03:04:06.000] Launching batch job 7']) with ordinality line (text, number);"
    "reset session_replication_role";

static const char *joined(Context *ctx, const char *sql) {
    return text_join(ctx->arena, db_texts(ctx, sql, NO_PARAMS), "|");
}

static void an_upgrade_seals_what_scripts_printed_once(void **state) {
    Context *ctx = *state;
    database_migrate_until(ctx, "070");
    db_run_script(ctx, PLAIN_ROWS);
    assert_true(db_migrate(ctx) && setup_first_start(ctx) && setup_first_start(ctx));
    assert_string_equal(
        joined(ctx, "select text from (select t::text as text from operations t"
                    " union all select t::text from step_outputs t union all select t::text from alerts t"
                    " union all select t::text from slurm_versions t union all select t::text from log_lines t"
                    " union all select t::text from alert_deliveries t) every where text ~ '[ ,:]hush[ ,)\"]'"),
        "");

    const Operation *operation = operation_get(ctx, 1);
    assert_string_equal(operation_error(ctx, operation, ROLE_RESEARCHER),
                        "\"Test\" failed on worker-1 and 2 other nodes");
    assert_true(text_ends_with(operation_error(ctx, operation, ROLE_ADMIN), "nodes: a: hush\nhush"));
    assert_string_equal(operation_get(ctx, 2)->error, "\"Compare\" failed: A worker is unknown.");
    const StepOutput *outputs = operation_steps(ctx, 1, true).items->outputs.items;
    assert_string_equal(step_output_text(ctx, outputs, ROLE_ADMIN), "");
    for (int i = 1; i < 1200; i++)
        assert_string_equal(step_output_text(ctx, &outputs[i], ROLE_ADMIN), text_format(ctx->arena, "hush %d", i + 1));
    assert_null(step_output_text(ctx, &outputs[1], ROLE_RESEARCHER));
    assert_string_equal(sealed_to_text(ctx, joined(ctx, "select sealed_note from slurm_versions")), "hush");
    assert_string_equal(joined(ctx, "select text from log_lines order by number"),
                        "[2026-01-02T03:04:05.000] error: prolog failed: rc:3 output: [for admins]|[for admins]|"
                        "[2026-01-02T03:04:06.000] Launching batch job 7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMPTY_DATABASE_TEST(an_upgrade_seals_what_scripts_printed_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
