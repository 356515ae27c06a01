#include "runner/ssh.h"

#include <inttypes.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "base/settings.h"
#include "model/public_key.h"

#define KEY_FILE "ssh/console_key"
#define SOCKET_PREFIX "ssh-"

enum {
    KEY_FILE_LIMIT = 16 * 1024,
    SOCKET_SUFFIX_LENGTH = 17, // ssh first listens under a longer name
};

static const char *const OPTIONS[] = {
    "BatchMode=yes",
    "IdentitiesOnly=yes",
    "IdentityAgent=none",
    "PreferredAuthentications=publickey",
    "StrictHostKeyChecking=yes",
    "UpdateHostKeys=no",
    "UserKnownHostsFile=/dev/null",
    "GlobalKnownHostsFile=/dev/null",
    "HostKeyAlias=node",
    "KexAlgorithms=^curve25519-sha256", // several times cheaper than the default's first choice
    "ControlMaster=auto",
    "ControlPersist=10m",
    "ConnectTimeout=15",
    "ServerAliveInterval=10",
    "ServerAliveCountMax=3",
    "LogLevel=ERROR",
};

// Of two processes that race here, both end up with the same pair.
static bool make_private_key(Context *ctx, const char *path) {
    const char *draft = text_format(ctx->arena, "%s.%d", path, getpid());
    Bytes key;
    bool made = folder_make(ctx, home_path(ctx, "ssh"), 0700) &&
                process_run(ctx, &(Process){.arguments = ARGUMENTS("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C",
                                                                   "drover-console", "-f", draft)}) &&
                file_read(ctx, draft, KEY_FILE_LIMIT, &key) && file_write_once(ctx, path, key, 0600);
    unlink(draft);
    unlink(text_format(ctx->arena, "%s.pub", draft));
    return made;
}

const char *ssh_console_key(Context *ctx) {
    const char *private_path = home_path(ctx, KEY_FILE);
    const char *public_path = home_path(ctx, KEY_FILE ".pub");
    if (!file_exists(private_path) && !make_private_key(ctx, private_path))
        return NULL;
    Process derive = {.arguments = ARGUMENTS("ssh-keygen", "-y", "-f", private_path)};
    if (!file_exists(public_path) && !(process_run(ctx, &derive) && file_write(ctx, public_path, derive.output, 0644)))
        return NULL;
    Bytes line;
    return file_read(ctx, public_path, KEY_FILE_LIMIT, &line) ? text_trim(ctx->arena, line.data) : NULL;
}

const char *ssh_route_print(Arena *arena, const SshRoute *route) {
    json_t *tree = json_pack("{s:o, s:i, s:o, s:o, s:o, s:b}", "host", json_text(route->host), "port", route->port,
                             "user", json_text(route->user), "host_key", json_text(route->host_key), "proxy_command",
                             json_text(route->proxy_command), "proxy_passes_socket", route->proxy_passes_socket);
    return json_print(arena, json_keep(arena, tree));
}

bool ssh_route_of(Context *ctx, const Node *node, SshRoute *route) {
    *route = (SshRoute){0};
    if (!node->ssh_route)
        return fail(ctx, ERROR_CONFLICT, "%s has no machine", node->name);
    const json_t *tree = json_parse(ctx, bytes_of(node->ssh_route));
    *route = (SshRoute){.host = json_get_text(tree, "host"),
                        .port = (int)json_get_int(tree, "port"),
                        .user = json_get_text(tree, "user"),
                        .host_key = json_get_text(tree, "host_key"),
                        .proxy_command = json_get_text(tree, "proxy_command"),
                        .proxy_passes_socket = json_get_bool(tree, "proxy_passes_socket")};
    return tree != NULL;
}

// ssh splits an option's value at spaces, and expands % in it.
static const char *path_option(Arena *arena, const char *name, const char *path) {
    Buffer option = {.arena = arena};
    buffer_format(&option, "%s=\"", name);
    for (const char *at = path; *at; at++) {
        if (strchr("%\"\\", *at))
            buffer_add_char(&option, *at == '%' ? '%' : '\\');
        buffer_add_char(&option, *at);
    }
    buffer_add_char(&option, '"');
    return buffer_text(&option);
}

static const char *socket_of(Context *ctx, const Node *node) {
    return text_format(ctx->arena, "%s/" SOCKET_PREFIX "%" PRId64, ctx->settings->runtime, node->id);
}

static void add_option(Arena *arena, TextList *arguments, const char *option) {
    text_list_add(arena, arguments, text_format(arena, "-o%s", option));
}

static bool add_pin(Context *ctx, TextList *arguments, const Node *node, const SshRoute *route) {
    PublicKey key;
    if (!public_key_parse(ctx, "host_key", route->host_key, &key)) {
        error_take(ctx);
        return fail(ctx, ERROR_EXTERNAL, "The host key on record for %s is not a public key", node->name);
    }
    const char *encoded = text_words(ctx->arena, key.line).items[1];
    add_option(ctx->arena, arguments,
               text_format(ctx->arena, "KnownHostsCommand=/bin/echo node %s %s", key.type, encoded));
    return true;
}

static bool add_sharing(Context *ctx, TextList *arguments, const Node *node) {
    const char *path = socket_of(ctx, node);
    if (strlen(path) + SOCKET_SUFFIX_LENGTH >= sizeof((struct sockaddr_un){0}.sun_path))
        return fail(ctx, ERROR_EXTERNAL, "The path %s is too long for sockets: set `runtime` to a shorter one",
                    ctx->settings->runtime);
    add_option(ctx->arena, arguments, path_option(ctx->arena, "ControlPath", path));
    return folder_make(ctx, ctx->settings->runtime, 0700);
}

const char *const *ssh_arguments(Context *ctx, const Node *node, const char *command) {
    Arena *arena = ctx->arena;
    TextList arguments = text_words(arena, "ssh -F none -T");
    SshRoute route;
    if (!ssh_route_of(ctx, node, &route) || !add_pin(ctx, &arguments, node, &route) ||
        !add_sharing(ctx, &arguments, node))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        add_option(arena, &arguments, OPTIONS[i]);
    add_option(arena, &arguments, path_option(arena, "IdentityFile", home_path(ctx, KEY_FILE)));
    if (route.proxy_command)
        add_option(arena, &arguments, text_format(arena, "ProxyCommand=%s", route.proxy_command));
    if (route.proxy_passes_socket)
        add_option(arena, &arguments, "ProxyUseFdpass=yes");
    const char *remote = text_format(arena, "exec %s%s", text_equal(route.user, "root") ? "" : "sudo -n ", command);
    const char *ending[] = {"-l", route.user, text_format(arena, "-p%d", route.port), "--", route.host, remote, NULL};
    for (size_t i = 0; i < COUNT_OF(ending); i++)
        *LIST_PUSH(arena, &arguments) = ending[i];
    return arguments.items;
}

static void close_sockets(Context *ctx, TextList paths) {
    Process *processes = ARENA_ARRAY(ctx->arena, Process, paths.count);
    for (size_t i = 0; i < paths.count; i++) {
        TextList arguments = text_words(ctx->arena, "ssh -F none -O exit");
        add_option(ctx->arena, &arguments, path_option(ctx->arena, "ControlPath", paths.items[i]));
        text_list_add(ctx->arena, &arguments, "node");
        *LIST_PUSH(ctx->arena, &arguments) = NULL;
        processes[i] = (Process){.arguments = arguments.items, .timeout_ms = 5 * SECOND_MS};
    }
    process_run_all(ctx, processes, paths.count, (size_t)ctx->settings->parallel_nodes, NULL);
    // A connection that was killed leaves its socket behind.
    for (size_t i = 0; i < paths.count; i++)
        unlink(paths.items[i]);
}

void ssh_close(Context *ctx, NodeList nodes) {
    TextList paths = {0};
    for (size_t i = 0; i < nodes.count; i++)
        if (file_exists(socket_of(ctx, &nodes.items[i])))
            text_list_add(ctx->arena, &paths, socket_of(ctx, &nodes.items[i]));
    close_sockets(ctx, paths);
}

void ssh_close_all(Context *ctx) {
    TextList names = {0};
    TextList paths = {0};
    if (file_exists(ctx->settings->runtime))
        folder_list(ctx, ctx->settings->runtime, &names);
    for (size_t i = 0; i < names.count; i++)
        if (text_starts_with(names.items[i], SOCKET_PREFIX))
            text_list_add(ctx->arena, &paths, text_format(ctx->arena, "%s/%s", ctx->settings->runtime, names.items[i]));
    close_sockets(ctx, paths);
}
