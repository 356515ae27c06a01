#include "support/scratch.h"

#include <string.h>

#include "base/process.h"
#include "remote/bundle.h"

static void tar_reads_every_size_back(void **state) {
    Context *ctx = *state;
    static const size_t SIZES[] = {0, 1, 511, 512, 513, 5000};
    char content[5000];
    for (size_t i = 0; i < sizeof content; i++)
        content[i] = (char)i;
    Buffer bundle = {.arena = ctx->arena};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        bundle_add(&bundle, text_format(ctx->arena, "data/%zu", i), (Bytes){content, SIZES[i]});
    bundle_close(&bundle);
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        Process tar = {.arguments = ARGUMENTS("tar", "-xO", text_format(ctx->arena, "data/%zu", i)),
                       .input = buffer_bytes(&bundle)};
        assert_true(process_run(ctx, &tar));
        assert_int_equal(tar.output.size, SIZES[i]);
        assert_memory_equal(tar.output.data, content, SIZES[i]);
    }
}

static void a_shipped_folder_comes_whole_with_executable_scripts(void **state) {
    Context *ctx = *state;
    Buffer bundle = {.arena = ctx->arena};
    assert_true(bundle_add_shipped(ctx, &bundle, "kit", "kit"));
    bundle_close(&bundle);
    Process tar = {.arguments = ARGUMENTS("tar", "-tv", "kit/services/slurmd.sh"), .input = buffer_bytes(&bundle)};
    assert_true(process_run(ctx, &tar));
    assert_true(text_starts_with(tar.output.data, "-rwxr-xr-x"));

    assert_false(bundle_add_shipped(ctx, &bundle, "script.sh", "steps/missing.sh"));
    assert_non_null(strstr(ctx->error.message, "steps/missing.sh"));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(tar_reads_every_size_back),
                                       SCRATCH_TEST(a_shipped_folder_comes_whole_with_executable_scripts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
