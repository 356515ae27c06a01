#include "model/machines/machine_use.h"

#include "model/access/audit.h"
#include "model/machines/machine_tenants.h"

// The free machines that would do as the cluster's workers ($2) or as its other nodes, whatever they run and
// whoever has used them.
#define FROM_FREE                                                                                                      \
    " from clusters c join plans p on p.id = c.plan_id join images i on i.id = c.image_id"                             \
    " join machines m on m.site_id = p.site_id and m.state = 'free'"                                                   \
    " and m.plan_id is not distinct from case when $2 then p.id end"                                                   \
    " join machine_keepers k on k.machine_id = m.id where c.id = $1"
#define MAY_HAVE "k.kept_for <@ array[c.project_id]"
#define FROM_CANDIDATES FROM_FREE " and " MAY_HAVE

// Its user slurm has another uid than the cluster's machines have so far, or preflight found the usual one taken.
#define HAS_ODD_UID                                                                                                    \
    "coalesce(m.slurm_uid <> coalesce((select min(x.slurm_uid) from machines x join nodes n on n.id = x.node_id"       \
    " where n.cluster_id = c.id), $4), m.findings @> '[{\"check\": \"uids\"}]', false)"

// One lock covers all pool machines, so those that a request has counted as free are still free when it takes them.
// False, with nothing locked, for a cluster that is not at a pool site.
static bool lock_pool(Context *ctx, Id cluster_id) {
    return db_exists(ctx,
                     "select from clusters c join plans p on p.id = c.plan_id join sites s on s.id = p.site_id"
                     " where c.id = $1 and s.provider = 'pool'",
                     PARAMS(DB_INT(cluster_id))) &&
           db_lock(ctx, "machines");
}

// Those that may not agree on Slurm's uid come last. Of the rest, those that are kept for the project come first, which
// leaves the others to everybody. Machines on one switch come together, so that a cluster spans few switches. A limit
// of 0 is none.
static TextList lock_candidates(Context *ctx, Id cluster_id, bool for_workers, size_t limit) {
    return db_texts(
        ctx,
        "select m.id" FROM_CANDIDATES " and m.os_release = i.release"
        " order by " HAS_ODD_UID ", k.kept_for = '{}', m.switch_label, m.id limit $3 for update of m",
        PARAMS(DB_INT(cluster_id), DB_BOOL(for_workers), DB_ID((Id)limit), DB_INT(MACHINE_USUAL_SLURM_UID)));
}

int64_t machines_free_for(Context *ctx, Id cluster_id, bool workers) {
    return lock_pool(ctx, cluster_id) ? (int64_t)lock_candidates(ctx, cluster_id, workers, 0).count : -1;
}

static bool fail_lacking(Context *ctx, Id cluster_id, const char *field, bool for_workers, size_t suitable) {
    Row row;
    if (!db_find(ctx,
                 "select p.name as plan, s.name as site, i.name as image, i.release,"
                 " (select string_agg(distinct m.os_release, ', ')" FROM_CANDIDATES " and m.os_release <> i.release)"
                 " as others, (select count(*)" FROM_FREE " and not " MAY_HAVE ") as kept"
                 " from clusters c join plans p on p.id = c.plan_id join sites s on s.id = p.site_id"
                 " join images i on i.id = c.image_id where c.id = $1",
                 PARAMS(DB_INT(cluster_id), DB_BOOL(for_workers)), &row))
        return false;
    const char *have = for_workers
                           ? text_format(ctx->arena, "%s has %s", row_text(row, "plan"),
                                         text_count(ctx->arena, (int64_t)suitable, "free machine"))
                           : text_format(ctx->arena, "the site %s has no free service machine", row_text(row, "site"));
    if (row_int(row, "kept"))
        return fail_field(
            ctx, field, "Inventory not available: %s for this project. %s", have,
            tenants_explain(ctx->arena, row_int(row, "kept"), for_workers ? "free machine" : "free service machine"));
    if (!row_is_null(row, "others"))
        return fail_field(ctx, field,
                          "Inventory not available: %s running %s, which the image %s needs. Other free machines run "
                          "%s: choose an image for that",
                          have, row_text(row, "release"), row_text(row, "image"), row_text(row, "others"));
    return fail_field(ctx, field, "Inventory not available: %s%s", have,
                      for_workers ? "" : " for the controller and login node. Ask an operator to register one");
}

static bool assign_role(Context *ctx, Id cluster_id, const char *field, bool for_workers) {
    TextList nodes = db_texts(ctx,
                              "select id from nodes n where cluster_id = $1 and is_worker = $2 and released_at is null"
                              " and not exists (select from machines where node_id = n.id) order by id",
                              PARAMS(DB_INT(cluster_id), DB_BOOL(for_workers)));
    if (!nodes.count)
        return !failed_fatally(ctx);
    TextList machines = lock_candidates(ctx, cluster_id, for_workers, nodes.count);
    if (machines.count < nodes.count)
        return fail_lacking(ctx, cluster_id, field, for_workers, machines.count);
    return db_run(ctx,
                  "update machines m set node_id = pair.node from unnest($1::bigint[], $2::bigint[])"
                  " pair (machine, node) where m.id = pair.machine",
                  PARAMS(db_array(ctx->arena, machines), db_array(ctx->arena, nodes)));
}

bool machines_assign(Context *ctx, Id cluster_id, const char *field) {
    db_begin(ctx);
    if (lock_pool(ctx, cluster_id) && assign_role(ctx, cluster_id, field, true))
        assign_role(ctx, cluster_id, field, false);
    return db_end(ctx);
}

Machine *machine_swap(Context *ctx, Id node_id, const char *reason) {
    db_begin(ctx);
    db_lock(ctx, "machines");
    const Machine *old = machine_of_node(ctx, node_id);
    TextList spare = old ? lock_candidates(ctx, old->cluster_id, old->plan_id != 0, 1) : (TextList){0};
    if (old && spare.count) {
        machine_hold(ctx, old->id, reason);
        db_run(ctx, "update machines set node_id = $2 where id = $1", PARAMS(spare.items[0], DB_INT(node_id)));
        db_run(ctx,
               "update nodes set address = null, ssh_route = null, hostname = null, hardware = null, joined_at = null"
               " where id = $1",
               PARAMS(DB_INT(node_id)));
    }
    return db_end(ctx) && spare.count ? machine_of_node(ctx, node_id) : NULL;
}

static bool leave_node(Context *ctx, Id machine_id, const char *held_reason) {
    Row row;
    db_begin(ctx);
    if (db_find(ctx,
                "update machines set node_id = null, held_reason = $2, missed_release_at = null,"
                " lent_host_key = case when $2::text is not null then lent_host_key end,"
                " revision = revision + 1 where id = $1 returning name",
                PARAMS(DB_INT(machine_id), held_reason), &row))
        audit_record(ctx, 0, held_reason ? "machine.hold" : "machine.clean", row_text(row, "name"), held_reason);
    return db_end(ctx);
}

bool machine_mark_clean(Context *ctx, Id machine_id) {
    return leave_node(ctx, machine_id, NULL);
}

bool machine_hold(Context *ctx, Id machine_id, const char *reason) {
    return leave_node(ctx, machine_id, reason);
}

// A machine that a restored backup has in a cluster may serve another by now, whose jobs a cleaning would end.
bool machine_note_missed_release(Context *ctx, Id machine_id, Id cluster_id) {
    return db_run(ctx,
                  "update machines set missed_release_at = now() where id = $1 and not exists ("
                  " select from restores r, clusters c where c.id = $2 and r.settled_at > c.created_at)",
                  PARAMS(DB_INT(machine_id), DB_INT(cluster_id)));
}
