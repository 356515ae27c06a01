#include "remote/ssh.h"

#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "base/process.h"
#include "base/secret.h"
#include "base/settings.h"
#include "model/access/public_key.h"

#define SOCKET_PREFIX "ssh-"

enum {
    SOCKET_DIGEST_LENGTH = 12,
    JUMP_LOGINS_AT_ONCE = 8,
    SIGHTING_SECONDS = 40,
    SOCKET_SUFFIX_LENGTH = 17, // ssh first listens under a longer name
};

typedef enum {
    USE_SHARED,
    USE_UNSHARED,
    USE_SIGHTING,
    USE_TRIAL,
} Use;

typedef struct {
    Use use;
    const char *key_file; // NULL for the console's keys
    bool lacks_sudo;
} Login;

static const char *const OPTIONS[] = {
    "BatchMode=yes",
    "IdentitiesOnly=yes",
    "IdentityAgent=none",
    "PreferredAuthentications=publickey",
    "StrictHostKeyChecking=yes",
    "UpdateHostKeys=no",
    "UserKnownHostsFile=/dev/null",
    "GlobalKnownHostsFile=/dev/null",
    "KexAlgorithms=^curve25519-sha256", // several times cheaper than the default's first choice
    "ConnectTimeout=15",
    "ServerAliveInterval=10",
    "ServerAliveCountMax=3",
    "LogLevel=ERROR",
};

static json_t *hop_to_json(const SshRoute *hop) {
    return json_pack("{s:o, s:i, s:o, s:o, s:o, s:b}", "host", json_text(hop->host), "port", hop->port, "user",
                     json_text(hop->user), "host_key", json_text(hop->host_key), "proxy_command",
                     json_text(hop->proxy_command), "proxy_passes_socket", hop->proxy_passes_socket);
}

static SshRoute hop_from_json(const json_t *tree) {
    return (SshRoute){.host = json_get_text(tree, "host"),
                      .port = (int)json_get_int(tree, "port"),
                      .user = json_get_text(tree, "user"),
                      .host_key = json_get_text(tree, "host_key"),
                      .proxy_command = json_get_text(tree, "proxy_command"),
                      .proxy_passes_socket = json_get_bool(tree, "proxy_passes_socket"),
                      .lent_key = json_get_text(tree, "lent_key")};
}

const char *ssh_route_shown_key(const SshRoute *route) {
    return text_or(route->lent_key, route->host_key);
}

const char *ssh_route_print(Arena *arena, const SshRoute *route) {
    json_t *tree = json_keep(arena, hop_to_json(route));
    if (route->lent_key)
        json_object_set_new(tree, "lent_key", json_text(route->lent_key));
    if (route->jump)
        json_object_set_new(tree, "jump", hop_to_json(route->jump));
    return json_print(arena, tree);
}

bool ssh_route_of(Context *ctx, const Node *node, SshRoute *route) {
    *route = (SshRoute){0};
    if (!node->ssh_route)
        return fail(ctx, ERROR_CONFLICT, "%s has no machine", node->name);
    const json_t *tree = json_parse(ctx, bytes_of(node->ssh_route));
    *route = hop_from_json(tree);
    if (json_object_get(tree, "jump")) {
        SshRoute *jump = ARENA_NEW(ctx->arena, SshRoute);
        *jump = hop_from_json(json_object_get(tree, "jump"));
        route->jump = jump;
    }
    return tree != NULL;
}

bool ssh_has_jump(Context *ctx, const Node *node) {
    SshRoute route = {0};
    return node->ssh_route && ssh_route_of(ctx, node, &route) && route.jump;
}

size_t ssh_at_once(const Context *ctx, bool logs_in_to_jump) {
    size_t usual = (size_t)ctx->settings->parallel_nodes;
    return logs_in_to_jump && usual > JUMP_LOGINS_AT_ONCE ? JUMP_LOGINS_AT_ONCE : usual;
}

// Quotes a path for an option of ssh, which would otherwise split it at spaces and expand any % in it.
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

// The socket of a shared connection is named after the whole route. ssh checks no host key when it reuses a connection,
// so a changed address or key must lead to a new one.
static const char *socket_of(Context *ctx, const SshRoute *route) {
    return text_format(ctx->arena, "%s/" SOCKET_PREFIX "%.*s", ctx->settings->runtime, SOCKET_DIGEST_LENGTH,
                       secret_digest(ctx->arena, bytes_of(ssh_route_print(ctx->arena, route))));
}

static void add_option(Arena *arena, TextList *arguments, const char *option) {
    text_list_format(arena, arguments, "-o%s", option);
}

// "TYPE KEY", or NULL for what is not a public key.
static const char *bare_key(Arena *arena, const char *text) {
    Context quiet = {.arena = arena};
    PublicKey key;
    if (!text || !public_key_parse(&quiet, "host_key", text, &key))
        return NULL;
    return text_format(arena, "%s %s", key.type, text_words(arena, key.line).items[1]);
}

// Makes ssh show the host key that it meets. It hands the key to a KnownHostsCommand, which prints it on standard
// error, and goes on only if the command answers with that key. Only a jump host's pinned key is ever answered, so a
// sighting never logs in to the node.
static void add_sighting(Arena *arena, TextList *arguments, const char *alias, const char *pin, bool goes_on) {
    const char *answer = pin && goes_on ? text_format(arena, "; echo %s %s", alias, pin) : "";
    add_option(arena, arguments,
               text_format(arena, "KnownHostsCommand=/bin/sh -c \"echo sighted-%s %%t %%K >&2%s\"", alias, answer));
    if (pin)
        add_option(arena, arguments,
                   text_format(arena, "HostKeyAlgorithms=^%s",
                               text_starts_with(pin, "ssh-rsa ") ? "rsa-sha2-512" : text_words(arena, pin).items[0]));
}

static void add_sharing(Context *ctx, TextList *arguments, const SshRoute *route) {
    const char *path = socket_of(ctx, route);
    if (strlen(path) + SOCKET_SUFFIX_LENGTH >= sizeof((struct sockaddr_un){0}.sun_path))
        fail(ctx, ERROR_EXTERNAL, "The path %s is too long for sockets: set `runtime` to a shorter one",
             ctx->settings->runtime);
    add_option(ctx->arena, arguments, path_option(ctx->arena, "ControlPath", path));
    add_option(ctx->arena, arguments, "ControlMaster=auto");
    add_option(ctx->arena, arguments, "ControlPersist=10m");
    folder_make(ctx, ctx->settings->runtime, 0700);
}

// During a rotation a host may know either key.
static void add_keys(Context *ctx, TextList *arguments, const char *only) {
    const char *files[] = {only, NULL};
    if (!only) {
        files[0] = ssh_key_file(ctx);
        files[1] = ssh_old_key_file(ctx);
    }
    for (size_t i = 0; i < COUNT_OF(files) && files[i]; i++)
        add_option(ctx->arena, arguments, path_option(ctx->arena, "IdentityFile", files[i]));
}

// The command line of ssh for one hop, without the destination. It sets SHELL because ssh runs a proxy command with
// $SHELL, and a service's account has no real shell.
static TextList hop_arguments(Context *ctx, const Node *node, const SshRoute *hop, bool is_jump, Login login) {
    Arena *arena = ctx->arena;
    Use use = login.use;
    const char *alias = is_jump ? "jump" : "node";
    const char *pin = bare_key(arena, hop->host_key);
    const char *lent = bare_key(arena, hop->lent_key);
    TextList arguments = text_words(arena, "env SHELL=/bin/sh ssh -F none -T");
    if (use == USE_SIGHTING)
        add_sighting(arena, &arguments, alias, lent ? lent : pin, is_jump);
    else if (pin && lent)
        add_option(
            arena, &arguments,
            text_format(arena, "KnownHostsCommand=/bin/sh -c \"echo %s %s; echo %s %s\"", alias, pin, alias, lent));
    else if (pin)
        add_option(arena, &arguments, text_format(arena, "KnownHostsCommand=/bin/echo %s %s", alias, pin));
    else
        fail(ctx, ERROR_EXTERNAL, "The host key on record for %s is not a public key", node->name);
    if (use == USE_SHARED || (use == USE_UNSHARED && is_jump))
        add_sharing(ctx, &arguments, hop);
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        add_option(arena, &arguments, OPTIONS[i]);
    add_option(arena, &arguments, text_format(arena, "HostKeyAlias=%s", alias));
    add_keys(ctx, &arguments, login.key_file);
    add_option(arena, &arguments, text_format(arena, "User=%s", hop->user));
    add_option(arena, &arguments, text_format(arena, "Port=%d", hop->port));
    return arguments;
}

// The ProxyCommand that leads through the jump host. ProxyJump would not pass our options, such as the pinned key, on
// to that hop. Each word is quoted twice, since ssh expands % in the line and then a shell reads it.
static const char *jump_command(Context *ctx, const Node *node, const SshRoute *route, Use use) {
    TextList arguments = hop_arguments(ctx, node, route->jump, true, (Login){.use = use});
    text_list_format(ctx->arena, &arguments, "-W[%s]:%d", route->host, route->port);
    text_list_add(ctx->arena, &arguments, "--");
    text_list_add(ctx->arena, &arguments, route->jump->host);
    Buffer command = {.arena = ctx->arena};
    for (size_t i = 0; i < arguments.count; i++) {
        buffer_add(&command, i ? " '" : "'");
        for (const char *at = arguments.items[i]; *at; at++) {
            if (*at == '%' || *at == '\'')
                buffer_add(&command, *at == '%' ? "%" : "'\\'");
            buffer_add_char(&command, *at);
        }
        buffer_add_char(&command, '\'');
    }
    return buffer_text(&command);
}

static const char *const *arguments_for(Context *ctx, const Node *node, const char *command, Login login) {
    Arena *arena = ctx->arena;
    SshRoute route;
    if (!ssh_route_of(ctx, node, &route))
        return NULL;
    TextList arguments = hop_arguments(ctx, node, &route, false, login);
    const char *proxy = route.jump ? jump_command(ctx, node, &route, login.use) : route.proxy_command;
    if (proxy)
        add_option(arena, &arguments, text_format(arena, "ProxyCommand=%s", proxy));
    if (route.proxy_passes_socket)
        add_option(arena, &arguments, "ProxyUseFdpass=yes");
    const char *remote =
        text_format(arena, "exec %s%s", text_equal(route.user, "root") || login.lacks_sudo ? "" : "sudo -n ", command);
    const char *ending[] = {"--", route.host, remote, NULL};
    for (size_t i = 0; i < COUNT_OF(ending); i++)
        *LIST_PUSH(arena, &arguments) = ending[i];
    return failed(ctx) ? NULL : arguments.items;
}

const char *const *ssh_arguments(Context *ctx, const Node *node, const char *command) {
    return arguments_for(ctx, node, command, (Login){.use = USE_SHARED});
}

const char *const *ssh_arguments_unshared(Context *ctx, const Node *node, const char *command) {
    return arguments_for(ctx, node, command, (Login){.use = USE_UNSHARED});
}

const char *const *ssh_arguments_for_trial(Context *ctx, const Node *node, const char *command, const char *key_file,
                                           bool as_root) {
    return arguments_for(ctx, node, command, (Login){USE_TRIAL, key_file, !as_root});
}

static SshSighting sighting_of(Arena *arena, const SshRoute *route, const Process *process) {
    SshSighting sighting = {.timed_out = process->timed_out};
    Buffer complaint = {.arena = arena};
    TextList lines = text_split(arena, process->errors.data, '\n');
    for (size_t i = 0; i < lines.count && !sighting.key && !sighting.verified; i++) {
        bool is_jump = route->jump && text_starts_with(lines.items[i], "sighted-jump ");
        if (!is_jump && !text_starts_with(lines.items[i], "sighted-node ")) {
            buffer_format(&complaint, "%s\n", lines.items[i]);
            continue;
        }
        const char *key = bare_key(arena, strchr(lines.items[i], ' ') + 1);
        const SshRoute *hop = is_jump ? route->jump : route;
        if (key && (text_equal(key, bare_key(arena, hop->host_key)) || text_equal(key, bare_key(arena, hop->lent_key))))
            sighting.verified = !is_jump;
        else if (key)
            sighting = (SshSighting){.key = key, .is_jump = is_jump};
    }
    sighting.complaint = buffer_bytes(&complaint);
    return sighting;
}

const SshSighting *ssh_sight_keys(Context *ctx, NodeList nodes) {
    Process *processes = ARENA_ARRAY(ctx->arena, Process, nodes.count);
    SshSighting *sightings = ARENA_ARRAY(ctx->arena, SshSighting, nodes.count);
    bool through_jump = false;
    for (size_t i = 0; i < nodes.count; i++) {
        through_jump = through_jump || ssh_has_jump(ctx, &nodes.items[i]);
        processes[i] = (Process){.arguments = arguments_for(ctx, &nodes.items[i], "true", (Login){.use = USE_SIGHTING}),
                                 .timeout_ms = SIGHTING_SECONDS * (int64_t)SECOND_MS};
    }
    if (failed(ctx))
        return NULL;
    process_run_all(ctx, processes, nodes.count, ssh_at_once(ctx, through_jump), NULL);
    for (size_t i = 0; i < nodes.count; i++) {
        SshRoute route;
        if (ssh_route_of(ctx, &nodes.items[i], &route))
            sightings[i] = sighting_of(ctx->arena, &route, &processes[i]);
    }
    return sightings;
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
    FOR_EACH_TEXT (path, paths)
        unlink(path);
}

void ssh_close(Context *ctx, NodeList nodes) {
    TextList paths = {0};
    FOR_EACH (node, nodes) {
        SshRoute route;
        if (node->ssh_route && ssh_route_of(ctx, node, &route) && file_exists(socket_of(ctx, &route)))
            text_list_add(ctx->arena, &paths, socket_of(ctx, &route));
    }
    close_sockets(ctx, paths);
}

void ssh_close_all(Context *ctx) {
    TextList names = {0};
    TextList paths = {0};
    if (file_exists(ctx->settings->runtime))
        folder_list(ctx, ctx->settings->runtime, &names);
    FOR_EACH_TEXT (name, names)
        if (text_starts_with(name, SOCKET_PREFIX))
            text_list_format(ctx->arena, &paths, "%s/%s", ctx->settings->runtime, name);
    close_sockets(ctx, paths);
}
