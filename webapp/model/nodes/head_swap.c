#include "model/nodes/head_swap.h"

#include "db/db.h"
#include "model/clusters/provisioning.h"
#include "model/machines/machine_check.h"
#include "model/machines/machine_use.h"

#define SELECT_SWAPS                                                                                                   \
    "select s.*, host(s.old_address) as address, n.cluster_id from head_swaps s join nodes n on n.id = s.node_id"
#define HAS_ROLE "(n.is_controller and $2 or n.is_login and $3)"
#define WITH_ROLE(cluster_id, role)                                                                                    \
    PARAMS(DB_INT(cluster_id), DB_BOOL((role)&NODE_CONTROLLER), DB_BOOL((role)&NODE_LOGIN))

static HeadSwap swap_from(Row row) {
    return (HeadSwap){.id = row_int(row, "id"),
                      .cluster_id = row_int(row, "cluster_id"),
                      .old_machine_id = row_int(row, "old_machine_id"),
                      .old_address = row_text(row, "address"),
                      .swapped_at = row_time(row, "swapped_at"),
                      .is_retired = !row_is_null(row, "retired_at")};
}

HeadSwap head_swap_last(Context *ctx, Id node_id) {
    Row row;
    return db_find(ctx, SELECT_SWAPS " where n.id = $1 order by s.id desc limit 1", PARAMS(DB_INT(node_id)), &row)
               ? swap_from(row)
               : (HeadSwap){0};
}

// The host name stays until the new machine has told its own, since slurm.conf cannot be written without one.
static bool record_swap(Context *ctx, const Node *head, const Machine *old) {
    return db_run(ctx,
                  "with swap as (insert into head_swaps (node_id, old_machine_id, old_address) values ($1, $2, $3)),"
                  " readings as (delete from node_readings where node_id = $1),"
                  " mounts as (delete from mount_readings where node_id = $1),"
                  " logs as (update node_logs set inode = '0', position = 0 where node_id = $1)"
                  " update nodes set other_addresses = '{}', missed_peers_at = null where id = $1",
                  PARAMS(DB_INT(head->id), DB_ID(old ? old->id : 0), head->address));
}

static const char *held_reason(Arena *arena, const Machine *old) {
    return text_format(arena, "It was replaced as the %s of %s/%s. Its files are as they were until it is cleaned.",
                       text_equal(old->node, "login") ? "login node" : "controller", old->project, old->cluster);
}

static bool take_spare(Context *ctx, const Node *head, const Machine *old) {
    NodeFacts facts = provisioning_node_facts(ctx, head->id);
    const Machine *spare = machine_swap(ctx, head->id, held_reason(ctx->arena, old));
    if (!spare)
        return fail(ctx, ERROR_CONFLICT, "The site %s has no free service machine any more", old->site);
    return provisioning_set_machine(ctx, head->id, spare->peer_address, spare->ssh_route) &&
           provisioning_set_node_facts(ctx, head->id, facts);
}

bool head_swap_begin(Context *ctx, const Node *head) {
    db_begin(ctx);
    const Machine *old = machine_of_node(ctx, head->id);
    if (record_swap(ctx, head, old) && (!old || take_spare(ctx, head, old)))
        db_run(ctx,
               "with parts as (delete from node_parts where node_id = $1)"
               " update nodes set members_applied = 0, old_image_id = null, kit_is_outdated = false where id = $1",
               PARAMS(DB_INT(head->id)));
    return db_end(ctx);
}

bool head_swap_adopt(Context *ctx, const Node *recorded, const Node *found, Id machine_id, const char *hostname) {
    db_begin(ctx);
    const Machine *old = machine_of_node(ctx, recorded->id);
    record_swap(ctx, recorded, old);
    if (old && machine_hold(ctx, old->id, held_reason(ctx->arena, old)) &&
        db_run(ctx,
               "update machines set node_id = $2, held_reason = null, lent_host_key = $3::jsonb ->> 'lent_key'"
               " where id = $1",
               PARAMS(DB_INT(machine_id), DB_INT(recorded->id), found->ssh_route)))
        machine_queue_check(ctx, machine_id);
    provisioning_set_machine(ctx, recorded->id, found->address, found->ssh_route);
    provisioning_set_node_facts(ctx, recorded->id, (NodeFacts){.hostname = hostname});
    head_swap_finish(ctx, recorded->cluster_id, recorded->roles);
    return db_end(ctx);
}

Id head_swap_machine_at(Context *ctx, Id cluster_id, const char *address) {
    return db_int(ctx,
                  "select m.id from clusters c join plans p on p.id = c.plan_id join machines m using (site_id)"
                  " where c.id = $1 and m.plan_id is null and m.node_id is null and m.host_key is not null"
                  " and coalesce(m.node_address, m.seen_address) = $2 order by m.id limit 1",
                  PARAMS(DB_INT(cluster_id), address));
}

bool head_swap_mark_retired(Context *ctx, Id swap_id) {
    return db_run(ctx, "update head_swaps set retired_at = now() where id = $1", PARAMS(DB_INT(swap_id)));
}

bool head_swap_finish(Context *ctx, Id cluster_id, unsigned role) {
    return db_run(ctx,
                  "update head_swaps s set finished_at = now() from nodes n"
                  " where n.id = s.node_id and n.cluster_id = $1 and s.finished_at is null and " HAS_ROLE,
                  WITH_ROLE(cluster_id, role));
}

bool head_is_unfinished(Context *ctx, Id node_id) {
    return db_exists(ctx, "select from head_swaps where node_id = $1 and finished_at is null", PARAMS(DB_INT(node_id)));
}

// The operation itself tries first. A machine that an operator has put in maintenance is theirs to look after.
HeadSwapList head_swaps_to_retire(Context *ctx) {
    Rows rows = db_query(ctx,
                         SELECT_SWAPS " join machines m on m.id = s.old_machine_id where s.retired_at is null"
                                      " and s.finished_at is not null and m.state = 'held'"
                                      " and m.maintenance_reason is null order by s.id",
                         NO_PARAMS);
    HeadSwapList swaps = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &swaps) = swap_from(row);
    return swaps;
}

TextList head_former_addresses(Context *ctx, Id cluster_id, unsigned role) {
    return db_texts(ctx,
                    "select distinct host(s.old_address) from head_swaps s join nodes n on n.id = s.node_id"
                    " where n.cluster_id = $1 and s.old_address <> n.address::inet and " HAS_ROLE " order by 1",
                    WITH_ROLE(cluster_id, role));
}
