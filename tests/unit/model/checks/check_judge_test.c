#include "model/checks/check_judge.h"

#include <string.h>

#include "support/scratch.h"

// A cluster is spelt with a letter for each worker: . is sound, s slow and x unable to connect.
static double speed_of(const char *cluster, const char *name) {
    char kind = cluster[name[0] - 'a'];
    return kind == '.' ? 400 : kind == 's' ? 200 : 0;
}

static Measurement measure(double bandwidth) {
    return bandwidth ? (Measurement){OUTCOME_SOUND, bandwidth, NULL, NULL}
                     : (Measurement){OUTCOME_ERROR, 0, "No connection", NULL};
}

static TextList names_of(Arena *arena, size_t count) {
    TextList names = {0};
    for (size_t i = 0; i < count; i++)
        text_list_format(arena, &names, "%c", (char)('a' + i));
    return names;
}

// A letter for each: passed, warning, failed or not run.
static const char *verdicts(Arena *arena, const Findings *findings, TextList workers, CheckTest test) {
    char *letters = ARENA_ARRAY(arena, char, workers.count + 1);
    for (size_t i = 0; i < workers.count; i++)
        letters[i] = "pwfn"[judge_worker(arena, findings, workers.items[i], test).verdict];
    return letters;
}

static const char *judge_alone(void **state, const char *cluster, Yardstick yardstick) {
    Arena *arena = ((Context *)*state)->arena;
    TextList names = names_of(arena, strlen(cluster));
    Findings findings = {.yardsticks[TEST_NCCL] = yardstick};
    FOR_EACH_TEXT (name, names)
        *LIST_PUSH(arena, &findings.trials) = (Trial){name, .of[TEST_NCCL] = measure(speed_of(cluster, name))};
    judge_prepare(arena, &findings);
    return verdicts(arena, &findings, names, TEST_NCCL);
}

// The first so many workers are the subjects.
static const char *judge_pairs(void **state, const char *cluster, size_t count, Yardstick yardstick) {
    Arena *arena = ((Context *)*state)->arena;
    TextList subjects = names_of(arena, count);
    Findings findings = {.yardsticks[TEST_RDMA] = yardstick};
    for (int round = 0;; round++) {
        assert_in_range(round, 0, 8);
        judge_prepare(arena, &findings);
        TrialList pairs = judge_next_pairs(arena, &findings, subjects, names_of(arena, strlen(cluster)));
        if (!pairs.count)
            return verdicts(arena, &findings, subjects, TEST_RDMA);
        TextList busy = {0};
        FOR_EACH (pair, pairs) {
            assert_false(text_list_has(busy, pair->worker) || text_list_has(busy, pair->partner));
            text_list_add(arena, &busy, pair->worker);
            text_list_add(arena, &busy, pair->partner);
            double one = speed_of(cluster, pair->worker);
            double other = speed_of(cluster, pair->partner);
            pair->of[TEST_NCCL_PAIR].outcome = OUTCOME_SKIPPED;
            pair->of[TEST_RDMA] = measure(one < other ? one : other);
            *LIST_PUSH(arena, &findings.trials) = *pair;
        }
    }
}

static void a_worker_is_held_against_its_peers_and_a_floor_that_others_meet(void **state) {
    assert_string_equal(judge_alone(state, ".s.x", (Yardstick){0}), "pfpn");
    assert_string_equal(judge_alone(state, "s", (Yardstick){0}), "p");
    assert_string_equal(judge_alone(state, "s", (Yardstick){.floor = 300, .floor_was_met = true}), "f");
}

static void a_floor_that_most_miss_fails_nobody(void **state) {
    assert_string_equal(judge_alone(state, "...", (Yardstick){.floor = 460}), "www");
    assert_string_equal(judge_alone(state, "..s", (Yardstick){.floor = 460}), "wwf");
    assert_string_equal(judge_alone(state, ".", (Yardstick){.floor = 460}), "w");
}

static void one_bad_worker_is_found_wherever_it_is(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    for (int size = 3; size <= 9; size++)
        for (int place = 0; place < 2 * size; place++) {
            char *cluster = text_format(arena, "%.*s", size, ".........");
            char *expected = text_format(arena, "%.*s", size, "ppppppppp");
            cluster[place / 2] = place % 2 ? 's' : 'x';
            expected[place / 2] = 'f';
            assert_string_equal(judge_pairs(state, cluster, (size_t)size, (Yardstick){0}), expected);
        }
}

static void two_bad_workers_get_no_sound_one_blamed(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    for (int size = 4; size <= 8; size++)
        for (int first = 0; first < size; first++)
            for (int second = first + 1; second < size; second++) {
                char *cluster = text_format(arena, "%.*s", size, "........");
                char *expected = text_format(arena, "%.*s", size, "pppppppp");
                cluster[first] = cluster[second] = 's';
                expected[first] = expected[second] = 'f';
                assert_string_equal(judge_pairs(state, cluster, (size_t)size, (Yardstick){.floor = 300}), expected);
            }
}

static void a_lone_subject_borrows_partners_that_prove_themselves(void **state) {
    Figure earlier[] = {{"b", 400}, {"c", 400}};
    assert_string_equal(judge_pairs(state, "s..", 1, (Yardstick){.earlier = {earlier, 2, 2}}), "f");
    assert_string_equal(judge_pairs(state, ".s.", 1, (Yardstick){.earlier = {earlier, 2, 2}}), "p");
    assert_string_equal(judge_pairs(state, "x..", 1, (Yardstick){0}), "f");
    assert_string_equal(judge_pairs(state, ".", 1, (Yardstick){0}), "n");
}

static void nobody_is_blamed_without_a_sound_partner(void **state) {
    Figure earlier[] = {{"a", 400}, {"b", 400}};
    assert_string_equal(judge_pairs(state, "s.", 2, (Yardstick){.earlier = {earlier, 2, 2}}), "ww");
    assert_string_equal(judge_pairs(state, "xxxxxx", 6, (Yardstick){0}), "nnnnnn");
    assert_string_equal(judge_pairs(state, "ssss", 4, (Yardstick){.floor = 300}), "wwww");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_worker_is_held_against_its_peers_and_a_floor_that_others_meet),
        SCRATCH_TEST(a_floor_that_most_miss_fails_nobody),
        SCRATCH_TEST(one_bad_worker_is_found_wherever_it_is),
        SCRATCH_TEST(two_bad_workers_get_no_sound_one_blamed),
        SCRATCH_TEST(a_lone_subject_borrows_partners_that_prove_themselves),
        SCRATCH_TEST(nobody_is_blamed_without_a_sound_partner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
