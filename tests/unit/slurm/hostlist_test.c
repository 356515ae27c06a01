// The expected names are what `scontrol show hostnames` and `show hostlist` of Slurm 24.11 print.
#include "slurm/hostlist.h"

#include "support/scratch.h"

static void expands_like_scontrol(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"gpu-[001-002]", "gpu-001 gpu-002"},
        {"a,b[1,3]", "a b1 b3"},
        {"n[1-2]c[01-02]", "n1c01 n1c02 n2c01 n2c02"},
        {"a[1-2]b[1-2]c[1-2]", "a1b1c1 a1b1c2 a2b1c1 a2b1c2 a1b2c1 a1b2c2 a2b2c1 a2b2c2"},
        {"n[1-2][3-4]", "n13 n14 n23 n24"},
        {"n[1-2].lab", "n1.lab n2.lab"},
        {"n[8-010]", "n8 n9 n10"},
        {"a,,b c,a", "a b c a"},
        {"10.0.0.[1-2]", "10.0.0.1 10.0.0.2"},
        {"", ""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        TextList names;
        assert_true(hostlist_expand(ctx, "nodes", CASES[i][0], 8, &names));
        assert_string_equal(text_join(ctx->arena, names, " "), CASES[i][1]);
    }
}

static void refuses_what_is_malformed_or_too_long(void **state) {
    Context *ctx = *state;
    static const char *const CASES[] = {
        "n[1-999999999]", "n[1-3]c[1-3]", "n[1-8],m", "n[2-1]", "n[]",    "n[1,]",
        "n[1-2",          "n[",           "n1]",      "n[a-b]", "n[[1]]", "n[99999999999999999999]",
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        TextList names;
        assert_false(hostlist_expand(ctx, "nodes", CASES[i], 8, &names));
        Error error = error_take(ctx);
        assert_non_null(error_in_field(&error, "nodes"));
    }
}

static void compresses_like_scontrol(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"n1 n2 n3 n5 m1 n6", "n[1-3,5],m1,n6"},
        {"n9 n10 n011 n012", "n[9-10,011-012]"},
        {"n08 n09 n10", "n[08-10]"},
        {"a b1 b", "a,b1,b"},
        {"n3 n2 n2", "n[3,2,2]"},
        {"n1 n02", "n[1,02]"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(hostlist_compress(ctx->arena, text_words(ctx->arena, CASES[i][0])), CASES[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(expands_like_scontrol),
        SCRATCH_TEST(refuses_what_is_malformed_or_too_long),
        SCRATCH_TEST(compresses_like_scontrol),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
