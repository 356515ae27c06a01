#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/settings.h"
#include "commands/commands.h"
#include "db/db.h"
#include "providers/local/local.h"

enum {
    EXIT_USAGE = 2
};

typedef struct {
    const char *name;
    int (*run)(Context *ctx, int argc, char **argv);
    bool needs_database;
    const char *usage;
    const char *summary;
} Command;

static const Command COMMANDS[] = {
    {"serve", command_serve, true, "[--role web|runner]", "Run the web workers and the job runner"},
    {"migrate", command_migrate, true, "", "Bring the database up to date"},
    {"password-link", command_password_link, true, "--user NAME [--if-unset]",
     "Print a link that sets a password once"},
    {"token", command_token, true, "create --user NAME [--name TEXT] [--days N]", "Print a new API token"},
    {"image", command_image, false, "build [NAME...]", "Build images for local nodes"},
    {"local", local_command, false, "check|list|enter|stop|wipe", "Look after this home's local nodes"},
    {"local-host", command_local_host, true, "[--take-over]",
     "Say which host has the local nodes, or make it this one"},
    {"operations", command_operations, false, "", "Print the steps of each kind of operation"},
    {"routes", command_routes, false, "", "Print the route table"},
};

static void print_usage(FILE *stream) {
    fputs("Usage: drover COMMAND\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %s %s\n      %s\n", COMMANDS[i].name, COMMANDS[i].usage, COMMANDS[i].summary);
    fputs("\nDROVER_HOME names the state folder, which holds the settings in drover.conf.\n", stream);
}

static int run(const Command *command, int argc, char **argv) {
    Context *ctx = context_new(NULL, NULL);
    ctx->actor.name = "command line";
    ctx->settings = settings_load(ctx);
    if (ctx->settings && command->needs_database && !ctx->settings->database)
        fail(ctx, ERROR_EXTERNAL,
             "No database is set in %s. Start Drover there first, or set DROVER_HOME to its state folder.",
             home_path(ctx, "drover.conf"));
    else if (ctx->settings && command->needs_database)
        ctx->db = db_open(ctx->settings->database, "drover");

    int code = failed(ctx) ? EXIT_FAILURE : command->run(ctx, argc, argv);
    if (failed(ctx)) {
        fprintf(stderr, "drover: %s\n", ctx->error.message);
        code = code ? code : EXIT_FAILURE;
    }
    if (ctx->error.kind == ERROR_MALFORMED) {
        fprintf(stderr, "Usage: drover %s %s\n", command->name, command->usage);
        code = EXIT_USAGE;
    }
    if (ctx->db)
        db_close(ctx->db);
    context_free(ctx);
    return code;
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN);
    if (sodium_init() < 0)
        return EXIT_FAILURE;
    const char *name = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (text_equal(name, COMMANDS[i].name))
            return run(&COMMANDS[i], argc - 1, argv + 1);
    bool asked = text_equal(name, "--help") || text_equal(name, "help");
    if (*name && !asked)
        fprintf(stderr, "drover: there is no command \"%s\"\n", name);
    print_usage(asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
