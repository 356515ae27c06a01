#include "commands/database.h"

#include "db/migrate.h"
#include "model/installation/recovery.h"
#include "model/installation/setup.h"
#include "runner/engine/kinds.h"

static bool stop_operation(Context *ctx, const char *name, Id cluster_id) {
    const Kind *kind = kind_named(ctx->arena, name);
    return !kind || !kind->stopped || kind->stopped(ctx, cluster_id);
}

bool database_prepare(Context *ctx) {
    return db_migrate(ctx) && setup_first_start(ctx) && recovery_settle(ctx, stop_operation);
}
