#include <signal.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/installation.h"
#include "base/settings.h"
#include "commands/commands.h"
#include "db/db.h"
#include "providers/local/local.h"

enum {
    EXIT_USAGE = 2
};

typedef enum {
    NEEDS_CALLER, // stays the user who ran it
    NEEDS_SETTINGS,
    NEEDS_DATABASE,
} Needs;

typedef struct {
    const char *name;
    int (*run)(Context *ctx, int argc, char **argv);
    Needs needs;
    const char *usage;
    const char *summary;
    const char *help; // the rest of `drover NAME --help`
} Command;

static const Command COMMANDS[] = {
    {"serve", command_serve, NEEDS_DATABASE, "[--role web|runner]", "Run the web workers and the job runner",
     "It migrates the database first, and runs until SIGTERM or SIGINT.\n"
     "  --role ROLE  only one of the two, so that they can run apart\n"},
    {"doctor", command_doctor, NEEDS_CALLER,
     "[--role web|runner]\n"
     "       drover doctor --machine HOST [--plan NAME] [--image NAME] [--catalog FILE] [--save FILE]\n"
     "       drover doctor --report FILE [--plan NAME] [--image NAME] [--catalog FILE]",
     "Check this installation or a server, and name each fix",
     "It changes nothing. The exit code is 1 if there is a fault; warnings leave it at 0.\n"
     "It is 3 if a server could not be reached, or what was named could not be read.\n"
     "  --role ROLE     for a host that runs only one of the two\n"
     "  --machine HOST  say within a minute whether a server is ready: a registered machine's\n"
     "                  name, or [user@]host[:port], which your own ssh reaches as root or\n"
     "                  as a user with sudo; that needs no console\n"
     "  --plan NAME     judge it as a worker of that plan, or as a machine for `service`\n"
     "  --image NAME    judge it for that image\n"
     "  --catalog FILE  find those two there, and not in the console's or the shipped catalog\n"
     "  --save FILE     keep what was read in a new file, without names, addresses or secrets\n"
     "  --report FILE   judge such a file, without the server\n"},
    {"migrate", command_migrate, NEEDS_DATABASE, "", "Bring the database up to date",
     "It applies all the missing migrations or none. An empty database also gets the\n"
     "secret key, the user admin and the shipped catalog.\n"},
    {"backup", command_backup, NEEDS_DATABASE, "FILE", "Write the database and the secrets to one file",
     "Drover may be running. The file must not exist; - is standard output.\n"},
    {"restore", command_restore, NEEDS_DATABASE, "FILE [--overwrite]", "Put a backup's database and secrets back",
     "Drover must be stopped, and Postgres running. - is standard input.\n"
     "  --overwrite  replace a database that has been used\n"},
    {"rotate", command_rotate, NEEDS_DATABASE, "secret-key|ssh-key [--forget-old]",
     "Replace one of the console's two keys",
     "Drover and its clusters may be running. After an interruption, run it again.\n"
     "  secret-key    seal every stored secret with a new key\n"
     "  ssh-key       put a new key on every node, machine and jump host, and remove the\n"
     "                old one; the exit code is 1 while some are not done\n"
     "  --forget-old  end an unfinished rotation of the SSH key; the console can then no\n"
     "                longer log in to the hosts that lack the new one\n"},
    {"orphans", command_orphans, NEEDS_DATABASE, "[--end ID]", "List local clusters that a restored database lacks",
     "  --end ID  end that one with its jobs, and delete its nodes' disks; volumes stay\n"},
    {"password-link", command_password_link, NEEDS_DATABASE, "--user NAME [--if-unset]",
     "Print a link that sets a password once",
     "The link lasts 3 days, and replaces the user's earlier one.\n"
     "  --user NAME  whose password; the first user is admin\n"
     "  --if-unset   print nothing if the user has a password\n"},
    {"token", command_token, NEEDS_DATABASE, "create --user NAME [--name TEXT] [--days N]", "Print a new API token",
     "  --user NAME  whose rights it has\n"
     "  --name TEXT  what the console calls it\n"
     "  --days N     how long it lasts; without this, until it is revoked\n"},
    {"image", command_image, NEEDS_SETTINGS, "build [NAME...]", "Build images for local nodes",
     "NAME is a version in the catalog; without one, the default. While no database\n"
     "answers, the shipped catalog stands in.\n"},
    {"local", local_command, NEEDS_SETTINGS, "check|list|enter|fail|boot|stop|wipe|serve",
     "Look after this home's local nodes",
     "  check                          say whether local nodes can run on this host\n"
     "  list                           show this home's nodes\n"
     "  enter CLUSTER NODE COMMAND...  run a command as a node's root\n"
     "  fail CLUSTER NODE off          cut a node's power\n"
     "  fail CLUSTER NODE lost         cut its power and destroy its disks\n"
     "  boot CLUSTER NODE              give it power again\n"
     "  stop                           end the nodes and keep their disks\n"
     "  wipe                           end the nodes and delete their disks AND ALL VOLUMES\n"
     "  serve                          run the nodes for the runner, as drover-keeper.service does\n"},
    {"local-host", command_local_host, NEEDS_DATABASE, "[--take-over]",
     "Say which host has the local nodes, or make it this one",
     "  --take-over  make it this host and home; no node or file moves\n"},
    {"operations", command_operations, NEEDS_SETTINGS, "", "Print the steps of each kind of operation", ""},
    {"actions", command_actions, NEEDS_SETTINGS, "", "Print the table of actions",
     "It is Markdown, as in the manual.\n"},
    {"openapi", command_openapi, NEEDS_SETTINGS, "", "Print the API's OpenAPI description", ""},
    {"routes", command_routes, NEEDS_SETTINGS, "", "Print the route table",
     "Each line has a method, a path and the access that it needs.\n"},
};

static void print_commands(FILE *stream) {
    fputs("Usage: drover COMMAND\n       drover --version\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-15s%s\n", COMMANDS[i].name, COMMANDS[i].summary);
    fputs("\n`drover COMMAND --help` tells more. Once installed, Drover reads " INSTALLED_SETTINGS
          "\nand needs sudo. Otherwise DROVER_HOME names the state folder, which holds drover.conf.\n",
          stream);
}

static void print_help(FILE *stream, const Command *command) {
    fprintf(stream, "Usage: drover %s%s%s\n\n%s.\n%s", command->name, *command->usage ? " " : "", command->usage,
            command->summary, command->help);
}

static bool is_help(const char *word) {
    return text_equal(word, "--help") || text_equal(word, "-h");
}

// What follows `local enter CLUSTER` is another program's command line.
static bool asks_for_help(int argc, char **argv) {
    int own = argc > 3 && text_equal(argv[0], "local") && text_equal(argv[1], "enter") ? 3 : argc;
    for (int i = 1; i < own; i++)
        if (is_help(argv[i]))
            return true;
    return false;
}

static bool provide(Context *ctx, Needs needs) {
    if (needs == NEEDS_CALLER || !installation_become_user(ctx))
        return !failed(ctx);
    ctx->settings = settings_load(ctx);
    if (!ctx->settings || needs == NEEDS_SETTINGS)
        return !failed(ctx);
    if (!ctx->settings->database)
        return fail(ctx, ERROR_EXTERNAL, "No database is set in %s.%s", ctx->settings->file,
                    ctx->settings->installed ? ""
                                             : " Start Drover there first, or set DROVER_HOME to its state folder.");
    ctx->db = db_open(ctx->settings->database, "drover");
    return true;
}

static const Command *command_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (text_equal(name, COMMANDS[i].name))
            return &COMMANDS[i];
    return NULL;
}

static int run(const Command *command, int argc, char **argv) {
    Context *ctx = context_new(NULL, NULL);
    ctx->actor.name = "command line";
    int code = provide(ctx, command->needs) ? command->run(ctx, argc, argv) : EXIT_FAILURE;
    if (failed(ctx)) {
        fprintf(stderr, "drover: %s\n", ctx->error.message);
        code = code ? code : EXIT_FAILURE;
    }
    if (ctx->error.kind == ERROR_MALFORMED) {
        print_help(stderr, command);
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
    if (text_equal(name, "--version"))
        return puts("drover " DROVER_VERSION) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    bool asked = is_help(name) || text_equal(name, "help");
    if (asked)
        name = argc > 2 ? argv[2] : "";
    const Command *command = command_named(name);
    if (command && !asked && !asks_for_help(argc - 1, argv + 1))
        return run(command, argc - 1, argv + 1);
    if (command) {
        print_help(stdout, command);
        return EXIT_SUCCESS;
    }
    if (*name)
        fprintf(stderr, "drover: there is no command \"%s\"\n", name);
    print_commands(asked && !*name ? stdout : stderr);
    return asked && !*name ? EXIT_SUCCESS : EXIT_USAGE;
}
