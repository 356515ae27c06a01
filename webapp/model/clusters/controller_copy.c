#include "model/clusters/controller_copy.h"

#include "base/secret.h"
#include "db/db.h"
#include "model/kit/preview.h"

enum {
    NAMED_JOB_LIMIT = 20,
    // A controller that has run this long on a new queue or database is meant to.
    OLD_LINEAGE_MS = DAY_MS,
};

// The jobs of cluster $1 that may have changed since $2.
#define JOBS_SINCE                                                                                                     \
    "(select id, number, part, raw_id, state, submitted_at, started_at, ended_at from live_jobs"                       \
    "  where cluster_id = $1 and greatest(submitted_at, started_at, ended_at) > $2"                                    \
    " union select coalesce(number || '_[' || task_list || ']', id), number, part, raw_id, state, submitted_at,"       \
    "  started_at, ended_at from finished_jobs where cluster_id = $1 and ended_at > $2) jobs"

ControllerCopy controller_copy_find(Context *ctx, Id cluster_id) {
    Row row;
    if (!db_find(ctx,
                 "select *, coalesce(checked_at, watched_since) < $2 as is_stale from controller_copies"
                 " where cluster_id = $1",
                 PARAMS(DB_INT(cluster_id), DB_TIME(clock_now() - COPY_STALE_MS)), &row))
        return (ControllerCopy){0};
    return (ControllerCopy){
        .exists = !row_is_null(row, "manifest"),
        .taken_at = row_time(row, "taken_at"),
        .checked_at = row_time(row, "checked_at"),
        .size = row_int(row, "size"),
        .fault = row_text(row, row_is_null(row, "fault") ? "trouble" : "fault"),
        .is_failing = !row_is_null(row, "fault"),
        .is_stale = row_bool(row, "is_stale"),
        .manifest = row_text(row, "manifest"),
        .saved_at = row_time(row, "saved_at"),
        .next_job_id = row_int(row, "next_job_id"),
        .is_exact = row_bool(row, "is_exact"),
    };
}

// Adds "BEGINNING: 12, 13 and 5 more. ENDING", if any job meets the condition.
static void warn_of_jobs(Context *ctx, Preview *preview, DbParams params, const char *condition, const char *beginning,
                         const char *ending) {
    Rows rows = db_query(ctx,
                         text_format(ctx->arena,
                                     "select id, count(*) over () as total from " JOBS_SINCE
                                     " where %s group by id, number, part order by number, part limit %d",
                                     condition, NAMED_JOB_LIMIT),
                         params);
    TextList ids = {0};
    FOR_EACH_ROW (row, rows)
        text_list_add(ctx->arena, &ids, row_text(row, "id"));
    if (!ids.count)
        return;
    preview_add(ctx, &preview->warnings, "%s: %s. %s", beginning,
                text_name_first(ctx->arena, ids, row_int(rows_at(rows, 0), "total")), ending);
}

#define STRAYS_RUN_ON                                                                                                  \
    "Each runs on outside the queue, where it cannot start another step, and its workers stay drained."

static void preview_without_copy(Context *ctx, const Cluster *cluster, Preview *preview) {
    preview_add(ctx, &preview->warnings,
                "Drover has no copy of this controller's state. Unless Slurm still answers there, the new one starts "
                "with an empty queue and an empty accounting database, and without what root made by hand. The history "
                "in the console stays.");
    warn_of_jobs(ctx, preview, PARAMS(DB_INT(cluster->id), DB_TIME(1)), "ended_at is null and state = 'PENDING'",
                 "Waiting jobs that would be lost", "Their owners have to submit them again.");
    warn_of_jobs(ctx, preview, PARAMS(DB_INT(cluster->id), DB_TIME(1)), "ended_at is null and state <> 'PENDING'",
                 "Running jobs that the new controller would not know", STRAYS_RUN_ON);
}

static void preview_old_copy(Context *ctx, const Cluster *cluster, const ControllerCopy *copy, Preview *preview) {
    DbParams params = PARAMS(DB_INT(cluster->id), DB_TIME(copy->saved_at));
    const char *time = clock_iso(ctx->arena, copy->checked_at);
    preview_add(ctx, &preview->effects,
                "The queue, the history and the running jobs come back from the copy of %.10s %.8s UTC, unless Slurm "
                "still answers on the old controller and gives a newer one.",
                time, time + sizeof "2026-01-31");
    preview_add(ctx, &preview->warnings,
                "What was submitted or cancelled in the controller's last seconds may be known to nobody. Job ids will "
                "jump, so that none is given twice.");
    warn_of_jobs(ctx, preview, params, "submitted_at > $2 and ended_at is null and state = 'PENDING'",
                 "Submitted after the copy, and lost", "Their owners have to submit them again.");
    warn_of_jobs(ctx, preview, params, "started_at > $2 and ended_at is null and state <> 'PENDING'",
                 "Started after the copy", STRAYS_RUN_ON);
    warn_of_jobs(ctx, preview, params, "submitted_at <= $2 and ended_at > $2", "Ended after the copy",
                 "They come back held, or are cancelled again, and none runs unless it is released.");
}

// A copy that is being renewed gets no time in its sentence, or no confirmation would ever match its preview.
bool controller_copy_preview(Context *ctx, const Cluster *cluster, Preview *preview) {
    ControllerCopy copy = controller_copy_find(ctx, cluster->id);
    if (!copy.exists)
        preview_without_copy(ctx, cluster, preview);
    else if (copy.is_exact)
        preview_add(
            ctx, &preview->effects,
            "The queue, the history and the running jobs come back from the old controller's last, exact copy.");
    else if (copy.is_stale || copy.is_failing ||
             db_exists(ctx,
                       "select from snapshots where cluster_id = $1 and source = 'controller' and fault is not null",
                       PARAMS(DB_INT(cluster->id))))
        preview_old_copy(ctx, cluster, &copy, preview);
    else
        preview_add(ctx, &preview->effects,
                    "Slurm is stopped on the old controller for a last, exact copy, so the queue, the history and the "
                    "running jobs are all kept. If it no longer answers by then, the newest copy is used, and the "
                    "result says what that lacks.");
    return !failed(ctx);
}

// The cluster's row is locked against its end, which deletes the copy.
static bool add_row(Context *ctx, Id cluster_id) {
    return db_run(ctx,
                  "insert into controller_copies (cluster_id) select id from clusters where id = $1"
                  " and terminated_at is null and not exists (select from controller_copies where cluster_id = $1)"
                  " for share on conflict do nothing",
                  PARAMS(DB_INT(cluster_id)));
}

// In a transaction.
static bool lock_for(Context *ctx, const CopyDelivery *delivery) {
    return db_exists(ctx, "select from controller_copies where cluster_id = $1 and is_frozen = $2 for no key update",
                     PARAMS(DB_INT(delivery->cluster_id), DB_BOOL(delivery->is_last))) ||
           fail(ctx, ERROR_CONFLICT, "The controller is being replaced");
}

static const char *digests_of(Arena *arena, CopyChunkList chunks) {
    TextList digests = {0};
    FOR_EACH (chunk, chunks)
        text_list_add(arena, &digests, chunk->digest);
    return db_array(arena, digests);
}

static bool drop_other_chunks(Context *ctx, const CopyDelivery *delivery, CopyChunkList also_kept) {
    return db_run(ctx,
                  "delete from controller_copy_chunks where cluster_id = $1"
                  " and digest not in (select unnest($2::text[] || $3::text[]))",
                  PARAMS(DB_INT(delivery->cluster_id), digests_of(ctx->arena, delivery->manifest.chunks),
                         digests_of(ctx->arena, also_kept)));
}

static CopyChunkList missing_chunks(Context *ctx, const CopyDelivery *delivery) {
    CopyChunkList missing = {0};
    Rows rows = db_query(ctx,
                         "select min(place) - 1 as place from unnest($2::text[]) with ordinality named (digest, place)"
                         " where digest not in (select digest from controller_copy_chunks where cluster_id = $1)"
                         " group by digest order by 1",
                         PARAMS(DB_INT(delivery->cluster_id), digests_of(ctx->arena, delivery->manifest.chunks)));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &missing) = delivery->manifest.chunks.items[row_int(row, "place")];
    return missing;
}

static bool check_lineage(Context *ctx, const CopyDelivery *delivery, const ControllerCopy *copy, CopyManifest *kept) {
    if (!copy->exists || !copy_manifest_parse(ctx, copy->manifest, kept))
        return !failed(ctx);
    return text_equal(kept->lineage, delivery->manifest.lineage) ||
           delivery->asked_at - copy->checked_at > OLD_LINEAGE_MS ||
           fail(ctx, ERROR_CONFLICT,
                "The controller has started anew, with an empty queue or accounting database. The copy from before is "
                "kept for a day, and Replace brings it back");
}

bool controller_copy_begin(Context *ctx, const CopyDelivery *delivery, CopyChunkList *missing) {
    CopyManifest kept = {0};
    db_begin(ctx);
    if (add_row(ctx, delivery->cluster_id) && lock_for(ctx, delivery)) {
        ControllerCopy copy = controller_copy_find(ctx, delivery->cluster_id);
        if (check_lineage(ctx, delivery, &copy, &kept) && drop_other_chunks(ctx, delivery, kept.chunks))
            *missing = missing_chunks(ctx, delivery);
    }
    return db_end(ctx);
}

bool controller_copy_add_chunk(Context *ctx, const CopyDelivery *delivery, const CopyChunk *chunk, Bytes data) {
    if ((int64_t)data.size != chunk->size || !text_equal(secret_digest(ctx->arena, data), chunk->digest))
        return fail(ctx, ERROR_EXTERNAL, "A part of the copy arrived damaged");
    db_begin(ctx);
    if (lock_for(ctx, delivery))
        db_run(ctx, "insert into controller_copy_chunks values ($1, $2, $3, $4) on conflict do nothing",
               PARAMS(DB_INT(delivery->cluster_id), chunk->digest, DB_INT(chunk->size), secret_seal(ctx, data)));
    return db_end(ctx);
}

bool controller_copy_commit(Context *ctx, const CopyDelivery *delivery) {
    const CopyManifest *manifest = &delivery->manifest;
    db_begin(ctx);
    if (lock_for(ctx, delivery) && drop_other_chunks(ctx, delivery, (CopyChunkList){0})) {
        // By the stored sizes, since a manifest may give any size for a chunk that is here already.
        int64_t size = db_int(ctx, "select sum(size) from controller_copy_chunks where cluster_id = $1",
                              PARAMS(DB_INT(delivery->cluster_id)));
        if (missing_chunks(ctx, delivery).count || size > manifest->size)
            fail(ctx, ERROR_EXTERNAL, "The copy that arrived is not the one that the controller described");
        else
            db_run(ctx,
                   "update controller_copies set manifest = $2, size = $3, taken_at = $4, checked_at = $4,"
                   " saved_at = $5, next_job_id = $6, is_exact = $7, trouble = $8, fault = null,"
                   " later_jobs = null where cluster_id = $1",
                   PARAMS(DB_INT(delivery->cluster_id), manifest->text, DB_INT(manifest->size),
                          DB_TIME(delivery->asked_at), DB_TIME(manifest->saved_at), DB_INT(manifest->next_job_id),
                          DB_BOOL(delivery->is_last), manifest->trouble));
    }
    return db_end(ctx);
}

bool controller_copy_note_current(Context *ctx, Id cluster_id, Time asked_at) {
    return db_run(ctx, "update controller_copies set checked_at = $2 where cluster_id = $1 and not is_frozen",
                  PARAMS(DB_INT(cluster_id), DB_TIME(asked_at)));
}

bool controller_copy_note_fault(Context *ctx, Id cluster_id, const char *fault) {
    return add_row(ctx, cluster_id) &&
           db_run(ctx,
                  "update controller_copies set fault = $2 where cluster_id = $1 and not is_frozen"
                  " and fault is distinct from $2",
                  PARAMS(DB_INT(cluster_id), fault));
}

bool controller_copy_freeze(Context *ctx, Id cluster_id) {
    return add_row(ctx, cluster_id) &&
           db_run(ctx, "update controller_copies set is_frozen = true where cluster_id = $1",
                  PARAMS(DB_INT(cluster_id)));
}

bool controller_copy_end_exactness(Context *ctx, Id cluster_id) {
    return db_run(ctx, "update controller_copies set is_exact = false where cluster_id = $1",
                  PARAMS(DB_INT(cluster_id)));
}

bool controller_copy_thaw(Context *ctx, Id cluster_id, int64_t next_job_id) {
    return db_run(ctx,
                  "update controller_copies set is_frozen = false, is_exact = false, later_jobs = null,"
                  " next_job_id = greatest(next_job_id, $2) where cluster_id = $1",
                  PARAMS(DB_INT(cluster_id), DB_INT(next_job_id)));
}

bool controller_copy_read_chunk(Context *ctx, Id cluster_id, const char *digest, Bytes *data) {
    Row row;
    if (!db_find(ctx, "select sealed_data from controller_copy_chunks where cluster_id = $1 and digest = $2",
                 PARAMS(DB_INT(cluster_id), digest), &row))
        return fail(ctx, ERROR_CONFLICT, "The database lacks a part of the controller's copy");
    return secret_open(ctx, row_text(row, "sealed_data"), data);
}

const char *controller_copy_later_jobs(Context *ctx, Id cluster_id) {
    Time saved_at = controller_copy_find(ctx, cluster_id).saved_at;
    TextList answer = db_texts(
        ctx,
        "update controller_copies set later_jobs = coalesce(later_jobs, (select string_agg(concat_ws(' ', 'job',"
        "  id, raw_id, state, extract(epoch from submitted_at)::bigint), E'\\n') from " JOBS_SINCE "), '')"
        " where cluster_id = $1 returning later_jobs",
        PARAMS(DB_INT(cluster_id), DB_TIME(saved_at ? saved_at - MINUTE_MS : 0)));
    return answer.count ? answer.items[0] : "";
}

int64_t controller_copy_highest_job_id(Context *ctx, Id cluster_id) {
    return db_int(ctx,
                  "select greatest((select max(greatest(number, raw_id)) from live_jobs where cluster_id = $1),"
                  " (select max(greatest(number, raw_id)) from finished_jobs where cluster_id = $1),"
                  " (select next_job_id - 1 from controller_copies where cluster_id = $1), 0)",
                  PARAMS(DB_INT(cluster_id)));
}

bool controller_copy_delete(Context *ctx, Id cluster_id) {
    return db_run(ctx, "delete from controller_copies where cluster_id = $1", PARAMS(DB_INT(cluster_id)));
}
