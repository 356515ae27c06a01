#include "runner/provision/registries.h"

#include "base/secret.h"
#include "model/containers/registry.h"
#include "model/containers/registry_delivery.h"
#include "model/kit/sealed.h"
#include "model/nodes/node_change.h"
#include "remote/step_script.h"

enum {
    STEP_SECONDS = 60,
    NAMES_SHOWN = 10,
};

// Each entry once for every way to spell its address.
static RegistryList spelt_out(Arena *arena, RegistryList registries) {
    RegistryList all = {0};
    FOR_EACH (registry, registries) {
        TextList spellings = registry_spellings(arena, registry->address);
        FOR_EACH_TEXT (spelling, spellings) {
            Registry *copy = LIST_PUSH(arena, &all);
            *copy = *registry;
            copy->address = spelling;
        }
    }
    return all;
}

// See containers-auth.json(5).
static void add_credentials(Context *ctx, Buffer *files, RegistryList registries) {
    Arena *arena = ctx->arena;
    json_t *auths = json_keep(arena, json_object());
    FOR_EACH (registry, registries) {
        const char *password = sealed_to_text(ctx, registry->sealed_password);
        if (!password)
            continue;
        const char *pair = base64_encode(arena, bytes_of(text_format(arena, "%s:%s", registry->username, password)));
        json_object_set_new(auths, registry->address, json_pack("{ss}", "auth", pair));
    }
    if (json_object_size(auths))
        bundle_add_value(files, "auth.json", "%s\n", json_print(arena, JSON_MAKE(arena, "{sO}", "auths", auths)));
}

// By the mere start of its address, since an older skopeo takes "host" to cover "host:5000" too.
static bool is_below_plain_http(RegistryList registries, const Registry *registry) {
    FOR_EACH (other, registries)
        if (other->plain_http && text_starts_with(registry->address, other->address))
            return true;
    return false;
}

// See containers-registries.conf(5). An entry keeps its own checks, although a wider one does without. Other entries
// are left out, since a table here would replace the machine's own for that address, with its mirrors.
static void add_transport(Arena *arena, Buffer *files, RegistryList registries) {
    TextList tables = {0};
    TextList certificates = {0};
    FOR_EACH (registry, registries) {
        if (is_below_plain_http(registries, registry))
            text_list_format(arena, &tables, "[[registry]]\nlocation = \"%s\"\ninsecure = %s", registry->address,
                             registry->plain_http ? "true" : "false");
        if (registry->ca_certificate)
            text_list_format(arena, &certificates, "%s %s", registry_host(arena, registry->address),
                             base64_encode(arena, bytes_of(registry->ca_certificate)));
    }
    bundle_add_lines(files, "transport", tables);
    bundle_add_lines(files, "certificates", certificates);
}

static bool send_to(Run *run, ScriptCalls calls) {
    Context *ctx = run->ctx;
    Id project_id = run->blueprint->cluster->project_id;
    NodePart part = registries_part(ctx, project_id);
    RegistryList registries = spelt_out(ctx->arena, registry_list(ctx, project_id));
    // Where the first entry came in between, the nodes must not pass for having none.
    if (registries.count && !part.value)
        part.value = "earlier";
    Script script = step_script(run, "steps/registries.sh", STEP_SECONDS);
    step_script_delivers(&script, part);
    if (part.value)
        bundle_add_value(&script.files, "mark", "%s\n", part.value);
    add_credentials(ctx, &script.files, registries);
    add_transport(ctx->arena, &script.files, registries);
    return !failed(ctx) && step_script_run(run, &script, calls);
}

bool registries_install(Run *run) {
    NodeList pullers = {0};
    FOR_EACH (target, run->blueprint->targets)
        if (target->roles & (NODE_LOGIN | NODE_WORKER))
            *LIST_PUSH(run->ctx->arena, &pullers) = *target;
    return send_to(run, script_calls(run->ctx->arena, pullers));
}

static bool only_silence_failed(const Run *run, ScriptCalls calls) {
    FOR_EACH (call, calls)
        if (call->outcome != SCRIPT_SUCCEEDED && call->outcome != SCRIPT_UNREACHABLE)
            return false;
    return run->culprits != NULL;
}

bool registries_update(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->operation->cluster_id;
    TextList due = registries_lacking_nodes(ctx, cluster_id, true);
    ScriptCalls calls = script_calls(ctx->arena, nodes_named(ctx->arena, run->blueprint->nodes, due));
    if (!send_to(run, calls) && !(only_silence_failed(run, calls) && run_forget_failure(run)))
        return false;
    TextList left = registries_lacking_nodes(ctx, cluster_id, false);
    return !left.count ||
           step_log_note(ctx, run->place,
                         text_format(ctx->arena, "Left for later: %s", text_name_some(ctx->arena, left, NAMES_SHOWN)));
}
