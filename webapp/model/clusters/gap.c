#include "model/clusters/gap.h"

#include "model/containers/registry_delivery.h"
#include "model/nodes/node_part.h"
#include "model/operations/operation.h"
#include "slurm/hostlist.h"

enum {
    NODES_SPELT_OUT = 8
};

typedef struct {
    const char *name;
    const char *title;
    const char *sql;     // gives `name`, `has` and `wanted` for each node that differs; see PRELUDE
    const char *unknown; // what is said of a node without `has`
    const char *kinds;   // of the operations that close the gap
    const char *action;
    const char *advice;
    const char *label; // NULL for "Partly applied"
} Part;

#define PRELUDE                                                                                                        \
    "with c as (select * from clusters where id = $1),"                                                                \
    " n as (select * from nodes where cluster_id = $1 and removal is null and released_at is null),"                   \
    " ready as (select * from n where joined_at is not null or not is_worker) "

#define KEY_NAMES(keys)                                                                                                \
    "(select coalesce((select min(name) from ssh_keys where project_id = c.project_id and public_key = line),"         \
    " 'a deleted key') as name from string_to_table(" keys ", e'\\n') line)"
#define KEY_LIST(keys) "(select coalesce(string_agg(name, ', ' order by name), 'no key') from " KEY_NAMES(keys) " keys)"

#define FOLLOWS "Drover sends it again when the node answers."
#define SETS_UP "reconfigure scale-up replace update-image"

// clang-format off
static const Part PARTS[] = {
    {"image", "Image",
     "select n.name, case when old.id <> c.image_id and (n.joined_at is not null or not n.is_worker) then old.name end,"
     " new.name from n join images old on old.id = n.old_image_id, c join images new on new.id = c.image_id",
     "half changed", "update-image", "update-image", "Finish the update, or go back.", "Partly updated"},

    {"size", "Workers",
     "select x.name, case when x.removal = 'leaving' then 'yet to be given back' end, c.workers || ' in service'"
     " from nodes x, c where x.cluster_id = $1 and x.is_worker"
     " and (x.removal = 'leaving' or x.removal is null and x.joined_at is null and x.old_image_id is null)",
     "not in service", SETS_UP " scale-down", "reconfigure", "Retry under Activity, or reconfigure the cluster.", NULL},

    {"slurm", "Slurm configuration",
     "select n.name, max(case when p.is_certain then 'version ' || p.has end),"
     " (select 'version ' || number from slurm_versions where cluster_id = $1 and state = 'applied'"
     "  order by applied_at desc limit 1)"
     " from n join node_parts p on p.node_id = n.id where " LACKS_SLURM " group by n.name",
     "may have another version", "configure reconfigure peers", "reconfigure",
     "A worker catches up when it answers. For the controller or the login node, reconfigure the cluster.", NULL},

    {"root-keys", "Root's SSH keys",
     "select n.name, case when p.has <> wanted then " KEY_LIST("p.has") " end, " KEY_LIST("wanted")
     " from c, wanted_root_keys($1) wanted, n join node_parts p on p.node_id = n.id"
     " where p.part = '" PART_ROOT_KEYS "' and (not p.is_certain or p.has <> wanted)",
     "may have other keys", "update-ssh-keys reconfigure", "update-ssh-keys", FOLLOWS, NULL},

    {"firewall", "Security rules",
     "select n.name, null, null from n, c where n.is_login and c.rules_applied < c.rules_wanted",
     "may have the earlier rules", "firewall", NULL, FOLLOWS, NULL},

    {"addresses", "Addresses",
     "select n.name, case a.state when 'attaching' then 'yet to get ' else 'yet to give up ' end || host(a.address), null"
     " from n, addresses a where n.is_login and a.cluster_id = $1 and a.state in ('attaching', 'detaching')",
     NULL, "addresses reconfigure", NULL, "The Network & Security tab has the cause, and Activity has Retry.", NULL},

    {"mounts", "Volumes",
     "select n.name, case when x.is_mount then 'may have ' else 'may lack ' end || x.mount_path, null"
     " from n, mount_changes x where x.cluster_id = $1 and x.begun and not exists ("
     "  select from operation_steps s join step_outputs p using (operation_id, position)"
     "  where s.operation_id = x.operation_id and s.name = 'undo' and p.node = n.name and p.exit_code = 0"
     "   and exists (select from step_outputs where operation_id = p.operation_id and position = p.position"
     "    and node <> '' and exit_code is distinct from 0))",
     NULL, "mount unmount", NULL, "Retry under Activity, or mount or unmount it on the Volumes tab.", NULL},

    {"members", "Members and groups",
     "select n.name, null, null from ready n, c where n.members_applied < c.members_wanted",
     "may have the earlier accounts", "members " SETS_UP, NULL, FOLLOWS, NULL},

    {"packages", "Further packages",
     "select n.name, 'without ' || string_agg(package, ', ' order by place) filter (where p.is_certain), null"
     " from ready n join further_packages f using (cluster_id) cross join unnest(f.names) with ordinality w (package, place)"
     " left join node_parts p on p.node_id = n.id and p.part = '" PART_PACKAGES "'"
     " where n.old_image_id is null and package <> all(string_to_array(coalesce(p.has, ''), ' ')) group by n.name",
     "may lack some", "install-packages " SETS_UP, "install-packages", "Correct the list, or install it again.", NULL},

    {"lifecycle-script", "Lifecycle script",
     "select n.name, null, null from ready n join lifecycle_scripts l using (cluster_id)"
     " where not l.skipped and n.old_image_id is null and not exists ("
     "  select from node_parts where node_id = n.id and part = '" PART_LIFECYCLE "' and has = l.mark)",
     "yet to run it with success", SETS_UP, "reconfigure", "Reconfigure Cluster runs it there.", NULL},

    {"peers", "Workers' names and addresses", "select name, null, null from n where missed_peers_at is not null",
     "not told of the last change", "peers " SETS_UP, NULL, FOLLOWS, NULL},

    {"registries", "Registries", "select n.name, null, null from n, c where " LACKS_REGISTRIES,
     "may lack the last change", "registries " SETS_UP, NULL, FOLLOWS, NULL},

    {"kit", "Drover's scripts", "select name, null, null from n where kit_is_outdated",
     "those of an earlier release", "kit", NULL, FOLLOWS, NULL},
};
// clang-format on

static Rows read_differences(Context *ctx, Id cluster_id) {
    TextList queries = {0};
    for (size_t i = 0; i < COUNT_OF(PARTS); i++)
        text_list_format(ctx->arena, &queries,
                         "select %zu as part, name, has::text, wanted::text from (%s) found (name, has, wanted)", i,
                         PARTS[i].sql);
    return db_query(ctx,
                    text_format(ctx->arena,
                                PRELUDE
                                "select * from (%s) every order by part, name <> 'controller', length(name), name, has",
                                text_join(ctx->arena, queries, " union all ")),
                    PARAMS(DB_INT(cluster_id)));
}

// "Wanted: v2.", "login, worker-2: v1.", "worker-1: half changed."
static TextList describe(Arena *arena, const Gap *gap, const Part *part) {
    TextList sentences = {0};
    TextList told = {0};
    if (gap->wanted)
        text_list_format(arena, &sentences, "Wanted: %s.", gap->wanted);
    FOR_EACH (node, gap->nodes) {
        const char *state = text_or(node->has, part->unknown);
        if (text_list_has(told, state))
            continue;
        text_list_add(arena, &told, state);
        TextList names = {0};
        FOR_EACH (other, gap->nodes)
            if (text_equal(other->has, node->has))
                text_list_add(arena, &names, other->name);
        text_list_format(
            arena, &sentences, "%s: %s.",
            names.count > NODES_SPELT_OUT ? hostlist_compress(arena, names) : text_join(arena, names, ", "), state);
    }
    return sentences;
}

GapList gaps_of_cluster(Context *ctx, const Cluster *cluster) {
    Arena *arena = ctx->arena;
    GapList gaps = {0};
    Rows rows = cluster->status == STATUS_RUNNING ? read_differences(ctx, cluster->id) : (Rows){0};
    TextList under_way = rows.count ? operation_kinds_under_way(ctx, cluster->id) : (TextList){0};
    for (size_t i = 0; i < COUNT_OF(PARTS) && rows.count; i++) {
        const Part *part = &PARTS[i];
        Gap gap = {.part = part->name,
                   .title = part->title,
                   .label = text_or(part->label, "Partly applied"),
                   .advice = part->advice,
                   .action = part->action,
                   .under_way = text_list_among(arena, text_words(arena, part->kinds), under_way).count > 0};
        FOR_EACH_ROW (row, rows) {
            if (row_int(row, "part") != (int64_t)i)
                continue;
            gap.wanted = row_text(row, "wanted");
            *LIST_PUSH(arena, &gap.nodes) = (GapNode){row_text(row, "name"), row_text(row, "has")};
        }
        gap.lines = describe(arena, &gap, part);
        gap.summary = text_join(arena, gap.lines, " ");
        if (gap.nodes.count)
            *LIST_PUSH(arena, &gaps) = gap;
    }
    return gaps;
}

const Gap *gap_in(GapList gaps, const char *part) {
    FOR_EACH (gap, gaps)
        if (text_equal(gap->part, part))
            return gap;
    return NULL;
}

TextList cluster_actual_key_names(Context *ctx, const Cluster *cluster) {
    Row row;
    bool differ = cluster->status == STATUS_RUNNING &&
                  db_find(ctx,
                          PRELUDE "select array(select name from " KEY_NAMES(
                              "p.has") " keys order by name) as names"
                                       " from c, n join node_parts p on p.node_id = n.id"
                                       " where p.part = '" PART_ROOT_KEYS "' and p.has <> wanted_root_keys($1)",
                          PARAMS(DB_INT(cluster->id)), &row);
    return differ ? row_texts(row, "names") : cluster_key_names(ctx, cluster->id);
}
