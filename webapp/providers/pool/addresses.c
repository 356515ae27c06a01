// A login node's addresses: the machine's own, and those that the site's attach command brings.
#include "model/catalog/site.h"
#include "model/network/address_use.h"
#include "model/network/cluster_network.h"
#include "providers/pool/pool.h"
#include "remote/ssh.h"

enum {
    ANSWER_SECONDS = 20
};

typedef struct {
    Run *run;
    const Node *login;
    SshRoute route;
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
        text_list_format(ctx->arena, &command.environment, "%s=%s", values[i][0], values[i][1]);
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
    bundle_add_value(&script.files, "host-key", "%s", ssh_route_shown_key(&login->route));
    bundle_add_value(&script.files, "patience", "%d", ANSWER_SECONDS);
    ScriptCalls calls = script_calls(ctx->arena, login->run->blueprint->login);
    return script_run(ctx, &script, calls, NULL, NULL) && calls.items->outcome == SCRIPT_SUCCEEDED;
}

// An address counts as attached if either the console or the login node finds the node's sshd there. The console may
// have no route to a private address, and a machine none to a public one that is translated to its own.
static bool check_answer(const Login *login, const Address *address) {
    const char *host = address->address;
    bool answers = address->kind == ADDRESS_PUBLIC ? answers_console(login, host) || answers_itself(login, host)
                                                   : answers_itself(login, host) || answers_console(login, host);
    return answers || fail(login->run->ctx, ERROR_EXTERNAL,
                           "The attach command succeeded, but the login node's SSH server does not answer there");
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

bool pool_attach_address(Run *run, const Address *address) {
    Context *ctx = run->ctx;
    Login login = {.run = run, .login = run->blueprint->login.items};
    const Machine *machine = blueprint_machine(run->blueprint, login.login);
    if (!machine)
        return fail(ctx, ERROR_CONFLICT, "%s has no machine", login.login->name);
    return ssh_route_of(ctx, login.login, &login.route) && address_note_attempt(ctx, address, machine->id) &&
           run_attach_command(ctx, &run->place, machine, address, "attach") && check_answer(&login, address);
}

bool pool_detach_address(Context *ctx, const StepPlace *place, const Address *address) {
    const Machine *machine = address->machine_id ? machine_get(ctx, address->machine_id) : NULL;
    if (failed(ctx) || (machine && !run_attach_command(ctx, place, machine, address, "detach")))
        return false;
    return address_mark_detached(ctx, address);
}

// A machine that is dead may make the command fail, which must not keep the addresses from their new one.
bool pool_take_addresses_from(Run *run, const Machine *machine) {
    Context *ctx = run->ctx;
    AddressList addresses = addresses_of_cluster(ctx, run->blueprint->cluster->id);
    FOR_EACH (address, addresses) {
        if (address->machine_id != machine->id)
            continue;
        if (!run_attach_command(ctx, &run->place, machine, address, "detach"))
            address_take_fault(ctx, address);
        address_note_attempt(ctx, address, 0);
    }
    return !failed(ctx);
}

bool pool_publish(Run *run, Endpoint *endpoint) {
    Login login = {.run = run, .login = run->blueprint->login.items};
    if (!ssh_route_of(run->ctx, login.login, &login.route))
        return false;
    *endpoint = (Endpoint){login.route.host, login.route.port};
    return record_own_addresses(&login);
}
