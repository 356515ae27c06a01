#include "model/clusters/controller_copy.h"

#include <string.h>

#include "base/secret.h"
#include "db/db.h"
#include "model/installation/secret_rotation.h"
#include "support/database.h"

static const char *const PIECES[] = {"queue", "settings", "history", "accounts", "recent"};

static void add_cluster(Context *ctx) {
    db_run_script(ctx,
                  "set session_replication_role = replica;"
                  "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)"
                  " values (1, 'lab', 'running', 1, 1, 2, 1, now());"
                  "reset session_replication_role");
    secret_make_key(ctx);
    assert_not_failed(ctx);
}

// The queue's one chunk holds `queue`, and each other piece's holds its name.
static const char *content_of(const char *piece, const char *queue) {
    return text_equal(piece, "queue") ? queue : piece;
}

static const char *manifest_text(Context *ctx, const char *lineage, const char *queue) {
    Buffer text = {.arena = ctx->arena};
    buffer_format(&text, "lineage %s\nsaved 5000\nnext 7\n", lineage);
    for (size_t i = 0; i < COUNT_OF(PIECES); i++) {
        Bytes content = bytes_of(content_of(PIECES[i], queue));
        buffer_format(&text, "chunk %s %s %zu\n", PIECES[i], secret_digest(ctx->arena, content), content.size);
    }
    buffer_add(&text, "end\n");
    return buffer_text(&text);
}

static CopyDelivery delivery_of(Context *ctx, const char *lineage, const char *queue) {
    CopyDelivery delivery = {.cluster_id = 1, .asked_at = clock_now()};
    assert_true(copy_manifest_parse(ctx, manifest_text(ctx, lineage, queue), &delivery.manifest));
    return delivery;
}

// Gives the number of chunks that had to be sent.
static size_t deliver(Context *ctx, const CopyDelivery *delivery, const char *queue) {
    CopyChunkList missing = {0};
    controller_copy_begin(ctx, delivery, &missing);
    FOR_EACH (chunk, missing)
        controller_copy_add_chunk(ctx, delivery, chunk, bytes_of(content_of(chunk->piece, queue)));
    controller_copy_commit(ctx, delivery);
    return missing.count;
}

static size_t take(Context *ctx, const char *lineage, const char *queue) {
    CopyDelivery delivery = delivery_of(ctx, lineage, queue);
    return deliver(ctx, &delivery, queue);
}

static void assert_kept_queue(Context *ctx, const char *queue) {
    CopyManifest manifest;
    Bytes data;
    assert_true(copy_manifest_parse(ctx, controller_copy_find(ctx, 1).manifest, &manifest));
    assert_true(controller_copy_read_chunk(ctx, 1, manifest.chunks.items[0].digest, &data));
    assert_string_equal(data.data, queue);
}

static void assert_refused(Context *ctx, const char *words) {
    assert_true(failed(ctx));
    assert_non_null(strstr(error_take(ctx).message, words));
}

static void only_what_changed_is_fetched_and_the_rest_is_dropped(void **state) {
    Context *ctx = *state;
    add_cluster(ctx);
    assert_int_equal(take(ctx, "a", "one"), 5);
    assert_int_equal(take(ctx, "a", "two"), 1);
    assert_kept_queue(ctx, "two");
    assert_int_equal(db_int(ctx, "select count(*) from controller_copy_chunks", NO_PARAMS), 5);
}

static void a_partial_damaged_or_new_state_replaces_nothing(void **state) {
    Context *ctx = *state;
    add_cluster(ctx);
    take(ctx, "a", "one");
    CopyDelivery delivery = delivery_of(ctx, "a", "two");
    controller_copy_commit(ctx, &delivery);
    assert_refused(ctx, "not the one");
    deliver(ctx, &delivery, "tw0");
    assert_refused(ctx, "damaged");
    take(ctx, "b", "empty");
    assert_refused(ctx, "started anew");
    assert_kept_queue(ctx, "one");

    db_run_script(ctx, "update controller_copies set checked_at = now() - interval '25 hours'");
    assert_true(controller_copy_find(ctx, 1).is_stale);
    take(ctx, "b", "new");
    assert_kept_queue(ctx, "new");
}

static void a_frozen_copy_takes_only_the_last_one(void **state) {
    Context *ctx = *state;
    add_cluster(ctx);
    take(ctx, "a", "one");
    controller_copy_freeze(ctx, 1);
    take(ctx, "a", "two");
    assert_refused(ctx, "being replaced");
    CopyDelivery last = delivery_of(ctx, "a", "last");
    last.is_last = true;
    deliver(ctx, &last, "last");
    assert_true(controller_copy_find(ctx, 1).is_exact);
    controller_copy_thaw(ctx, 1, 20000);
    assert_false(controller_copy_find(ctx, 1).is_exact);
    assert_int_equal(controller_copy_highest_job_id(ctx, 1), 19999);
}

static void the_copy_is_sealed_anew_with_the_key(void **state) {
    Context *ctx = *state;
    Resealing outcome;
    add_cluster(ctx);
    take(ctx, "a", "one");
    assert_true(secret_rotation_run(ctx, &outcome) && secret_rotation_run(ctx, &outcome));
    assert_kept_queue(ctx, "one");
}

static void a_manifest_must_be_whole_and_within_the_limit(void **state) {
    Context *ctx = *state;
    CopyManifest manifest;
    const char *whole = manifest_text(ctx, "a", "one");
    const char *cut = text_slice(ctx->arena, whole, strlen(whole) - strlen("end\n"));
    copy_manifest_parse(ctx, cut, &manifest);
    assert_refused(ctx, "cannot be read");
    copy_manifest_parse(ctx, "lineage a\nsaved 1\nnext 1\nend", &manifest);
    assert_refused(ctx, "lacks the piece \"queue\"");
    Buffer large = {.arena = ctx->arena};
    buffer_add(&large, cut);
    for (int i = 0; i < COPY_SIZE_LIMIT / COPY_CHUNK_LIMIT; i++)
        buffer_format(&large, "chunk history %064d %d\n", i, COPY_CHUNK_LIMIT);
    buffer_add(&large, "end");
    copy_manifest_parse(ctx, buffer_text(&large), &manifest);
    assert_refused(ctx, "limit of 1 GiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(only_what_changed_is_fetched_and_the_rest_is_dropped),
        DATABASE_TEST(a_partial_damaged_or_new_state_replaces_nothing),
        DATABASE_TEST(a_frozen_copy_takes_only_the_last_one),
        DATABASE_TEST(the_copy_is_sealed_anew_with_the_key),
        DATABASE_TEST(a_manifest_must_be_whole_and_within_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
