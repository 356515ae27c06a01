#include "model/clusters/retry.h"

#include <string.h>

#include "support/billed.h"
#include "support/database.h"

static void a_retry_waits_for_jobs_that_the_first_try_was_allowed_to_end(void **state) {
    static const char *const CASES[][2] = {
        {"reboot-node", "{\"node\": \"worker-1\", \"when\": \"now\"}"},
        {"configure", "{\"version\": 2, \"now\": true}"},
    };
    Context *ctx = *state;
    const Project *project = billed_set_up(ctx, "2030-04-01T00:00:00Z", "10000", "1");
    const Cluster *cluster = billed_run(ctx, "train", (OrderRequest){.workers = 1});
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Id first = db_int(ctx,
                          "insert into operations (project_id, cluster_id, kind, title, parameters, state,"
                          " cancellable, created_at) values ($1, $2, $3, $3, $4, 'failed', true, now()) returning id",
                          PARAMS(DB_INT(project->id), DB_INT(cluster->id), CASES[i][0], CASES[i][1]));
        assert_not_failed(ctx);
        const Operation *again = operation_get(ctx, operation_retry(ctx, project, operation_get(ctx, first)));
        assert_not_failed(ctx);
        assert_string_equal(again->kind, CASES[i][0]);
        assert_null(strstr(again->parameters, "now"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_retry_waits_for_jobs_that_the_first_try_was_allowed_to_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
