// `drover rotate`: replaces secret.key or the console's SSH key, while Drover and its clusters run.
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/settings.h"
#include "commands/commands.h"
#include "commands/database.h"
#include "commands/options.h"
#include "model/installation/local_host.h"
#include "model/installation/secret_rotation.h"
#include "model/machines/console_key.h"
#include "model/machines/machine.h"
#include "providers/local/keeper.h"
#include "providers/local/local.h"
#include "remote/key_handover.h"

enum {
    OPERATIONS_PATIENCE_MS = MINUTE_MS,
    PAUSE_MS = 250,
};

static bool rotate_secret_key(Context *ctx) {
    Resealing outcome;
    if (!secret_rotation_run(ctx, &outcome))
        return false;
    printf("%s has a new key, and %s sealed with it.\n", ctx->settings->secret_key,
           text_format(ctx->arena, "%s %s", text_count(ctx->arena, outcome.resealed, "secret"),
                       outcome.resealed == 1 ? "was" : "were"));
    if (outcome.unreadable)
        printf("Left as they were, since the old key did not open them either: %" PRId64 ".\n", outcome.unreadable);
    puts("Copy the file to any other host of this console. Older backups hold the old key, and still restore.");
    return true;
}

static KeyHolder *add_holder(Arena *arena, KeyHolderList *holders, const char *name, const char *route) {
    KeyHolder *holder = LIST_PUSH(arena, holders);
    *holder = (KeyHolder){.node = {.name = name, .ssh_route = route}};
    return holder;
}

static void add_machines(Context *ctx, KeyHolderList *holders) {
    Arena *arena = ctx->arena;
    MachineList machines = machines_all(ctx);
    TextList logins = {0};
    FOR_EACH (machine, machines) {
        KeyHolder *holder = add_holder(arena, holders, machine->name, machine->ssh_route);
        if (!machine->ssh.host_key || (machine->jump.address && !machine->jump.host_key))
            holder->fault = "Its host key is not accepted";
        if (!machine->jump.address)
            text_list_add(arena, &logins, machine_hop_text(arena, &machine->ssh));
    }
    FOR_EACH (machine, machines) {
        const MachineHop *jump = &machine->jump;
        const char *login = machine_hop_text(arena, jump);
        if (!login || !jump->host_key || text_list_has(logins, login))
            continue;
        text_list_add(arena, &logins, login);
        SshRoute route = {jump->address, jump->port, jump->user, .host_key = jump->host_key};
        add_holder(arena, holders, text_format(arena, "the jump host %s", login), ssh_route_print(arena, &route))
            ->is_jump_host = true;
    }
}

static void add_local_nodes(Context *ctx, KeyHolderList *holders) {
    NodeList nodes = console_key_local_nodes(ctx);
    const char *obstacle = NULL;
    if (nodes.count && !local_host_is_here(ctx))
        obstacle = "Run the command on the host that has the local nodes";
    else if (nodes.count && !keeper_is_running(ctx))
        obstacle = "The local nodes are stopped";
    FOR_EACH (node, nodes) {
        KeyHolder *holder = add_holder(ctx->arena, holders, node->name, node->ssh_route);
        holder->node.cluster_id = node->cluster_id;
        holder->fault = obstacle;
    }
}

// A local node gets the key anew at each boot, from its cluster's record.
static bool record_for_boots(Context *ctx, KeyHolderList holders) {
    Id recorded = 0;
    FOR_EACH (holder, holders) {
        LocalCluster request = {.id = holder->node.cluster_id};
        if (!request.id || request.id == recorded || holder->fault)
            continue;
        recorded = request.id;
        request.console_key = console_key_public(ctx);
        if (!local_call(ctx, "set_key", &request))
            return false;
    }
    return true;
}

// One that began with the old key may yet put it on a node.
static void await_operations(Context *ctx, KeyHolderList *holders) {
    TextList earlier = console_key_claims(ctx);
    int64_t deadline = clock_ticks_ms() + OPERATIONS_PATIENCE_MS;
    while ((earlier = text_list_among(ctx->arena, earlier, console_key_claims(ctx))).count &&
           clock_ticks_ms() < deadline)
        poll(NULL, 0, PAUSE_MS);
    FOR_EACH_TEXT (claim, earlier)
        add_holder(ctx->arena, holders, claim, NULL)->fault = "It is still under way";
}

static size_t count_faults(KeyHolderList holders) {
    size_t count = 0;
    FOR_EACH (holder, holders)
        count += holder->fault != NULL;
    return count;
}

// The old key is tried only in the run that may be the last, since hosts count refused logins against the console.
static bool hand_over(Context *ctx, KeyHolderList *holders, bool gives_up) {
    await_operations(ctx, holders);
    add_machines(ctx, holders);
    add_local_nodes(ctx, holders);
    return !failed(ctx) && key_handover_add(ctx, *holders) && record_for_boots(ctx, *holders) &&
           key_handover_remove(ctx, *holders) &&
           ((count_faults(*holders) && !gives_up) || key_handover_verify(ctx, *holders));
}

static bool rotate_ssh_key(Context *ctx, bool gives_up) {
    KeyHolderList holders = {0};
    if (!keys_lock_for_rotation(ctx) || !ssh_console_key(ctx))
        return false;
    if (console_key_old_public(ctx))
        puts("Going on with the rotation that was begun before.");
    else if (gives_up)
        return fail(ctx, ERROR_CONFLICT, "No rotation is unfinished, so there is no old key to forget.");
    else if (!ssh_key_replace(ctx))
        return false;
    printf("The console's public key is now: %s\n", text_or(console_key_public(ctx), ""));
    fflush(stdout);
    if (!hand_over(ctx, &holders, gives_up))
        return false;
    FOR_EACH (holder, holders)
        if (holder->fault)
            printf("Not done: %s: %s\n", holder->node.name, holder->fault);
    size_t left = count_faults(holders);
    if (left && !gives_up)
        return fail(
            ctx, ERROR_EXTERNAL,
            "The rotation is unfinished, so the console uses both keys. Mend what is listed, or put the new key "
            "in place of the old by hand, and run the command again.");
    if (!console_key_forget_old(ctx, left) || !ssh_console_key(ctx))
        return false;
    printf("The old key is gone from the console and from %s.\n",
           text_count(ctx->arena, (int64_t)(holders.count - left), "host"));
    puts("Put the new key in whatever reinstalls your machines, and take a backup: older ones have only the old key.");
    return true;
}

int command_rotate(Context *ctx, int argc, char **argv) {
    bool is_ssh = argc > 1 && text_equal(argv[1], "ssh-key");
    bool gives_up = false;
    if (!is_ssh && !(argc > 1 && text_equal(argv[1], "secret-key")))
        fail(ctx, ERROR_MALFORMED, "Say which key to rotate");
    const Option options[] = {{is_ssh ? "forget-old" : NULL, NULL, &gives_up}, {0}};
    if (failed(ctx) || !options_read(ctx, argc - 1, argv + 1, options) || !database_prepare(ctx))
        return EXIT_FAILURE;
    return (is_ssh ? rotate_ssh_key(ctx, gives_up) : rotate_secret_key(ctx)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
