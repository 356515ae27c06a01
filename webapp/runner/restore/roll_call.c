#include "runner/restore/roll_call.h"

#include "remote/ssh.h"
#include "remote/step_script.h"

static void survey_sightings(Run *run, const Stock *stock, Adoption *adoption, SightingList sightings) {
    Context *ctx = run->ctx;
    NodeList nodes = {0};
    TextList silent = {0};
    const char *cause = NULL;
    FOR_EACH (sighting, sightings)
        *LIST_PUSH(ctx->arena, &nodes) = sighting->node;
    ScriptCalls calls = survey_run(run, nodes, stock->machines_are_marked);
    for (size_t i = 0; i < sightings.count && calls.count; i++) {
        sightings.items[i].call = &calls.items[i];
        if (calls.items[i].outcome == SCRIPT_SUCCEEDED)
            continue;
        text_list_add(ctx->arena, &silent, calls.items[i].node->name);
        cause = cause ? cause : step_script_cause(ctx->arena, &calls.items[i]);
    }
    adoption_object(ctx, adoption, text_format(ctx->arena, "Not checked (%s)", text_or(cause, "")), silent);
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

// The controller and the login node. A backup that was taken early in a creation has no SSH route to them, and one from
// before their replacement has the wrong one. The provider's sighting then counts.
static SightingList sight_heads(Run *run, Adoption *adoption, const RollCall *roll) {
    const Blueprint *blueprint = run->blueprint;
    SightingList sighted = provider_of(blueprint)->audit->sight_heads(run, &roll->stock, adoption);
    SightingList heads = {0};
    FOR_EACH (recorded, blueprint->nodes) {
        Sighting head = {.node = *recorded};
        FOR_EACH (sighting, sighted) {
            if (!text_equal(sighting->node.name, recorded->name) ||
                (sighting->node.ssh_route && is_same_machine(run, recorded, sighting)))
                continue;
            head.node.address = sighting->node.address;
            head.node.ssh_route = sighting->node.ssh_route;
            head.machine_id = sighting->machine_id;
        }
        if (head.node.ssh_route && !(recorded->roles & NODE_WORKER))
            *LIST_PUSH(run->ctx->arena, &heads) = head;
    }
    return heads;
}

static bool is_successor(const Run *run, const Sighting *head) {
    const char *route = blueprint_node(run->blueprint, head->node.id)->ssh_route;
    return route && !text_equal(route, head->node.ssh_route);
}

static void adopt_successor(Run *run, Adoption *adoption, const Sighting *head) {
    Context *ctx = run->ctx;
    const Node *recorded = blueprint_node(run->blueprint, head->node.id);
    const char *hostname = survey_worker(ctx->arena, head->call).facts.hostname;
    if (!head_swap_adopt(ctx, recorded, &head->node, head->machine_id, text_or(hostname, recorded->name)))
        return;
    text_list_format(ctx->arena, &adoption->news, "The node %s has another machine.", recorded->name);
    const Blueprint *fresh = blueprint_load(ctx, recorded->cluster_id);
    run->blueprint = fresh ? fresh : run->blueprint;
}

bool roll_call_heads(Run *run, Adoption *adoption, RollCall *roll) {
    Context *ctx = run->ctx;
    if (!provider_of(run->blueprint)->audit->take_stock(run, &roll->stock))
        return false;
    roll->has_ended = roll->stock.has_ended;
    if (roll->has_ended)
        return !failed(ctx);
    SightingList heads = sight_heads(run, adoption, roll);
    survey_sightings(run, &roll->stock, adoption, heads);
    FOR_EACH (head, heads) {
        bool has_moved = is_successor(run, head);
        if (survey_is_ours(ctx->arena, head->call)) {
            if (has_moved)
                adopt_successor(run, adoption, head);
            roll->controller = head->node.roles & NODE_CONTROLLER ? head->call : roll->controller;
            roll->login = head->node.roles & NODE_LOGIN ? head->call : roll->login;
            *LIST_PUSH(ctx->arena, &roll->answers) = head->call;
        } else if (survey_is_elsewhere(ctx->arena, head->call) && head->node.roles & NODE_CONTROLLER && !has_moved) {
            roll->has_ended = true;
        } else if (survey_is_elsewhere(ctx->arena, head->call)) {
            adoption_object(ctx, adoption, "No longer this cluster's", text_words(ctx->arena, head->node.name));
        }
    }
    return !failed(ctx);
}

static Sighting *sighting_for(Run *run, SightingList sightings, const Node *recorded) {
    FOR_EACH (sighting, sightings)
        if (is_same_machine(run, recorded, sighting))
            return sighting;
    return NULL;
}

// Whether the machine itself says that it is this cluster's, under this name. One that was given back and taken again
// may be another worker now.
static bool is_confirmed(Arena *arena, const Sighting *sighting) {
    return survey_is_ours(arena, sighting->call) &&
           text_equal(text_or(survey_text(arena, sighting->call, "name"), sighting->node.name), sighting->node.name);
}

// Whether a recorded worker is gone. If its machine was sighted, only the machine's own answer proves that, and silence
// does not. If not, it is gone where another machine has its name or the provider has released it.
static bool has_left(Run *run, const RollCall *roll, SightingList sightings, const Node *recorded) {
    Arena *arena = run->ctx->arena;
    const Sighting *own = sighting_for(run, sightings, recorded);
    if (own)
        return own->call && own->call->outcome == SCRIPT_SUCCEEDED && recorded->joined_at && !is_confirmed(arena, own);
    bool is_succeeded = false;
    FOR_EACH (sighting, sightings)
        is_succeeded = is_succeeded || text_equal(sighting->node.name, recorded->name);
    // A record that is still waiting for its machine stays, for the operation's retry.
    if (!recorded->ssh_route && !recorded->released_at)
        return false;
    return is_succeeded || provider_of(run->blueprint)->audit->was_released(&roll->stock, recorded);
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
    FOR_EACH (sighting, sightings) {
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
    FOR_EACH (node, nodes)
        if (node->roles & NODE_WORKER)
            *LIST_PUSH(ctx->arena, &recorded) = *node;
    TextList peers = text_words(ctx->arena, survey_text(ctx->arena, roll->controller, "peers"));
    SightingList sightings = provider_of(run->blueprint)->audit->sight_workers(run, &roll->stock, adoption, peers);
    for (size_t i = 0; i < recorded.count; i++) {
        Sighting *own = sighting_for(run, sightings, &recorded.items[i]);
        if (own)
            own->node = recorded.items[i];
    }
    survey_sightings(run, &roll->stock, adoption, sightings);
    if (!failed(ctx))
        judge_workers(run, roll, sightings, recorded);
    return !failed(ctx);
}
