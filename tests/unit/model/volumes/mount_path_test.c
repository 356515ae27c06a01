#include "support/scratch.h"

#include <string.h>

#include "model/volumes/mount_path.h"

static void accepts_ordinary_paths(void **state) {
    Context *ctx = *state;
    const char *const paths[] = {"/shared2", "/mnt/data.v2", "/home", "/etcetera", "/scratch/..hidden"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        assert_true(mount_path_check(ctx, "path", paths[i], text_words(ctx->arena, "/shared")));
}

static void refuses_with_the_reason(void **state) {
    Context *ctx = *state;
    const char *const cases[][2] = {
        {"", "Mount path is required"},
        {"data", "start with /"},
        {"/", "below /"},
        {"/a//b", "single slashes"},
        {"/a/", "end with a slash"},
        {"/a b", "spaces"},
        {"/etc", "system folder"},
        {"/var/lib/x", "system folder"},
        {"/shared/../etc", ". or .."},
        {"/a/.", ". or .."},
        {"/a;id", "only the letters"},
        {"/shared", "already mounted"},
        {"/shared/data", "inside another"},
        {"/mnt", "inside another"},
        {text_format(ctx->arena, "/%0200d", 0), "at most 200"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(mount_path_check(ctx, "path", cases[i][0], text_words(ctx->arena, "/shared /mnt/a")));
        const char *message = error_take(ctx).message;
        if (!strstr(message, cases[i][1]))
            fail_msg("%s: \"%s\" lacks \"%s\"", cases[i][0], message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(accepts_ordinary_paths),
        SCRATCH_TEST(refuses_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
