// What the runners do, and where.
#include <stdio.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "model/installation/local_host.h"
#include "runner/engine/kinds.h"

int command_operations(Context *ctx, int argc, char **argv) {
    if (!options_read(ctx, argc, argv, (Option[]){{0}}))
        return EXIT_FAILURE;
    KindList kinds = kinds_list(ctx->arena);
    FOR_EACH (kind, kinds) {
        for (size_t s = 0; s < kind->step_count; s++)
            printf("%s step %s %s\n", kind->name, kind->steps[s].name, kind->steps[s].title);
        if (kind->undo.perform)
            printf("%s undo %s %s\n", kind->name, kind->undo.name, kind->undo.title);
    }
    return EXIT_SUCCESS;
}

int command_local_host(Context *ctx, int argc, char **argv) {
    bool takes = false;
    LocalHost host;
    if (!options_read(ctx, argc, argv, (Option[]){{"take-over", NULL, &takes}, {0}}) ||
        (takes && !local_host_take(ctx)))
        return EXIT_FAILURE;
    if (local_host_find(ctx, &host))
        printf("Local nodes and volumes are in %s on %s, which is %s.\n", host.home, host.name,
               local_host_is_here(ctx) ? "this home" : "another home");
    else if (!failed(ctx))
        puts("No runner has started yet. The first one gets the local nodes and volumes.");
    return EXIT_SUCCESS;
}
