#include "support/scratch.h"

#include "providers/local/image.h"

static const char *folder_of(Context *ctx, const char *name, const char *release, const char *packages) {
    return image_folder(ctx, &(LocalImage){name, release, text_words(ctx->arena, packages)});
}

static void test_an_image_is_cached_by_its_content(void **state) {
    Context *ctx = *state;
    const char *folder = folder_of(ctx, "first", "trixie", "munge slurmd");
    assert_not_failed(ctx);
    assert_string_equal(folder, folder_of(ctx, "second", "trixie", "slurmd munge"));
    assert_string_not_equal(folder, folder_of(ctx, "first", "trixie", "munge slurmd less"));
    assert_string_not_equal(folder, folder_of(ctx, "first", "bookworm", "munge slurmd"));
}

static void test_a_release_is_one_word(void **state) {
    Context *ctx = *state;
    assert_null(folder_of(ctx, "odd", "../trixie", ""));
    assert_string_equal(ctx->error.message, "The image odd must name a Debian release, such as trixie");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_an_image_is_cached_by_its_content),
        SCRATCH_TEST(test_a_release_is_one_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
