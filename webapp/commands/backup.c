// Backing up, restoring, and the local clusters that a restored database does not know.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/settings.h"
#include "commands/commands.h"
#include "commands/database.h"
#include "commands/options.h"
#include "model/access/audit.h"
#include "model/installation/backup.h"
#include "model/installation/local_host.h"
#include "model/installation/recovery.h"
#include "model/machines/console_key.h"
#include "providers/local/inventory.h"
#include "providers/local/local.h"
#include "remote/ssh_key_file.h"

// The file may stand before or after the switches.
static const char *read_file_and_options(Context *ctx, int argc, char **argv, const Option *options, int stream) {
    char **rest = ARENA_ARRAY(ctx->arena, char *, (size_t)argc + 1);
    int count = 0;
    const char *file = NULL;
    for (int i = 0; i < argc; i++) {
        if (i && !file && (argv[i][0] != '-' || !argv[i][1]))
            file = argv[i];
        else
            rest[count++] = argv[i];
    }
    if (options_read(ctx, count, rest, options) && text_is_empty(file))
        fail(ctx, ERROR_MALFORMED, "Name the backup's file");
    if (text_equal(file, "-") && isatty(stream))
        fail(ctx, ERROR_MALFORMED, "\"-\" needs a pipe or a file, not a terminal");
    return failed(ctx) ? NULL : file;
}

int command_backup(Context *ctx, int argc, char **argv) {
    const char *file = read_file_and_options(ctx, argc, argv, (Option[]){{0}}, STDOUT_FILENO);
    if (!file || !backup_write(ctx, file))
        return EXIT_FAILURE;
    if (!text_equal(file, "-"))
        printf("Wrote %s. Whoever can read it can take over every cluster: keep it private, and off this host.\n",
               file);
    return EXIT_SUCCESS;
}

static ClusterIds list_orphans(Context *ctx) {
    ClusterIds present;
    ClusterIds orphans = {0};
    local_list_clusters(ctx, &present);
    for (size_t i = 0; i < present.count; i++)
        if (!recovery_knows_cluster(ctx, present.items[i]) && !failed(ctx))
            *LIST_PUSH(ctx->arena, &orphans) = present.items[i];
    return orphans;
}

static void print_outcome(Context *ctx, const Restored *restored) {
    printf("Restored the backup of %s, taken %s ago.\n", clock_iso(ctx->arena, restored->taken_at),
           clock_duration(ctx->arena, ctx->now > restored->taken_at ? ctx->now - restored->taken_at : 0));
    if (restored->replaced_key)
        printf("The secret key that was here is now %s.\n", restored->replaced_key);
    if (restored->settings)
        printf("The backup's settings are in %s. Copy what you need to %s.\n", restored->settings, ctx->settings->file);
    size_t orphans = list_orphans(ctx).count;
    if (orphans)
        printf("This host has %s that the backup lacks: see `drover orphans`.\n",
               text_count(ctx->arena, (int64_t)orphans, "local cluster"));
    puts("Passwords, API tokens and roles are as they were then: revoke again what was revoked since.\n"
         "Start Drover. It checks each running cluster, and the cluster's Activity has the result.");
}

int command_restore(Context *ctx, int argc, char **argv) {
    bool overwrite = false;
    const char *file =
        read_file_and_options(ctx, argc, argv, (Option[]){{"overwrite", NULL, &overwrite}, {0}}, STDIN_FILENO);
    Restored restored;
    if (!file || !backup_restore(ctx, file, overwrite, &restored) || !database_prepare(ctx))
        return EXIT_FAILURE;
    if (restored.had_local_nodes)
        local_host_take(ctx);
    // The home's key file may hold the SSH key of the database that was replaced, so it is brought in line.
    if (console_key_public(ctx))
        ssh_console_key(ctx);
    if (!failed(ctx))
        print_outcome(ctx, &restored);
    return failed(ctx) ? EXIT_FAILURE : EXIT_SUCCESS;
}

static bool end_orphan(Context *ctx, ClusterIds orphans, const char *wanted) {
    FOR_EACH (orphan, orphans) {
        if (!text_equal(wanted, text_format(ctx->arena, "%" PRId64, *orphan)))
            continue;
        LocalCluster cluster = {.id = *orphan, .fence = recovery_take_fence(ctx)};
        return !failed(ctx) && local_take_back(ctx, "release_all", &cluster) &&
               audit_record(ctx, 0, "cluster.end_orphan", wanted, NULL);
    }
    return fail(ctx, ERROR_NOT_FOUND, "No orphan has the id \"%s\"", wanted);
}

int command_orphans(Context *ctx, int argc, char **argv) {
    const char *ended = NULL;
    if (!options_read(ctx, argc, argv, (Option[]){{"end", &ended, NULL}, {0}}))
        return EXIT_FAILURE;
    ClusterIds orphans = list_orphans(ctx);
    if (ended)
        return !failed(ctx) && end_orphan(ctx, orphans, ended) ? EXIT_SUCCESS : EXIT_FAILURE;
    FOR_EACH (orphan, orphans)
        printf("%" PRId64 "\n", *orphan);
    return EXIT_SUCCESS;
}
