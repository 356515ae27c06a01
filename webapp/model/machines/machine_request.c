#include "model/machines/machine_request.h"

#include <string.h>

#include "model/catalog/site.h"
#include "model/kit/name.h"
#include "model/machines/machine_address.h"
#include "model/machines/machine_check.h"

enum {
    SSH_PORT = 22,
    SWITCH_LIMIT = 63
};

const char *const MACHINE_FIELD_NAMES[] = {
    "address", "name",   "port",         "user",        "jump_host",        "site",
    "plan",    "switch", "node_address", "fingerprint", "jump_fingerprint",
};

MachineRequest machine_request_of(Arena *arena, const Machine *machine) {
    return (MachineRequest){.values = {[MACHINE_FIELD_ADDRESS] = machine->ssh.address,
                                       [MACHINE_FIELD_NAME] = machine->name,
                                       [MACHINE_FIELD_PORT] = text_format(arena, "%d", machine->ssh.port),
                                       [MACHINE_FIELD_USER] = machine->ssh.user,
                                       [MACHINE_FIELD_JUMP_HOST] = machine_hop_text(arena, &machine->jump),
                                       [MACHINE_FIELD_SITE] = machine->site,
                                       [MACHINE_FIELD_PLAN] = machine->plan,
                                       [MACHINE_FIELD_SWITCH] = machine->switch_label,
                                       [MACHINE_FIELD_NODE_ADDRESS] = machine->node_address,
                                       [MACHINE_FIELD_FINGERPRINT] = machine->ssh.expected_fingerprint,
                                       [MACHINE_FIELD_JUMP_FINGERPRINT] = machine->jump.expected_fingerprint},
                            .allow_console_host = machine->allow_console_host};
}

// NULL where it is empty.
static const char *value_of(const MachineRequest *request, MachineField field) {
    return text_or(request->values[field], NULL);
}

static const char *fingerprint_of(Context *ctx, const MachineRequest *request, MachineField field) {
    const char *text = value_of(request, field);
    return text ? fingerprint_parse(ctx, MACHINE_FIELD_NAMES[field], text) : NULL;
}

// A user or a port in the address wins over the field of its own, which a form fills in beforehand.
static void check_route(Context *ctx, const MachineRequest *request, Machine *machine) {
    const char *address = value_of(request, MACHINE_FIELD_ADDRESS);
    const char *jump = value_of(request, MACHINE_FIELD_JUMP_HOST);
    machine->ssh = (MachineHop){.user = text_or(value_of(request, MACHINE_FIELD_USER), "root"), .port = SSH_PORT};
    address_check_user(ctx, "user", machine->ssh.user);
    if (value_of(request, MACHINE_FIELD_PORT))
        address_parse_port(ctx, "port", value_of(request, MACHINE_FIELD_PORT), &machine->ssh.port);
    if (address)
        address_parse(ctx, "address", address, &machine->ssh);
    else
        fail_field(ctx, "address", "Address is required");
    machine->ssh.expected_fingerprint = fingerprint_of(ctx, request, MACHINE_FIELD_FINGERPRINT);
    const char *jump_fingerprint = fingerprint_of(ctx, request, MACHINE_FIELD_JUMP_FINGERPRINT);
    if (!jump)
        return;
    machine->jump = (MachineHop){.user = machine->ssh.user, .port = SSH_PORT};
    address_parse(ctx, "jump_host", jump, &machine->jump);
    machine->jump.expected_fingerprint = jump_fingerprint;
}

static const char *name_from_address(Arena *arena, const MachineHop *hop) {
    char *name = text_format(arena, "%s%s", strchr(hop->address, ':') ? "ip-" : "", hop->address);
    for (char *colon = strchr(name, ':'); colon; colon = strchr(colon, ':'))
        *colon = '-';
    return hop->port == SSH_PORT ? name : text_format(arena, "%s-%d", name, hop->port);
}

static void check_labels(Context *ctx, const MachineRequest *request, Machine *machine) {
    const char *name = value_of(request, MACHINE_FIELD_NAME);
    const char *node_address = value_of(request, MACHINE_FIELD_NODE_ADDRESS);
    if (name && (!address_is_word(name) || strlen(name) > ADDRESS_LIMIT))
        fail_field(ctx, "name", "A name has up to %d letters, digits, dots, hyphens and underscores", ADDRESS_LIMIT);
    else if (name)
        machine->name = text_lower(ctx->arena, name);
    else if (machine->ssh.address)
        machine->name = name_from_address(ctx->arena, &machine->ssh);
    machine->switch_label = value_of(request, MACHINE_FIELD_SWITCH);
    if (machine->switch_label &&
        (!address_is_word(machine->switch_label) || strlen(machine->switch_label) > SWITCH_LIMIT))
        fail_field(ctx, "switch", "A switch label has up to %d letters, digits, dots, hyphens and underscores",
                   SWITCH_LIMIT);
    machine->node_address = node_address ? address_as_ip(ctx->arena, node_address) : NULL;
    if (node_address && (!machine->node_address || address_is_loopback(machine->node_address)))
        fail_field(ctx, "node_address", "A node address is an IP address that other machines can reach, not %s",
                   name_quote(ctx->arena, node_address));
}

// Gives the name of the plan's site.
static const char *check_plan(Context *ctx, const char *name, Machine *machine) {
    Row row;
    machine->plan = text_lower(ctx->arena, name);
    if (text_equal(machine->plan, MACHINE_SERVICE))
        return NULL;
    // This lock only keeps the plan from being removed. `plan_lock` would hold up every create on the plan, and a file
    // that names several plans would take those locks in any order.
    if (db_find(ctx,
                "select p.id, s.name from plans p join sites s on s.id = p.site_id"
                " where p.name = $1 and p.retired_at is null for key share of p",
                PARAMS(machine->plan), &row)) {
        machine->plan_id = row_int(row, "id");
        return row_text(row, "name");
    }
    if (name)
        fail_field(ctx, "plan", "There is no plan named %s", name_quote(ctx->arena, name));
    else
        fail_field(ctx, "plan", "Choose a plan, or \"" MACHINE_SERVICE "\" for a controller and login machine");
    return NULL;
}

static void check_place(Context *ctx, const MachineRequest *request, Machine *machine) {
    const char *plan_site = check_plan(ctx, value_of(request, MACHINE_FIELD_PLAN), machine);
    const char *name = text_or(value_of(request, MACHINE_FIELD_SITE), plan_site);
    const CatalogSite *site = name ? site_named(ctx, text_lower(ctx->arena, name)) : NULL;
    if (!name && text_equal(machine->plan, MACHINE_SERVICE))
        fail_field(ctx, "site", "A service machine needs a site");
    else if (name && !site)
        fail_field(ctx, "site", "There is no site named %s", name_quote(ctx->arena, name));
    else if (site && site_is_local(site))
        fail_field(ctx, "site", "The site %s makes its own nodes. Add a pool site to the catalog", site->name);
    else if (site && plan_site && !text_equal(plan_site, site->name))
        fail_field(ctx, "plan", "The plan %s is at the site %s, not at %s", machine->plan, plan_site, site->name);
    machine->site_id = site ? site->id : 0;
    machine->site = site ? site->name : NULL;
}

Machine machine_request_check(Context *ctx, const MachineRequest *request) {
    Machine machine = {.allow_console_host = request->allow_console_host};
    check_route(ctx, request, &machine);
    check_labels(ctx, request, &machine);
    check_place(ctx, request, &machine);
    return machine;
}
