#include "support/scratch.h"

#include <string.h>

#include "base/files.h"
#include "base/settings.h"
#include "providers/local/ids.h"

static const char RANGES[] = "# granted by useradd\n"
                             "researcher10:100000:65536\n"
                             "researcher1:165536:1000\n"
                             "researcher1:nonsense\n"
                             "researcher1:200000:131072\r\n"
                             "1002:400000:65536";

static void test_the_first_range_that_is_large_enough_is_taken(void **state) {
    const Context *ctx = *state;
    assert_int_equal(ids_find_range(ctx->arena, RANGES, "researcher1", 1001, 0), 200000);
    assert_int_equal(ids_find_range(ctx->arena, RANGES, "researcher2", 1002, 0), 400000);
    assert_int_equal(ids_find_range(ctx->arena, RANGES, "researcher3", 1003, 0), 0);
    assert_int_equal(ids_find_range(ctx->arena, NULL, "researcher1", 1001, 0), 0);
}

static void test_stored_ids_must_lie_wholly_in_a_range(void **state) {
    const Context *ctx = *state;
    assert_int_equal(ids_find_range(ctx->arena, RANGES, "researcher1", 1001, 265536), 265536);
    assert_int_equal(ids_find_range(ctx->arena, RANGES, "researcher1", 1001, 265537), 0);
    assert_int_equal(ids_find_range(ctx->arena, RANGES, "researcher1", 1001, 100000), 0);
}

static void test_a_map_that_would_include_the_hosts_root_is_refused(void **state) {
    Context *ctx = *state;
    IdMap map;
    assert_true(folder_make(ctx, home_path(ctx, "local"), 0700));
    assert_true(file_write(ctx, home_path(ctx, "local/ids"), bytes_of("0 0\n"), 0600));
    assert_false(ids_load(ctx, &map));
    assert_non_null(strstr(ctx->error.message, "local/ids must hold"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_the_first_range_that_is_large_enough_is_taken),
        SCRATCH_TEST(test_stored_ids_must_lie_wholly_in_a_range),
        SCRATCH_TEST(test_a_map_that_would_include_the_hosts_root_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
