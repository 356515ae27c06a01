#include "model/nodes/worker_ties.h"

#include <inttypes.h>
#include <string.h>

#include "db/db.h"
#include "model/clusters/cluster.h"
#include "model/jobs/reservation.h"
#include "model/slurm_config/config_history.h"
#include "model/slurm_config/partition_info.h"
#include "slurm/hostlist.h"

enum {
    STRANDED_JOBS_NAMED = 50,
    TIE_LIMIT = 1000,
    TIE_NAME_LIMIT = 200,
};

// The jobs that could never start without the workers $2: they name one, or their partitions or their reservation would
// be too small. A job that runs on those workers counts too, since it may be requeued. A feature that is a worker's
// name is taken to need that worker, unless the constraint offers a choice.
static const char STRANDED_JOBS[] =
    "with staying as (select name, partitions from slurm_nodes where cluster_id = $1 and name <> all($2)),"
    " going as (select name, partitions from slurm_nodes where cluster_id = $1 and name = any($2))"
    " select id, count(*) over () as total from live_jobs j"
    " where cluster_id = $1 and ended_at is null and (state = 'PENDING' or nodes && $2) and (required_nodes && $2"
    "  or features not like '%|%' and regexp_split_to_array(features, '[^[:alnum:]._-]+') && $2"
    "  or exists (select from going where partitions && string_to_array(j.partition, ',')) and not exists ("
    "   select from unnest(string_to_array(j.partition, ',')) wanted"
    "   where (select count(*) from staying where wanted = any(partitions)) >= greatest(j.node_count, 1))"
    "  or exists (select from slurm_reservations r where r.cluster_id = $1 and r.name = j.reservation and r.nodes && $2"
    "   and (select count(*) from staying where name = any(r.nodes)) < greatest(j.node_count, 1)))"
    " order by number, part limit $3";

static bool is_own_partition(PartitionList stored, const char *name) {
    const Partition *partition = partition_named(stored, name);
    return text_equal(name, PARTITION_MANAGED) || slurm_name_is_drovers(name) || (partition && partition->enabled);
}

static void add_tie(Arena *arena, TieList *ties, const char *kind, const char *name, TextList workers) {
    if (workers.count && ties->count < TIE_LIMIT)
        *LIST_PUSH(arena, ties) = (Tie){text_format(arena, "%s %s", kind, name), workers};
}

static TextList nodes_in(Arena *arena, const LivePartition *partition) {
    const char *list = slurm_text(slurm_setting(arena, partition->settings, "Nodes"));
    return hostlist_reported(arena, list, 2 * (size_t)WORKER_LIMIT);
}

TieList ties_of(Context *ctx, Id cluster_id) {
    TieList ties = {0};
    PartitionList stored = config_history_current(ctx, cluster_id)->config.partitions;
    LivePartitionList partitions = partition_info_reported(ctx, cluster_id);
    ReservationList reservations = reservations_of(ctx, cluster_id);
    FOR_EACH (partition, partitions)
        if (!is_own_partition(stored, partition->name))
            add_tie(ctx->arena, &ties, "partition", partition->name, nodes_in(ctx->arena, partition));
    FOR_EACH (reservation, reservations)
        if (!reservation->is_drovers)
            add_tie(ctx->arena, &ties, "reservation", reservation->name, reservation->nodes);
    return ties;
}

TieList ties_from_report(Context *ctx, Id cluster_id, const char *report) {
    TieList ties = {0};
    PartitionList stored = config_history_current(ctx, cluster_id)->config.partitions;
    TextList lines = text_split(ctx->arena, report, '\n');
    FOR_EACH_TEXT (line, lines) {
        TextList words = text_words(ctx->arena, line);
        if (words.count < 2 || strlen(words.items[1]) > TIE_NAME_LIMIT)
            continue;
        const char *kind = words.items[0];
        const char *name = words.items[1];
        if (text_equal(kind, "partition") ? !is_own_partition(stored, name)
                                          : text_equal(kind, "reservation") && !slurm_name_is_drovers(name))
            add_tie(ctx->arena, &ties, kind, name, (TextList){.items = words.items + 2, .count = words.count - 2});
    }
    return ties;
}

TieList ties_except(Arena *arena, TieList ties, TextList names) {
    TieList others = {0};
    FOR_EACH (tie, ties)
        if (!text_list_has(names, tie->name))
            *LIST_PUSH(arena, &others) = *tie;
    return others;
}

TextList ties_on(Arena *arena, TieList ties, TextList workers) {
    TextList names = {0};
    FOR_EACH (tie, ties)
        if (text_list_among(arena, workers, tie->workers).count)
            text_list_add(arena, &names, tie->name);
    return names;
}

TextList ties_workers(Arena *arena, TieList ties) {
    TextList workers = {0};
    FOR_EACH (tie, ties)
        for (size_t n = 0; n < tie->workers.count; n++)
            text_list_add(arena, &workers, tie->workers.items[n]);
    return workers;
}

TextList workers_asked_for(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select distinct unnest(required_nodes) from live_jobs where cluster_id = $1 and state = 'PENDING'",
                    PARAMS(DB_INT(cluster_id)));
}

TextList workers_that_would_be_missed(Context *ctx, Id cluster_id) {
    TieList ties = ties_of(ctx, cluster_id);
    PartitionList stored = config_history_current(ctx, cluster_id)->config.partitions;
    for (size_t i = 0; i < stored.count; i++)
        if (!stored.items[i].all_nodes)
            add_tie(ctx->arena, &ties, "partition", stored.items[i].name, stored.items[i].nodes);
    add_tie(ctx->arena, &ties, "queued", "jobs", workers_asked_for(ctx, cluster_id));
    return ties_workers(ctx->arena, ties);
}

static void describe_stranded(Arena *arena, Rows rows, TextList *sentences) {
    if (!rows.count)
        return;
    TextList ids = {0};
    FOR_EACH_ROW (row, rows)
        text_list_add(arena, &ids, row_text(row, "id"));
    int64_t total = row_int(rows_at(rows, 0), "total");
    text_list_format(arena, sentences,
                     "%s cannot start on the workers that stay, and would be stranded in the queue: %s.",
                     text_count(arena, total, "job"), text_name_first(arena, ids, total));
}

TextList ties_describe_losses(Context *ctx, Id cluster_id, TieList ties, TextList workers) {
    Arena *arena = ctx->arena;
    TextList sentences = {0};
    FOR_EACH (tie, ties) {
        TextList lost = text_list_among(arena, workers, tie->workers);
        if (lost.count)
            text_list_format(arena, &sentences, "The %s, made by hand, loses %s.%s", tie->name,
                             hostlist_compress(arena, lost),
                             lost.count == tie->workers.count ? " It is left with no machine." : "");
    }
    describe_stranded(
        arena,
        db_query(ctx, STRANDED_JOBS, PARAMS(DB_INT(cluster_id), db_array(arena, workers), DB_INT(STRANDED_JOBS_NAMED))),
        &sentences);
    return sentences;
}

void ties_describe_narrowing(Context *ctx, Id cluster_id, const char *partition, TextList staying,
                             TextList *sentences) {
    Rows rows =
        db_query(ctx,
                 "select id, count(*) over () as total from live_jobs"
                 " where cluster_id = $1 and state = 'PENDING' and partition = $2"
                 "  and (not required_nodes <@ $3 or node_count > cardinality($3::text[]))"
                 " order by number, part limit $4",
                 PARAMS(DB_INT(cluster_id), partition, db_array(ctx->arena, staying), DB_INT(STRANDED_JOBS_NAMED)));
    describe_stranded(ctx->arena, rows, sentences);
}
