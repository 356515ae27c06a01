// Installing an image on registered machines.
#include <arpa/inet.h>
#include <inttypes.h>

#include "db/db.h"
#include "model/catalog/image_file.h"
#include "model/catalog/site.h"
#include "model/clusters/cluster_release.h"
#include "model/clusters/provisioning.h"
#include "providers/pool/pool.h"
#include "remote/ssh.h"
#include "remote/step_script.h"

enum {
    INSTALL_SECONDS = 3600, // CUDA is several gigabytes, and a driver is compiled
    SPARED_SECONDS = 600,
    ADDRESS_LIMIT = 128,
    GPU_NUMBER_LIMIT = 254,
};

static const char *alternatives_to(Arena *arena, const Image *image, const char *package) {
    FOR_EACH (alternative, image->alternatives)
        if (text_equal(alternative->package, package))
            return text_join(arena, alternative->accepted, " ");
    return "";
}

// templates/node/pool/packages.sh knows which of them a node's roles need.
static TextList package_lines(Arena *arena, const Image *image) {
    TextList lines = {0};
    FOR_EACH_TEXT (package, image->packages)
        text_list_format(arena, &lines, "%s %s", package, alternatives_to(arena, image, package));
    return lines;
}

// As templates/node/pool/sources.sh reads them. The catalog lets no field hold white space.
static void add_sources(Arena *arena, Buffer *files, const Image *image) {
    TextList lines = {0};
    FOR_EACH (source, image->sources) {
        if (!source->key)
            continue;
        text_list_format(arena, &lines, "%s %s %s %s", source->name, source->url, source->suite,
                         text_join(arena, source->components, " "));
        bundle_add(files, text_format(arena, "keys/%s.asc", source->name), bytes_of(source->key));
    }
    bundle_add_lines(files, "sources", lines);
}

static bool send_file(Run *run, const ImageFile *file, NodeList nodes) {
    Context *holder = context_new(run->ctx->settings, run->ctx->db);
    Bytes content = {0};
    if (image_file_read(holder, file, &content))
        step_script_send_package(run, file->name, content, nodes);
    else
        fail(run->ctx, holder->error.kind, "%s", holder->error.message);
    context_free(holder);
    return !failed(run->ctx);
}

static void add_apt_settings(Run *run, Buffer *files) {
    Context *ctx = run->ctx;
    const Image *image = run->blueprint->image;
    const CatalogSite *site = site_get(ctx, run->blueprint->plan->site_id);
    add_sources(ctx->arena, files, image);
    bundle_add_flag(files, "is-gpu-image", image->gpu);
    bundle_add_value(files, "slurm-version", "%s", cluster_preferred_release(ctx, run->blueprint->cluster));
    bundle_add_value(files, "os", "%s", image->os);
    bundle_add_value(files, "release", "%s", image->release);
    if (site && site->package_mirror)
        bundle_add_value(files, "mirror", "%s", site->package_mirror);
}

bool pool_supply_packages(Run *run, NodeList nodes, TextList packages, Script *script) {
    (void)nodes;
    (void)packages;
    add_apt_settings(run, &script->files);
    return !failed(run->ctx);
}

static bool add_image(Run *run, Buffer *files, NodeList nodes) {
    Context *ctx = run->ctx;
    const Image *image = run->blueprint->image;
    ImageFileList debs = image_file_list(ctx, image->id);
    TextList names = {0};
    for (size_t i = 0; i < debs.count && send_file(run, &debs.items[i], nodes); i++)
        text_list_add(ctx->arena, &names, debs.items[i].name);
    bundle_add_lines(files, "debs", names);
    bundle_add_lines(files, "packages", package_lines(ctx->arena, image));
    add_apt_settings(run, files);
    if (image->setup_script)
        bundle_add(files, "setup", bytes_of(image->setup_script));
    return !failed(ctx);
}

// Only Update Image has said beforehand that it reboots, and so may do that to a file server.
static bool may_reboot(Run *run, const Node *node, bool upgrades) {
    const Machine *machine = blueprint_machine(run->blueprint, node);
    if (!machine || node->roles != NODE_WORKER || machine->allow_console_host)
        return false;
    return upgrades || !holdings_of(run->ctx, machine).exports.count;
}

static ScriptCalls calls_for(Run *run, NodeList nodes, bool upgrades) {
    const Blueprint *blueprint = run->blueprint;
    int slurm_uid = machine_slurm_uid(blueprint_machine(blueprint, blueprint->controller.items));
    ScriptCalls calls = script_calls(run->ctx->arena, nodes);
    for (ScriptCall *call = calls.items; call < calls.items + calls.count; call++) {
        unsigned roles = call->node->roles;
        int gpus = roles & NODE_WORKER ? blueprint->plan->gpus : 0;
        TextList releases = cluster_releases_for_node(run->ctx, blueprint->cluster, call->node);
        SshRoute route;
        if (ssh_route_of(run->ctx, call->node, &route))
            bundle_add_value(&call->files, "console-user", "%s", route.user);
        if (releases.count)
            bundle_add_lines(&call->files, "slurm-releases", releases);
        bundle_add_value(&call->files, "slurm-uid", "%d", slurm_uid);
        bundle_add_value(&call->files, "gpus", "%d", gpus);
        bundle_add_flag(&call->files, "is-controller", roles & NODE_CONTROLLER);
        bundle_add_flag(&call->files, "is-login", roles & NODE_LOGIN);
        bundle_add_flag(&call->files, "is-worker", roles & NODE_WORKER);
        bundle_add_flag(&call->files, "may-reboot", gpus && may_reboot(run, call->node, upgrades));
    }
    return calls;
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

static bool record_devices(Context *ctx, ScriptCalls calls) {
    db_begin(ctx);
    FOR_EACH (call, calls)
        if (script_reported(ctx->arena, call, "addresses"))
            provisioning_set_devices(
                ctx, call->node->id,
                (NodeDevices){reported_words(ctx->arena, call, "addresses", is_address, ADDRESS_LIMIT),
                              reported_words(ctx->arena, call, "gpu_numbers", is_gpu_number, GPU_NUMBER_LIMIT)});
    return db_end(ctx);
}

// A worker whose new driver cannot be loaded stops short and asks for a reboot. The script then goes on from there.
static bool finish_after_reboot(Run *run, Script *script, ScriptCalls earlier, bool upgrades) {
    Context *ctx = run->ctx;
    NodeList nodes = {0};
    FOR_EACH (call, earlier)
        if (script_reported(ctx->arena, call, "reboot") && may_reboot(run, call->node, upgrades))
            *LIST_PUSH(ctx->arena, &nodes) = *call->node;
    if (!nodes.count)
        return !failed(ctx);
    bundle_add_flag(&script->files, "rebooted", true);
    ScriptCalls calls = calls_for(run, nodes, upgrades);
    return pool_reboot_all(run, blueprint_machines(ctx->arena, run->blueprint, nodes)) &&
           step_script_run(run, script, calls) && step_log_expect_nodes(ctx, run->place, earlier.count) &&
           record_devices(ctx, calls);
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
    ScriptCalls calls = calls_for(run, nodes, upgrades);
    return step_script_run_foreign(run, &script, calls, SPARED_SECONDS) && record_devices(ctx, calls) &&
           finish_after_reboot(run, &script, calls, upgrades);
}

// A node that Update Image has yet to finish with may have jobs, and is left to it.
bool pool_install(Run *run) {
    NodeList nodes = {0};
    for (size_t i = 0; i < run->blueprint->targets.count; i++)
        if (!run->blueprint->targets.items[i].old_image_id)
            *LIST_PUSH(run->ctx->arena, &nodes) = run->blueprint->targets.items[i];
    return install(run, nodes, false) && pool_lend_host_keys(run);
}

bool pool_upgrade(Run *run) {
    return install(run, run->blueprint->targets, true);
}
