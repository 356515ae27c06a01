#include "support/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/settings.h"

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

static void remove_home(void *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

int scratch_set_up(void **state) {
    Context *ctx = context_new(NULL, NULL);
    char *home = text_format(ctx->arena, "%s/home.XXXXXX", text_or(getenv("TMPDIR"), "/tmp"));
    assert_non_null(mkdtemp(home));
    arena_defer(ctx->arena, remove_home, home);
    setenv("DROVER_HOME", home, 1);
    ctx->settings = settings_load(ctx);
    assert_not_failed(ctx);
    *state = ctx;
    return 0;
}

int scratch_tear_down(void **state) {
    context_free(*state);
    return 0;
}
