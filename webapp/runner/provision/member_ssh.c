#include "runner/provision/member_ssh.h"

#include "base/settings.h"
#include "model/access/public_key.h"
#include "model/members/worker_ssh.h"
#include "remote/ssh.h"
#include "remote/step_script.h"

enum {
    STEP_SECONDS = 60
};

// A login node that shows a lent key still signs with its own.
void member_ssh_add_node_keys(Context *ctx, const Blueprint *blueprint, Buffer *files) {
    TextList lines = {0};
    FOR_EACH (node, blueprint->nodes) {
        SshRoute route;
        if (!node->address || !node->ssh_route || !ssh_route_of(ctx, node, &route))
            continue;
        if (route.host_key)
            text_list_format(ctx->arena, &lines, "%s %s", node->address, route.host_key);
        if (route.lent_key)
            text_list_format(ctx->arena, &lines, "%s %s", node->address, route.lent_key);
    }
    bundle_add_lines(files, "node-keys", lines);
}

static const char *ensure_workers_key(Context *ctx, Id cluster_id) {
    SshPair pair;
    PublicKey parsed;
    if (!workers_host_key_fingerprint(ctx, cluster_id) &&
        ssh_pair_make(ctx, "ecdsa", WORKERS_KEY_BITS, "drover-workers", &pair) &&
        public_key_parse(ctx, "host_key", pair.public_key, &parsed))
        workers_host_key_store(ctx, cluster_id, parsed.fingerprint, pair.private_key.data);
    return workers_host_key(ctx, cluster_id);
}

bool member_ssh_add_files(Context *ctx, const Blueprint *blueprint, ScriptCalls calls) {
    const char *workers_key = ensure_workers_key(ctx, blueprint->cluster->id);
    Buffer node_keys = {.arena = ctx->arena};
    member_ssh_add_node_keys(ctx, blueprint, &node_keys);
    FOR_EACH (call, calls) {
        if (call->node->roles & (NODE_LOGIN | NODE_WORKER))
            buffer_add_bytes(&call->files, node_keys.data, node_keys.size);
        if (call->node->roles & NODE_LOGIN)
            bundle_add_value(&call->files, "prefix", "%s-", blueprint->cluster->name);
        if (call->node->roles & NODE_WORKER && workers_key)
            bundle_add(&call->files, "workers-key", bytes_of(workers_key));
    }
    return !failed(ctx);
}

static void add_banner(Context *ctx, const Cluster *cluster, MountList mounts, Buffer *files) {
    View *view = view_new(ctx->arena);
    view_set(view, "cluster", cluster->name);
    view_set(view, "console", ctx->settings->public_url);
    FOR_EACH (mount, mounts) {
        View *volume = view_append(view, "volumes");
        view_set(volume, "name", mount->volume.name);
        view_set(volume, "path", mount->path);
        view_set_flag(volume, "read_only", mount_is_read_only(mount));
    }
    bundle_add_template(ctx, files, "banner", view);
}

void banner_add(Context *ctx, const Blueprint *blueprint, Buffer *files) {
    add_banner(ctx, blueprint->cluster, blueprint->mounts, files);
}

bool banner_update(Run *run, MountList mounts) {
    Script script = step_script(run, "steps/banner.sh", STEP_SECONDS);
    add_banner(run->ctx, run->blueprint->cluster, mounts, &script.files);
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->login));
}
