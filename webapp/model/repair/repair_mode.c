#include "model/repair/repair_mode.h"

#include "db/db.h"
#include "model/access/audit.h"
#include "model/monitoring/watch.h"

static const char *const NAMES[REPAIR_MODE_COUNT] = {"on", "ask", "off"};

const char *repair_mode_name(RepairMode mode) {
    return NAMES[mode];
}

RepairMode repair_mode_of(Context *ctx, Id cluster_id) {
    TextList names = db_texts(ctx, "select auto_repair from clusters where id = $1", PARAMS(DB_INT(cluster_id)));
    return names.count ? (RepairMode)text_index(names.items[0], NAMES, COUNT_OF(NAMES)) : REPAIR_OFF;
}

static bool store(Context *ctx, const Project *project, const Cluster *cluster, const char *name) {
    return project_require_role(ctx, project, ROLE_ADMIN) &&
           db_run(ctx, "update clusters set auto_repair = $2 where id = $1", PARAMS(DB_INT(cluster->id), name)) &&
           watch_ask_refresh(ctx, cluster->id); // workers hear of the mode with their next reading
}

bool repair_mode_check(Context *ctx, const char *field, const char *name) {
    return text_index(name, NAMES, COUNT_OF(NAMES)) >= 0 || fail_field(ctx, field, "Choose \"on\", \"ask\" or \"off\"");
}

bool repair_mode_set(Context *ctx, const Project *project, const Cluster *cluster, const char *name) {
    return repair_mode_check(ctx, "mode", name) && store(ctx, project, cluster, name) &&
           audit_record(ctx, project->id, "cluster.auto_repair", cluster->name, name);
}

bool auto_drain_is_on(Context *ctx, Id cluster_id) {
    return repair_mode_of(ctx, cluster_id) != REPAIR_OFF;
}

bool auto_drain_set(Context *ctx, const Project *project, const Cluster *cluster, bool on) {
    RepairMode mode = repair_mode_of(ctx, cluster->id);
    mode = !on ? REPAIR_OFF : mode == REPAIR_OFF ? REPAIR_ASK : mode;
    return store(ctx, project, cluster, NAMES[mode]) &&
           audit_record(ctx, project->id, "cluster.auto_drain", cluster->name, on ? "on" : "off");
}
