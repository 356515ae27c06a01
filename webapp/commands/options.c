#include "commands/options.h"

#include <getopt.h>

bool options_read(Context *ctx, int argc, char **argv, const Option *options) {
    LIST_OF(struct option) table = {0};
    for (const Option *option = options; option->name; option++)
        *LIST_PUSH(ctx->arena, &table) =
            (struct option){.name = option->name, .has_arg = option->value ? required_argument : no_argument};
    *LIST_PUSH(ctx->arena, &table) = (struct option){0};

    opterr = 0;
    optind = 0;
    for (int index = 0, found; (found = getopt_long(argc, argv, ":", table.items, &index)) != -1;) {
        if (found)
            return fail(ctx, ERROR_MALFORMED, "%s %s", argv[optind - 1],
                        found == ':' ? "needs a value" : "is not an option");
        if (options[index].value)
            *options[index].value = optarg;
        if (options[index].given)
            *options[index].given = true;
    }
    return optind >= argc || fail(ctx, ERROR_MALFORMED, "Unexpected \"%s\"", argv[optind]);
}

bool options_read_role(Context *ctx, int argc, char **argv, bool *web, bool *runner) {
    const char *role = NULL;
    options_read(ctx, argc, argv, (Option[]){{"role", &role, NULL}, {0}});
    *web = !role || text_equal(role, "web");
    *runner = !role || text_equal(role, "runner");
    return !failed(ctx) && (*web || *runner || fail(ctx, ERROR_MALFORMED, "--role must be web or runner"));
}
