#include "runner/restore/roll_call.h"

#include <string.h>

#include "model/clusters/cluster.h"
#include "model/installation/recovery.h"
#include "model/kit/name.h"
#include "providers/local/holdings.h"
#include "providers/local/inventory.h"
#include "remote/ssh.h"
#include "remote/step_script.h"
#include "runner/provision/machines.h"

// A machine that the cluster seems to have, as the node that it would be. The id is that of its record, or 0.
typedef struct {
    Node node;
    Id machine_id;
    const ScriptCall *call;
} Sighting;

typedef LIST_OF(Sighting) SightingList;

static bool is_worker_name(const char *name) {
    int64_t number;
    return text_starts_with(name, "worker-") && strchr("123456789", name[strlen("worker-")]) &&
           text_to_int(name + strlen("worker-"), 1, 2 * (int64_t)WORKER_LIMIT, &number);
}

static void object_to_silence(Context *ctx, Adoption *adoption, const char *cause, TextList names) {
    adoption_object(ctx, adoption, text_format(ctx->arena, "Not checked (%s)", cause), names);
}

// Asking the provider for machines that it has, with the volumes that they have, only tells the way to them.
static SightingList sight_local(Run *run, Adoption *adoption, const LocalCluster *local, bool workers) {
    Context *ctx = run->ctx;
    LIST_OF(ProviderMachine) machines = {0};
    SightingList sightings = {0};
    ProviderCluster cluster;
    for (size_t i = 0; i < local->nodes.count; i++)
        if (is_worker_name(local->nodes.items[i].name) == workers)
            *LIST_PUSH(ctx->arena, &machines) = (ProviderMachine){.name = local->nodes.items[i].name};
    if (!machines.count || !machines_describe_cluster(run, &cluster))
        return sightings;
    cluster.volumes.items = local->volumes.items;
    cluster.volumes.count = local->volumes.count;
    if (!run->blueprint->provider->acquire(ctx, &cluster, machines.items, machines.count) && !failed_fatally(ctx))
        error_take(ctx);
    for (size_t i = 0; i < machines.count; i++) {
        const ProviderMachine *machine = &machines.items[i];
        if (!machine->address)
            object_to_silence(ctx, adoption, text_or(machine->fault, "it did not boot"),
                              text_words(ctx->arena, machine->name));
        else
            *LIST_PUSH(ctx->arena, &sightings) =
                (Sighting){.node = {.name = machine->name,
                                    .roles = NODE_WORKER,
                                    .address = machine->address,
                                    .ssh_route = ssh_route_print(ctx->arena, &machine->ssh)}};
    }
    return sightings;
}

static Sighting sighting_of(const Machine *machine, const char *name) {
    return (Sighting){
        {.name = name, .roles = NODE_WORKER, .address = machine->peer_address, .ssh_route = machine->ssh_route},
        .machine_id = machine->id};
}

static void survey_sightings(Run *run, Adoption *adoption, SightingList sightings) {
    Context *ctx = run->ctx;
    NodeList nodes = {0};
    TextList silent = {0};
    const char *cause = NULL;
    for (size_t i = 0; i < sightings.count; i++)
        *LIST_PUSH(ctx->arena, &nodes) = sightings.items[i].node;
    ScriptCalls calls = survey_run(run, nodes);
    for (size_t i = 0; i < sightings.count && calls.count; i++) {
        sightings.items[i].call = &calls.items[i];
        if (calls.items[i].outcome == SCRIPT_SUCCEEDED)
            continue;
        text_list_add(ctx->arena, &silent, calls.items[i].node->name);
        cause = cause ? cause : step_script_cause(ctx->arena, &calls.items[i]);
    }
    object_to_silence(ctx, adoption, text_or(cause, ""), silent);
}

// A creation that the backup saw begin has recorded no way to its machines yet.
static SightingList sight_heads(Run *run, Adoption *adoption, const RollCall *roll) {
    const Blueprint *blueprint = run->blueprint;
    SightingList local = sight_local(run, adoption, &roll->local, false);
    SightingList heads = {0};
    for (size_t i = 0; i < blueprint->nodes.count; i++) {
        Node node = blueprint->nodes.items[i];
        const Machine *machine = blueprint_machine(blueprint, &node);
        node.ssh_route = text_or(node.ssh_route, machine ? machine->ssh_route : NULL);
        for (size_t n = 0; n < local.count; n++)
            if (text_equal(local.items[n].node.name, node.name))
                node.ssh_route = text_or(node.ssh_route, local.items[n].node.ssh_route);
        if (node.ssh_route && !(node.roles & NODE_WORKER))
            *LIST_PUSH(run->ctx->arena, &heads) = (Sighting){.node = node};
    }
    return heads;
}

bool roll_call_heads(Run *run, Adoption *adoption, RollCall *roll) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    if (!blueprint->provider->has_registered_machines) {
        roll->has_ended = local_node_was_released(ctx, blueprint->cluster->id, blueprint->controller.items->name);
        if (roll->has_ended || !local_holdings(ctx, blueprint->cluster->id, &roll->local))
            return !failed(ctx);
    }
    SightingList heads = sight_heads(run, adoption, roll);
    survey_sightings(run, adoption, heads);
    for (size_t i = 0; i < heads.count; i++) {
        const Sighting *head = &heads.items[i];
        if (survey_is_ours(ctx->arena, head->call)) {
            roll->controller = head->node.roles & NODE_CONTROLLER ? head->call : roll->controller;
            roll->login = head->node.roles & NODE_LOGIN ? head->call : roll->login;
            *LIST_PUSH(ctx->arena, &roll->answers) = head->call;
        } else if (survey_is_elsewhere(ctx->arena, head->call) && head->node.roles & NODE_CONTROLLER) {
            roll->has_ended = true;
        } else if (survey_is_elsewhere(ctx->arena, head->call)) {
            adoption_object(ctx, adoption, "No longer this cluster's", text_words(ctx->arena, head->node.name));
        }
    }
    return !failed(ctx);
}

// The controller's list of its peers says where to look. A machine counts only if it says the same itself.
static SightingList sight_registered(Run *run, Adoption *adoption, TextList peers) {
    Context *ctx = run->ctx;
    SightingList sightings = {0};
    TextList names = {0};
    TextList unknown = {0};
    for (size_t i = 0; i < peers.count && names.count < WORKER_LIMIT; i++) {
        TextList peer = text_split(ctx->arena, peers.items[i], '=');
        if (peer.count != 2 || !is_worker_name(peer.items[0]) || text_list_has(names, peer.items[0]))
            continue;
        text_list_add(ctx->arena, &names, peer.items[0]);
        const Machine *machine = recovery_machine_at(ctx, run->blueprint->cluster, peer.items[1]);
        if (machine)
            *LIST_PUSH(ctx->arena, &sightings) = sighting_of(machine, peer.items[0]);
        else
            text_list_add(ctx->arena, &unknown,
                          text_format(ctx->arena, "%s at %s", peer.items[0], name_quote(ctx->arena, peer.items[1])));
    }
    adoption_object(
        ctx, adoption,
        "Workers on machines that the backup lacks, or has in another cluster. An operator can register them", unknown);
    return sightings;
}

static bool is_same_machine(Run *run, const Node *recorded, const Sighting *sighting) {
    SshRoute known;
    SshRoute seen;
    if (!recorded->ssh_route || !text_equal(recorded->name, sighting->node.name))
        return false;
    if (sighting->machine_id)
        return blueprint_machine(run->blueprint, recorded) &&
               blueprint_machine(run->blueprint, recorded)->id == sighting->machine_id;
    return ssh_route_of(run->ctx, recorded, &known) && ssh_route_of(run->ctx, &sighting->node, &seen) &&
           text_equal(known.host_key, seen.host_key);
}

static Sighting *sighting_for(Run *run, SightingList sightings, const Node *recorded) {
    for (size_t i = 0; i < sightings.count; i++)
        if (is_same_machine(run, recorded, &sightings.items[i]))
            return &sightings.items[i];
    return NULL;
}

// A machine that was given back and taken again may have another name now.
static bool is_confirmed(Arena *arena, const Sighting *sighting) {
    return survey_is_ours(arena, sighting->call) &&
           text_equal(text_or(survey_text(arena, sighting->call, "name"), sighting->node.name), sighting->node.name);
}

// A recorded worker that was not sighted, or was and says that it has left.
static bool has_left(Run *run, const RollCall *roll, SightingList sightings, const Node *recorded) {
    Arena *arena = run->ctx->arena;
    const Sighting *own = sighting_for(run, sightings, recorded);
    if (own)
        return own->call && own->call->outcome == SCRIPT_SUCCEEDED && recorded->joined_at && !is_confirmed(arena, own);
    bool is_succeeded = false;
    for (size_t i = 0; i < sightings.count; i++)
        is_succeeded = is_succeeded || text_equal(sightings.items[i].node.name, recorded->name);
    // A record that is still waiting for its machine stays, for the operation's retry.
    if (!recorded->ssh_route && !recorded->released_at)
        return false;
    if (run->blueprint->provider->has_registered_machines)
        return is_succeeded || recorded->joined_at;
    return is_succeeded || !record_node(&roll->local, recorded->name);
}

static void add_arrival(Run *run, RollCall *roll, const Sighting *sighting) {
    Arena *arena = run->ctx->arena;
    FoundWorker worker = survey_worker(arena, sighting->call);
    TextList untested = text_words(arena, survey_text(arena, roll->controller, "untested"));
    worker.node = sighting->node;
    worker.machine_id = sighting->machine_id;
    worker.has_joined = worker.has_joined && !text_list_has(untested, worker.node.name);
    *LIST_PUSH(arena, &roll->arrivals) = worker;
}

static void judge_workers(Run *run, RollCall *roll, SightingList sightings, NodeList recorded) {
    Arena *arena = run->ctx->arena;
    NodeList staying = {0};
    for (size_t i = 0; i < recorded.count; i++) {
        NodeList *list = has_left(run, roll, sightings, &recorded.items[i]) ? &roll->gone : &staying;
        *LIST_PUSH(arena, list) = recorded.items[i];
    }
    for (size_t i = 0; i < sightings.count; i++) {
        Sighting *sighting = &sightings.items[i];
        if (!is_confirmed(arena, sighting))
            continue;
        // Those that are leaving come first, and a replacement may have the same name.
        const Node *record = node_named(staying, sighting->node.name);
        sighting->node.id = record ? record->id : 0;
        if (!record || !record->released_at)
            *LIST_PUSH(arena, &roll->answers) = sighting->call;
        if (!record || !(record->joined_at || record->released_at))
            add_arrival(run, roll, sighting);
    }
}

bool roll_call_workers(Run *run, Adoption *adoption, RollCall *roll) {
    Context *ctx = run->ctx;
    NodeList recorded = nodes_leaving(ctx, adoption->cluster->id);
    NodeList nodes = nodes_of_cluster(ctx, adoption->cluster->id);
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i].roles & NODE_WORKER)
            *LIST_PUSH(ctx->arena, &recorded) = nodes.items[i];
    TextList peers = text_words(ctx->arena, survey_text(ctx->arena, roll->controller, "peers"));
    SightingList sightings = run->blueprint->provider->has_registered_machines
                                 ? sight_registered(run, adoption, peers)
                                 : sight_local(run, adoption, &roll->local, true);
    for (size_t i = 0; i < recorded.count; i++) {
        Sighting *own = sighting_for(run, sightings, &recorded.items[i]);
        if (own)
            own->node = recorded.items[i];
    }
    survey_sightings(run, adoption, sightings);
    if (!failed(ctx))
        judge_workers(run, roll, sightings, recorded);
    return !failed(ctx);
}
