#include "model/installation/checkup.h"

#include "db/db.h"

bool checkup_database(Context *ctx, DatabaseFacts *facts) {
    Row row;
    if (!db_find(ctx,
                 "select current_setting('server_version_num')::int / 10000 as major_version,"
                 " current_setting('server_encoding') as encoding, clock_timestamp() as clock,"
                 " (select sum(numbackends) from pg_stat_database) as connections,"
                 " current_setting('max_connections') as connection_limit,"
                 " to_regclass('migrations') is not null as migrated",
                 NO_PARAMS, &row))
        return false;
    *facts = (DatabaseFacts){.major_version = row_int(row, "major_version"),
                             .encoding = row_text(row, "encoding"),
                             .clock = row_time(row, "clock"),
                             .connections = row_int(row, "connections"),
                             .connection_limit = row_int(row, "connection_limit")};
    if (row_bool(row, "migrated"))
        facts->migrations = db_texts(ctx, "select name from migrations order by name", NO_PARAMS);
    return !failed(ctx);
}

RunnerFacts checkup_runners(Context *ctx) {
    Row row;
    if (!db_find(ctx,
                 "select count(*) as connected, (extract(epoch from now() - max(state_change)) * 1000)::bigint as quiet"
                 " from pg_stat_activity where datname = current_database() and application_name = 'drover-runner'",
                 NO_PARAMS, &row))
        return (RunnerFacts){0};
    return (RunnerFacts){row_int(row, "connected"), row_int(row, "quiet")};
}

bool checkup_operator_can_sign_in(Context *ctx) {
    return db_exists(ctx,
                     "select from users u where is_operator and disabled_at is null"
                     " and (password_hash is not null or exists (select from sessions where user_id = u.id))",
                     NO_PARAMS);
}

int64_t checkup_local_clusters(Context *ctx) {
    return db_int(ctx,
                  "select count(*) from clusters c join plans p on p.id = c.plan_id join sites s on s.id = p.site_id"
                  " where s.provider = 'local' and c.sealed_munge_key is not null",
                  NO_PARAMS);
}
