#include "model/nodes/node_part.h"

#include <inttypes.h>

#include "db/db.h"

bool node_part_doubt(Context *ctx, NodeList nodes, NodePart part) {
    TextList ids = {0};
    FOR_EACH (node, nodes)
        text_list_format(ctx->arena, &ids, "%" PRId64, node->id);
    return !part.value ||
           db_run(ctx,
                  "insert into node_parts as old (node_id, part, is_certain)"
                  " select unnest($1::bigint[]), $2, false on conflict (node_id, part)"
                  " do update set is_certain = false, changed_at = now() where old.has is distinct from $3",
                  PARAMS(db_array(ctx->arena, ids), part.name, part.value));
}

bool node_part_confirm(Context *ctx, Id node_id, NodePart part) {
    if (!part.value)
        return db_run(ctx, "delete from node_parts where node_id = $1 and part = $2",
                      PARAMS(DB_INT(node_id), part.name));
    return db_run(ctx,
                  "insert into node_parts (node_id, part, has, is_certain) values ($1, $2, $3, true)"
                  " on conflict (node_id, part) do update set has = $3, is_certain = true, changed_at = now()",
                  PARAMS(DB_INT(node_id), part.name, part.value));
}

NodePart node_part_root_keys(Context *ctx, Id cluster_id) {
    TextList keys = db_texts(ctx, "select wanted_root_keys($1)", PARAMS(DB_INT(cluster_id)));
    return (NodePart){PART_ROOT_KEYS, keys.count ? keys.items[0] : NULL};
}

bool node_part_drop_root_key(Context *ctx, Id cluster_id, const char *public_key) {
    return db_run(ctx,
                  "update node_parts set has = array_to_string(array_remove(string_to_array(has, e'\\n'), $2), e'\\n')"
                  " where part = '" PART_ROOT_KEYS "' and node_id in (select id from nodes where cluster_id = $1)",
                  PARAMS(DB_INT(cluster_id), public_key));
}

// A worker that joined after the backup has no record, and could not have joined without the lifecycle script.
bool node_parts_adopt(Context *ctx, Id cluster_id) {
    DbParams cluster = PARAMS(DB_INT(cluster_id));
    db_run(ctx,
           "update node_parts set has = wanted_root_keys($1), is_certain = true"
           " where part = '" PART_ROOT_KEYS "' and node_id in (select id from nodes where cluster_id = $1)",
           cluster);
    return db_run(ctx,
                  "insert into node_parts (node_id, part, has, is_certain)"
                  " select n.id, '" PART_LIFECYCLE
                  "', l.mark, true from nodes n join lifecycle_scripts l using (cluster_id)"
                  " where cluster_id = $1 and n.released_at is null and not l.skipped on conflict do nothing",
                  cluster);
}
