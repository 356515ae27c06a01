#include "runner/provision/host_keys.h"

#include "base/secret.h"
#include "model/nodes/login_host_keys.h"
#include "remote/script.h"
#include "remote/ssh.h"
#include "runner/engine/chores.h"

enum {
    SCRIPT_SECONDS = 20,
    REPORT_LIMIT = 64 * 1024,
    KEY_COUNT_LIMIT = 8,
};

static const char *shown_key(Context *ctx, const Node *login) {
    SshRoute route;
    return ssh_route_of(ctx, login, &route) ? ssh_route_shown_key(&route) : "";
}

// Nodes are untrusted: nothing unless each word is base64.
static LoginHostKeys reported_keys(Context *ctx, const ScriptCall *call) {
    TextList keys = text_words(ctx->arena, script_reported(ctx->arena, call, "keys"));
    FOR_EACH_TEXT (key, keys)
        if (!base64_decode(ctx->arena, key, &(Bytes){0}))
            return (LoginHostKeys){0};
    if (call->outcome != SCRIPT_SUCCEEDED || !keys.count || keys.count > KEY_COUNT_LIMIT)
        return (LoginHostKeys){0};
    return (LoginHostKeys){shown_key(ctx, call->node), keys};
}

// The script has no place in a step's log, since it prints secrets.
bool host_keys_keep(Context *ctx, NodeList logins) {
    Script script = {.path = "tasks/host-keys.sh",
                     .seconds = SCRIPT_SECONDS,
                     .files = {.arena = ctx->arena},
                     .output_limit = REPORT_LIMIT};
    ScriptCalls calls = script_calls(ctx->arena, logins);
    FOR_EACH (call, calls)
        bundle_add_value(&call->files, "shown-key", "%s", shown_key(ctx, call->node));
    if (calls.count && !script_run(ctx, &script, calls, NULL, NULL))
        return false;
    FOR_EACH (call, calls)
        login_host_keys_store(ctx, call->node->cluster_id, reported_keys(ctx, call));
    return !failed(ctx);
}

static bool keep_missing_keys(Context *ctx) {
    return host_keys_keep(ctx, login_nodes_with_unkept_keys(ctx));
}

const Chore CHORE_HOST_KEYS = {"drover-hostkey", keep_missing_keys, 10 * SECOND_MS};
