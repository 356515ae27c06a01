#include <stdlib.h>
#include <unistd.h>

#include "base/installation.h"
#include "base/log.h"
#include "base/settings.h"
#include "base/template.h"
#include "commands/commands.h"
#include "commands/database.h"
#include "commands/options.h"
#include "commands/supervisor.h"
#include "http/server.h"
#include "model/installation/local_host.h"
#include "runner/engine/runner.h"
#include "web/site.h"

static const Option NO_OPTIONS[] = {{0}};

typedef struct {
    const Settings *settings;
    Site site;
    int listener; // -1 without web workers
} Shared;

static int run_web_worker(void *argument) {
    const Shared *shared = argument;
    return server_work(shared->settings, shared->listener, &shared->site);
}

static int run_runner(void *argument) {
    const Shared *shared = argument;
    if (shared->listener >= 0)
        close(shared->listener);
    return runner_main(shared->settings);
}

int command_serve(Context *ctx, int argc, char **argv) {
    bool web;
    bool runner;
    options_read_role(ctx, argc, argv, &web, &runner);
    if (failed(ctx) || !database_prepare(ctx) || !template_load_all(ctx, "console") || !template_load_all(ctx, "node"))
        return EXIT_FAILURE;
    if (runner && !local_host_offer(ctx))
        return EXIT_FAILURE;
    db_close(ctx->db);
    ctx->db = NULL;

    Shared shared = {
        .settings = ctx->settings, .site = site_open(ctx->arena), .listener = web ? server_listen(ctx) : -1};
    if (failed(ctx))
        return EXIT_FAILURE;
    LIST_OF(Service) services = {0};
    for (int64_t i = 0; web && i < ctx->settings->web_workers; i++)
        *LIST_PUSH(ctx->arena, &services) = (Service){"web", run_web_worker, &shared};
    if (runner)
        *LIST_PUSH(ctx->arena, &services) = (Service){"runner", run_runner, &shared};
    log_info("serving as %s", !runner ? "web" : web ? "web and runner" : "runner");
    installation_announce_ready();
    supervisor_run(ctx, services.items, services.count);
    log_info("stopped");
    return EXIT_SUCCESS;
}

int command_migrate(Context *ctx, int argc, char **argv) {
    return options_read(ctx, argc, argv, NO_OPTIONS) && database_prepare(ctx) ? EXIT_SUCCESS : EXIT_FAILURE;
}
