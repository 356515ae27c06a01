// The ways in for whoever has the state folder.
#include <stdio.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "model/access/api_token.h"

static const User *named_user(Context *ctx, const char *name) {
    if (name)
        return user_find(ctx, name);
    fail(ctx, ERROR_MALFORMED, "--user is required");
    return NULL;
}

static int print_line(const char *text) {
    return text && puts(text) >= 0 && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_password_link(Context *ctx, int argc, char **argv) {
    const char *name = NULL;
    bool only_if_unset = false;
    const Option options[] = {{"user", &name, NULL}, {"if-unset", NULL, &only_if_unset}, {0}};
    const User *user = options_read(ctx, argc, argv, options) ? named_user(ctx, name) : NULL;
    if (!user)
        return EXIT_FAILURE;
    return only_if_unset && user->has_password ? EXIT_SUCCESS : print_line(password_link_create(ctx, user));
}

int command_token(Context *ctx, int argc, char **argv) {
    const char *name = NULL;
    const char *label = "command line";
    const char *days_text = NULL;
    int64_t days = 0;
    if (argc < 2 || !text_equal(argv[1], "create"))
        fail(ctx, ERROR_MALFORMED, "Say what to do with a token");
    else
        options_read(ctx, argc - 1, argv + 1,
                     (Option[]){{"user", &name, NULL}, {"name", &label, NULL}, {"days", &days_text, NULL}, {0}});
    if (days_text && !text_to_int(days_text, 1, API_TOKEN_DAYS_LIMIT, &days))
        fail(ctx, ERROR_MALFORMED, "--days must be a whole number from 1 to %d", API_TOKEN_DAYS_LIMIT);
    const User *user = failed(ctx) ? NULL : named_user(ctx, name);
    return user ? print_line(api_token_create(ctx, user, label, days ? ctx->now + days * DAY_MS : 0)) : EXIT_FAILURE;
}
