// What this build has, printed from its tables.
#include <stdio.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "commands/options.h"
#include "manual/yaml_tree.h"
#include "model/clusters/action.h"
#include "web/installation/openapi.h"
#include "web/site.h"

static const Option NO_OPTIONS[] = {{0}};

int command_routes(Context *ctx, int argc, char **argv) {
    if (!options_read(ctx, argc, argv, NO_OPTIONS))
        return EXIT_FAILURE;
    RouteList routes = site_open(ctx->arena).routes;
    FOR_EACH (route, routes)
        printf("%s %s %s\n", route->method, route->pattern, access_name(route->access));
    return EXIT_SUCCESS;
}

int command_openapi(Context *ctx, int argc, char **argv) {
    if (!options_read(ctx, argc, argv, NO_OPTIONS))
        return EXIT_FAILURE;
    printf("# Written by `drover openapi`, from the tables in webapp/web. `make docs` brings it up to date.\n%s",
           yaml_tree_print(ctx->arena, openapi_describe(ctx->arena, site_open(ctx->arena).routes)));
    return EXIT_SUCCESS;
}

static const char *statuses_of(Arena *arena, const Action *action) {
    TextList labels = {0};
    for (ClusterStatus status = STATUS_CREATING; status < STATUS_DELETED; status++)
        if (action->statuses & IN_STATUS(status))
            text_list_add(arena, &labels, status_info(status)->label);
    return text_join(arena, labels, ", ");
}

static const char *conditions_of(Arena *arena, const Action *action) {
    Buffer conditions = {.arena = arena};
    if (action->for_whom || action->once)
        buffer_format(&conditions, "Available %s%s%s. ", text_or(action->for_whom, ""),
                      action->for_whom && action->once ? ", " : "", text_or(action->once, ""));
    if (action->needs)
        buffer_format(&conditions, "It needs %s. ", action->needs);
    return buffer_text(&conditions);
}

int command_actions(Context *ctx, int argc, char **argv) {
    if (!options_read(ctx, argc, argv, NO_OPTIONS))
        return EXIT_FAILURE;
    puts("| Action | Least role | Statuses | Conditions |\n|---|---|---|---|");
    for (const Action *action = ACTIONS; action < ACTIONS + ACTION_COUNT; action++)
        printf("| %s%s | %s | %s | %s|\n", action->label, action->of_worker ? ", in a worker's drawer" : "",
               role_name(action->role), statuses_of(ctx->arena, action), conditions_of(ctx->arena, action));
    return EXIT_SUCCESS;
}
