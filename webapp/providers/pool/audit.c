// After a restore, only the machines themselves can say what they are and whose.
#include "base/secret.h"
#include "model/catalog/image_file.h"
#include "model/installation/recovery.h"
#include "model/kit/name.h"
#include "providers/pool/pool.h"
#include "remote/ssh.h"
#include "remote/survey.h"

enum {
    WITNESS_LIMIT = 9,
    QUESTION_SECONDS = 20,
    ADDRESS_LIMIT = 64,
    VOLUME_FIELDS = 4,
    VOLUME_LINE_LIMIT = 100
};

static bool take_stock(Run *run, Stock *stock) {
    (void)run;
    *stock = (Stock){.machines_are_marked = true};
    return true;
}

static Sighting sighting_of(const Machine *machine, const char *name) {
    return (Sighting){
        {.name = name, .roles = NODE_WORKER, .address = machine->peer_address, .ssh_route = machine->ssh_route},
        .machine_id = machine->id};
}

static ScriptCalls ask_witnesses(Run *run) {
    NodeList witnesses = {0};
    FOR_EACH (worker, run->blueprint->workers)
        if (worker->ssh_route && witnesses.count < WITNESS_LIMIT)
            *LIST_PUSH(run->ctx->arena, &witnesses) = *worker;
    Script script = {.path = "tasks/heads.sh", .seconds = QUESTION_SECONDS, .files = {.arena = run->ctx->arena}};
    ScriptCalls calls = script_calls(run->ctx->arena, witnesses);
    return script_run(run->ctx, &script, calls, NULL, NULL) ? calls : (ScriptCalls){0};
}

// Where most of those that answered take the node to be; NULL where none says.
static const char *attested_address(Arena *arena, ScriptCalls calls, const char *name) {
    const char *best = NULL;
    size_t most = 0;
    FOR_EACH (call, calls) {
        const char *address = call->outcome == SCRIPT_SUCCEEDED ? script_reported(arena, call, name) : NULL;
        size_t votes = 0;
        FOR_EACH (other, calls)
            votes += address && text_equal(address, script_reported(arena, other, name));
        if (votes > most) {
            best = address;
            most = votes;
        }
    }
    return best;
}

// A machine that has taken the login node's place shows the key that the backup has for that.
static Sighting sight_successor(Run *run, Adoption *adoption, const Node *head, const char *address) {
    Context *ctx = run->ctx;
    const char *quoted = name_quote(ctx->arena, address);
    Id id =
        head_swap_machine_at(ctx, head->cluster_id, step_log_printable(ctx->arena, bytes_of(address), ADDRESS_LIMIT));
    const Machine *machine = id ? machine_get(ctx, id) : NULL;
    if (!machine) {
        TextList names = {0};
        text_list_format(ctx->arena, &names, "%s at %s", head->name, quoted);
        adoption_object(ctx, adoption,
                        "Replaced by a machine that the backup lacks, or has in a cluster. An operator can register it",
                        names);
        return (Sighting){.node = {.name = head->name}};
    }
    Sighting sighting = sighting_of(machine, head->name);
    SshRoute known;
    SshRoute route;
    if (head->roles & NODE_LOGIN && ssh_route_of(ctx, head, &known) && ssh_route_of(ctx, &sighting.node, &route)) {
        route.lent_key = ssh_route_shown_key(&known);
        sighting.node.ssh_route = ssh_route_print(ctx->arena, &route);
    }
    return sighting;
}

// Either may have been replaced since the backup, and then the workers know where it is.
static SightingList sight_heads(Run *run, const Stock *stock, Adoption *adoption) {
    (void)stock;
    Arena *arena = run->ctx->arena;
    const Blueprint *blueprint = run->blueprint;
    ScriptCalls witnesses = ask_witnesses(run);
    SightingList sightings = {0};
    FOR_EACH (node, blueprint->nodes) {
        const Machine *machine = blueprint_machine(blueprint, node);
        if (!machine || node->roles & NODE_WORKER)
            continue;
        const char *address = attested_address(arena, witnesses, node->name);
        bool has_moved = address && node->ssh_route && !text_equal(address, node->address) &&
                         !text_list_has(head_former_addresses(run->ctx, node->cluster_id, node->roles), address);
        Sighting sighting =
            has_moved ? sight_successor(run, adoption, node, address) : sighting_of(machine, node->name);
        *LIST_PUSH(arena, &sightings) = sighting;
    }
    return sightings;
}

// The controller's list of its peers says where to look. A machine counts only if it says the same itself.
static SightingList sight_workers(Run *run, const Stock *stock, Adoption *adoption, TextList peers) {
    (void)stock;
    Context *ctx = run->ctx;
    SightingList sightings = {0};
    TextList names = {0};
    TextList unknown = {0};
    for (size_t i = 0; i < peers.count && names.count < WORKER_LIMIT; i++) {
        TextList peer = text_split(ctx->arena, peers.items[i], '=');
        if (peer.count != 2 || !node_is_worker_name(peer.items[0]) || text_list_has(names, peer.items[0]))
            continue;
        text_list_add(ctx->arena, &names, peer.items[0]);
        const Machine *machine = recovery_machine_at(ctx, run->blueprint->cluster, peer.items[1]);
        if (machine)
            *LIST_PUSH(ctx->arena, &sightings) = sighting_of(machine, peer.items[0]);
        else
            text_list_format(ctx->arena, &unknown, "%s at %s", peer.items[0], name_quote(ctx->arena, peer.items[1]));
    }
    adoption_object(
        ctx, adoption,
        "Workers on machines that the backup lacks, or has in another cluster. An operator can register them", unknown);
    return sightings;
}

// A worker that has joined stays among the controller's peers until it is given back.
static bool was_released(const Stock *stock, const Node *recorded) {
    (void)stock;
    return recorded->joined_at != 0;
}

// A machine shows which set-up script was run on it, and which .deb files were installed.
static int signs_of_image(Run *run, const Stock *stock, const ScriptCall *call, const Image *image) {
    (void)stock;
    Context *ctx = run->ctx;
    ImageFileList files = image_file_list(ctx, image->id);
    TextList installed = text_words(ctx->arena, survey_text(ctx->arena, call, "debs"));
    FOR_EACH (file, files)
        if (!text_list_has(installed, file->sha256))
            return -1;
    if (image->setup_script &&
        !text_equal(secret_digest(ctx->arena, bytes_of(image->setup_script)), survey_text(ctx->arena, call, "setup")))
        return -1;
    return (int)files.count + (image->setup_script != NULL);
}

static bool is_source_of(const Volume *volume, TextList fields) {
    return text_equal(text_or(volume->source.type, "folder"), fields.items[1]) &&
           text_equal(volume->source.source, fields.items[2]) &&
           volume_is_read_only(volume) == text_ends_with(fields.items[3], ",ro");
}

// From a line for templates/node/pool/mount.sh. Two volumes may have one source, so the recorded one is preferred.
static FoundMount mount_of_line(const Run *run, VolumeList volumes, TextList fields) {
    FoundMount found = {.path = fields.items[0]};
    FOR_EACH (volume, volumes)
        if (volume->site_id == run->blueprint->plan->site_id && is_source_of(volume, fields))
            found.volume = volume->name;
    FOR_EACH (mount, run->blueprint->mounts)
        if (text_equal(mount->path, found.path) && is_source_of(&mount->volume, fields))
            found.volume = mount->volume.name;
    return found;
}

static FoundMountList find_mounts(Run *run, const Stock *stock, const ScriptCall *login, VolumeList volumes) {
    (void)stock;
    Arena *arena = run->ctx->arena;
    FoundMountList found = {0};
    TextList lines = text_split(arena, survey_file(arena, login, "volumes"), '\n');
    for (size_t i = 0; i < lines.count && i < VOLUME_LINE_LIMIT; i++) {
        TextList fields = text_words(arena, lines.items[i]);
        if (fields.count == VOLUME_FIELDS)
            *LIST_PUSH(arena, &found) = mount_of_line(run, volumes, fields);
    }
    return found;
}

// The site's attach command cannot be asked what it has attached.
static bool find_addresses(const Stock *stock, const Node *login, TextList *addresses) {
    (void)stock;
    (void)login;
    *addresses = (TextList){0};
    return false;
}

const ProviderAudit POOL_AUDIT = {take_stock,     sight_heads, sight_workers, was_released,
                                  signs_of_image, find_mounts, find_addresses};
