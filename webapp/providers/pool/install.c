// Installing an image on registered machines.
#include <arpa/inet.h>
#include <fnmatch.h>
#include <inttypes.h>

#include "db/db.h"
#include "model/catalog/image_file.h"
#include "model/catalog/site.h"
#include "model/clusters/provisioning.h"
#include "providers/pool/pool.h"
#include "remote/ssh.h"
#include "remote/step_script.h"

enum {
    INSTALL_SECONDS = 3600, // CUDA is several gigabytes, and a driver is compiled
    SPARED_SECONDS = 600,
    QUESTION_SECONDS = 60,
    TRANSFER_SECONDS = 900,
    ADDRESS_LIMIT = 64,
    GPU_NUMBER_LIMIT = 254,
};

// What only some nodes need. Every other package goes to all.
static const struct {
    const char *pattern;
    unsigned roles;
    const char *parts; // installed in its place
} ROLE_PACKAGES[] = {
    {"slurmctld", NODE_CONTROLLER, NULL},
    {"slurmdbd", NODE_CONTROLLER, NULL},
    {"slurm-wlm-mysql-plugin", NODE_CONTROLLER, NULL},
    // Drover runs a server of its own. The whole package would add a second, with a database and a port.
    {"mariadb-server", NODE_CONTROLLER, "mariadb-server-core mariadb-client"},
    {"slurmd", NODE_WORKER, NULL},
    {"nvidia-driver*", NODE_WORKER, NULL},
    {"linux-headers-*", NODE_WORKER, NULL},
};

static TextList packages_for(Arena *arena, const char *package, unsigned roles) {
    for (size_t i = 0; i < COUNT_OF(ROLE_PACKAGES); i++)
        if (fnmatch(ROLE_PACKAGES[i].pattern, package, 0) == 0)
            return text_words(arena, ROLE_PACKAGES[i].roles & roles ? text_or(ROLE_PACKAGES[i].parts, package) : "");
    return text_words(arena, package);
}

static const char *alternatives_to(Arena *arena, const Image *image, const char *package) {
    FOR_EACH (alternative, image->alternatives)
        if (text_equal(alternative->package, package))
            return text_join(arena, alternative->accepted, " ");
    return "";
}

static TextList package_lines(Arena *arena, const Blueprint *blueprint, unsigned roles) {
    const Image *image = blueprint->image;
    TextList lines = {0};
    FOR_EACH_TEXT (package, image->packages) {
        TextList names = packages_for(arena, package, roles);
        const char *accepted = alternatives_to(arena, image, package);
        FOR_EACH_TEXT (name, names)
            text_list_format(arena, &lines, "%s %s", name, accepted);
    }
    if (roles & NODE_WORKER) // slurmd asks systemd for its jobs' cgroups over D-Bus
        text_list_add(arena, &lines, "dbus dbus-broker");
    return lines;
}

// Works in a context of its own, which is freed after each batch: every node's input holds a whole copy of the file.
static bool send_file_to(Run *run, const ImageFile *file, Bytes content, NodeList nodes) {
    Run part = *run;
    part.ctx = context_new(run->ctx->settings, run->ctx->db);
    Script script = step_script(&part, "pool/receive.sh", TRANSFER_SECONDS);
    bundle_add_value(&script.files, "name", "%s", file->name);
    bundle_add(&script.files, "package.deb", content);
    bool sent = step_script_run(&part, &script, script_calls(part.ctx->arena, nodes));
    if (!sent) {
        run->culprits = text_copy(run->ctx->arena, part.culprits);
        run->advice = text_copy(run->ctx->arena, part.advice);
        fail(run->ctx, part.ctx->error.kind, "%s", part.ctx->error.message);
    }
    context_free(part.ctx);
    return sent;
}

static bool send_file(Run *run, const ImageFile *file, NodeList nodes) {
    Context *holder = context_new(run->ctx->settings, run->ctx->db);
    Bytes content = {0};
    if (!image_file_read(holder, file, &content))
        fail(run->ctx, holder->error.kind, "%s", holder->error.message);
    size_t batch = 1 + IMAGE_FILE_LIMIT / (content.size + 1);
    for (size_t at = 0; at < nodes.count && !failed(run->ctx); at += batch) {
        size_t left = nodes.count - at;
        send_file_to(run, file, content, (NodeList){.items = &nodes.items[at], .count = left < batch ? left : batch});
    }
    context_free(holder);
    return !failed(run->ctx);
}

static bool add_image(Run *run, Buffer *files, NodeList nodes) {
    Context *ctx = run->ctx;
    const Image *image = run->blueprint->image;
    const CatalogSite *site = site_get(ctx, run->blueprint->plan->site_id);
    ImageFileList debs = image_file_list(ctx, image->id);
    TextList names = {0};
    for (size_t i = 0; i < debs.count && send_file(run, &debs.items[i], nodes); i++)
        text_list_add(ctx->arena, &names, debs.items[i].name);
    bundle_add_lines(files, "debs", names);
    bundle_add_value(files, "os", "%s", image->os);
    bundle_add_value(files, "release", "%s", image->release);
    if (site && site->package_mirror)
        bundle_add_value(files, "mirror", "%s", site->package_mirror);
    if (image->setup_script)
        bundle_add(files, "setup", bytes_of(image->setup_script));
    return !failed(ctx);
}

static void add_node_files(Run *run, ScriptCall *call) {
    unsigned roles = call->node->roles;
    SshRoute route;
    if (ssh_route_of(run->ctx, call->node, &route))
        bundle_add_value(&call->files, "console-user", "%s", route.user);
    bundle_add_lines(&call->files, "packages", package_lines(run->ctx->arena, run->blueprint, roles));
    bundle_add_value(&call->files, "gpus", "%d", roles & NODE_WORKER ? run->blueprint->plan->gpus : 0);
    bundle_add_flag(&call->files, "is-login", roles & NODE_LOGIN);
}

static bool is_address(const char *word) {
    struct in6_addr address;
    return inet_pton(AF_INET, word, &address) == 1 || inet_pton(AF_INET6, word, &address) == 1;
}

static bool is_gpu_number(const char *word) {
    int64_t number;
    return text_to_int(word, 0, GPU_NUMBER_LIMIT, &number);
}

// Nodes are untrusted: only the first `limit` words that pass.
static TextList reported_words(Arena *arena, const ScriptCall *call, const char *name, bool (*passes)(const char *),
                               size_t limit) {
    TextList words = text_words(arena, script_reported(arena, call, name));
    TextList kept = {0};
    for (size_t i = 0; i < words.count && kept.count < limit; i++)
        if (passes(words.items[i]))
            text_list_add(arena, &kept, words.items[i]);
    return kept;
}

static bool install(Run *run, NodeList nodes, bool upgrades) {
    Context *ctx = run->ctx;
    Script script = step_script(run, "pool/install.sh", INSTALL_SECONDS);
    if (!add_image(run, &script.files, nodes))
        return false;
    bundle_add_flag(&script.files, "upgrade", upgrades);
    bundle_add_shipped(ctx, &script.files, "pool", "pool");
    bundle_add_value(&script.files, "cluster", "%" PRId64, run->blueprint->cluster->id);
    bundle_add_value(&script.files, "console.pub", "%s", text_or(ssh_console_key(ctx), ""));
    ScriptCalls calls = script_calls(ctx->arena, nodes);
    for (size_t i = 0; i < calls.count; i++)
        add_node_files(run, &calls.items[i]);
    if (!step_script_run_foreign(run, &script, calls, SPARED_SECONDS))
        return false;
    db_begin(ctx);
    FOR_EACH (call, calls)
        provisioning_set_devices(
            ctx, call->node->id,
            (NodeDevices){reported_words(ctx->arena, call, "addresses", is_address, ADDRESS_LIMIT),
                          reported_words(ctx->arena, call, "gpu_numbers", is_gpu_number, GPU_NUMBER_LIMIT)});
    return db_end(ctx);
}

// A node that Update Image has yet to finish with may have jobs, and is left to it.
bool pool_install(Run *run) {
    NodeList nodes = {0};
    for (size_t i = 0; i < run->blueprint->targets.count; i++)
        if (!run->blueprint->targets.items[i].old_image_id)
            *LIST_PUSH(run->ctx->arena, &nodes) = run->blueprint->targets.items[i];
    return install(run, nodes, false);
}

bool pool_upgrade(Run *run) {
    Arena *arena = run->ctx->arena;
    Script script = step_script(run, "pool/driver.sh", QUESTION_SECONDS);
    ScriptCalls calls = script_calls(arena, run->blueprint->targets);
    if (!install(run, run->blueprint->targets, true) || !step_script_run(run, &script, calls))
        return false;
    FOR_EACH (call, calls) {
        const Node *node = call->node;
        if (node->roles == NODE_WORKER && script_reported(arena, call, "reboot") &&
            !pool_reboot(run, blueprint_machine(run->blueprint, node)))
            return false;
    }
    return true;
}
