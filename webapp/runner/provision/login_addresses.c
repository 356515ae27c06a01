#include "runner/provision/login_addresses.h"

#include "base/log.h"
#include "model/access/public_key.h"
#include "model/clusters/provisioning.h"
#include "model/network/address_use.h"
#include "model/network/cluster_network.h"
#include "providers/pool/pool.h"
#include "remote/script.h"
#include "remote/ssh.h"
#include "runner/engine/chores.h"
#include "runner/provision/machines.h"

enum {
    ANSWER_SECONDS = 20
};

typedef struct {
    Run *run;
    const Node *login;
    const Machine *machine; // NULL for a local node
    SshRoute route;
    const char *fault; // the first
} Login;

static bool run_attach_command(Context *ctx, const StepPlace *place, const Machine *machine, const Address *address,
                               const char *action) {
    const CatalogSite *site = site_get(ctx, address->site_id);
    if (!site)
        return false;
    SiteCommand command = {"attach", site->attach_command, site->command_seconds, .subject = address->address};
    const char *const values[][2] = {{"ADDRESS_ACTION", action},
                                     {"ADDRESS", address->address},
                                     {"ADDRESS_KIND", address_kind_name(address->kind)},
                                     {"CLUSTER_NAME", address->cluster}};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        text_list_add(ctx->arena, &command.environment, text_format(ctx->arena, "%s=%s", values[i][0], values[i][1]));
    return pool_run_site_command(ctx, place, machine, &command);
}

static bool answers_console(const Login *login, const char *host) {
    Context *ctx = login->run->ctx;
    SshRoute route = login->route;
    Node there = *login->login;
    route.host = host;
    there.ssh_route = ssh_route_print(ctx->arena, &route);
    const SshSighting *sighting = ssh_sight_keys(ctx, (NodeList){.items = &there, .count = 1});
    return sighting && sighting->verified;
}

static bool answers_itself(const Login *login, const char *host) {
    Context *ctx = login->run->ctx;
    Script script = {.path = "steps/address.sh", .seconds = 2 * ANSWER_SECONDS, .files = {.arena = ctx->arena}};
    bundle_add_value(&script.files, "address", "%s", host);
    bundle_add_value(&script.files, "port", "%d", login->route.port);
    bundle_add_value(&script.files, "host-key", "%s", login->route.host_key);
    bundle_add_value(&script.files, "patience", "%d", ANSWER_SECONDS);
    ScriptCalls calls = script_calls(ctx->arena, login->run->blueprint->login);
    return script_run(ctx, &script, calls, NULL, NULL) && calls.items->outcome == SCRIPT_SUCCEEDED;
}

// The console may have no route to a private address, and a machine none to an address that is translated to its own.
static bool check_answer(const Login *login, const Address *address) {
    const char *host = address->address;
    bool answers = address->kind == ADDRESS_PUBLIC ? answers_console(login, host) || answers_itself(login, host)
                                                   : answers_itself(login, host) || answers_console(login, host);
    return answers || fail(login->run->ctx, ERROR_EXTERNAL,
                           "The attach command succeeded, but the login node's SSH server does not answer there");
}

// At the attached addresses, and at `arriving`, which may be NULL.
static bool open_gateway(Run *run, const Address *arriving, int *port) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    AddressList addresses = addresses_of_cluster(ctx, blueprint->cluster->id);
    ProviderEndpoint endpoint = {0};
    for (size_t i = 0; i < addresses.count; i++)
        if (addresses.items[i].state == ADDRESS_ATTACHED || (arriving && addresses.items[i].id == arriving->id))
            text_list_add(ctx->arena, &endpoint.hosts, addresses.items[i].address);
    ProviderCluster cluster;
    ProviderMachine machine = {.name = blueprint->login.items->name};
    bool opened = machines_describe_cluster(run, &cluster) &&
                  blueprint->provider->publish(ctx, &cluster, &machine, blueprint_rules(ctx, blueprint), &endpoint);
    *port = endpoint.port;
    return opened;
}

static const char *keep_fault(Context *ctx, const Address *address) {
    if (failed_fatally(ctx))
        return NULL;
    const char *fault = error_take(ctx).message;
    address_mark_fault(ctx, address, fault);
    return text_format(ctx->arena, "%s: %s", address->address, fault);
}

// Both give the fault, or NULL.
static const char *attach(const Login *login, const Address *address) {
    Context *ctx = login->run->ctx;
    int port;
    bool answers = login->machine
                       ? address_note_attempt(ctx, address, login->machine->id) &&
                             run_attach_command(ctx, &login->run->place, login->machine, address, "attach") &&
                             check_answer(login, address)
                       : open_gateway(login->run, address, &port);
    return answers && address_mark_attached(ctx, address) ? NULL : keep_fault(ctx, address);
}

static const char *detach(Context *ctx, const StepPlace *place, const Address *address) {
    const Machine *machine = address->machine_id ? machine_get(ctx, address->machine_id) : NULL;
    bool is_off = !failed(ctx) && (!machine || run_attach_command(ctx, place, machine, address, "detach"));
    return is_off && address_mark_detached(ctx, address) ? NULL : keep_fault(ctx, address);
}

static void note_fault(Login *login, const char *fault) {
    login->fault = login->fault ? login->fault : fault;
}

static void attach_all(Login *login, bool anew) {
    Context *ctx = login->run->ctx;
    AddressList addresses = addresses_of_cluster(ctx, login->run->blueprint->cluster->id);
    for (size_t i = 0; i < addresses.count && !failed(ctx); i++) {
        const Address *address = &addresses.items[i];
        if (address->state != ADDRESS_DETACHING && (anew || !address_answers(address)))
            note_fault(login, attach(login, address));
    }
}

static void detach_all(Login *login) {
    Context *ctx = login->run->ctx;
    AddressList addresses = addresses_of_cluster(ctx, login->run->blueprint->cluster->id);
    for (size_t i = 0; i < addresses.count && !failed(ctx); i++)
        if (addresses.items[i].state == ADDRESS_DETACHING)
            note_fault(login, detach(ctx, &login->run->place, &addresses.items[i]));
}

static bool record_own_addresses(const Login *login) {
    Context *ctx = login->run->ctx;
    Id cluster_id = login->run->blueprint->cluster->id;
    const char *peer = login->login->address;
    if (text_list_has(network_own_addresses(ctx, cluster_id), login->route.host))
        return true;
    TextList own = {0};
    text_list_add(ctx->arena, &own, login->route.host);
    if (!text_equal(peer, login->route.host) && answers_console(login, peer))
        text_list_add(ctx->arena, &own, peer);
    return addresses_set_own(ctx, cluster_id, own);
}

static bool record_endpoint(const Login *login) {
    Context *ctx = login->run->ctx;
    Id cluster_id = login->run->blueprint->cluster->id;
    const char *host = login->machine ? login->route.host : NULL;
    int port = login->route.port;
    AddressList addresses = addresses_of_cluster(ctx, cluster_id);
    for (size_t i = 0; i < addresses.count; i++)
        if (addresses.items[i].kind == ADDRESS_PUBLIC && address_answers(&addresses.items[i]))
            host = addresses.items[i].address;
    PublicKey host_key;
    return (login->machine ? record_own_addresses(login) : open_gateway(login->run, NULL, &port)) &&
           public_key_parse(ctx, "host_key", login->route.host_key, &host_key) &&
           provisioning_set_endpoint(ctx, cluster_id, host, port, host_key.fingerprint);
}

// People are given the new address before the old one goes.
static bool apply(Run *run, bool anew, bool faults_fail) {
    Context *ctx = run->ctx;
    const Node *node = run->blueprint->login.items;
    Login login = {.run = run, .login = node, .machine = blueprint_machine(run->blueprint, node)};
    if (!ssh_route_of(ctx, node, &login.route))
        return false;
    attach_all(&login, anew);
    if (!failed(ctx) && record_endpoint(&login))
        detach_all(&login);
    return login.fault && faults_fail ? fail(ctx, ERROR_EXTERNAL, "%s", login.fault) : !failed(ctx);
}

bool login_addresses_apply(Run *run) {
    return apply(run, false, true);
}

bool login_addresses_publish(Run *run) {
    const Cluster *cluster = run->blueprint->cluster;
    const CatalogSite *site = site_get(run->ctx, run->blueprint->plan->site_id);
    return site && addresses_begin_cluster(run->ctx, cluster, site) &&
           apply(run, true, cluster->status != STATUS_RUNNING);
}

bool login_addresses_open(Run *run) {
    int port;
    return run->blueprint->provider->has_registered_machines || open_gateway(run, NULL, &port);
}

bool login_addresses_release(Run *run) {
    AddressList addresses = addresses_of_cluster(run->ctx, run->blueprint->cluster->id);
    for (size_t i = 0; i < addresses.count && !failed(run->ctx); i++)
        detach(run->ctx, &run->place, &addresses.items[i]);
    return !failed(run->ctx);
}

static bool tend_addresses(Context *ctx) {
    addresses_queue_after_boots(ctx);
    AddressList stranded = addresses_stranded(ctx);
    for (size_t i = 0; i < stranded.count && !failed(ctx); i++) {
        const char *fault = detach(ctx, NULL, &stranded.items[i]);
        if (fault)
            log_error("an ended cluster's address is not detached yet: %s", fault);
    }
    return !failed(ctx);
}

const Chore CHORE_ADDRESSES = {"drover-address", tend_addresses, 15 * SECOND_MS};
