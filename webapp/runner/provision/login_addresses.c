#include "runner/provision/login_addresses.h"

#include "base/log.h"
#include "model/access/public_key.h"
#include "model/catalog/site.h"
#include "model/clusters/provisioning.h"
#include "model/network/address_use.h"
#include "providers/providers.h"
#include "remote/ssh.h"
#include "runner/engine/chores.h"

// This and `detach_all` go on after an address fails, so that it holds up no other. They give the first fault, or NULL.
static const char *attach_all(Run *run, bool anew) {
    Context *ctx = run->ctx;
    const char *fault = NULL;
    AddressList addresses = addresses_of_cluster(ctx, run->blueprint->cluster->id);
    for (size_t i = 0; i < addresses.count && !failed(ctx); i++) {
        const Address *address = &addresses.items[i];
        if (address->state == ADDRESS_DETACHING || (!anew && address_answers(address)))
            continue;
        if (!provider_of(run->blueprint)->attach_address(run, address) || !address_mark_attached(ctx, address))
            fault = text_or(fault, address_take_fault(ctx, address));
    }
    return fault;
}

static const char *detach_all(Run *run) {
    Context *ctx = run->ctx;
    const char *fault = NULL;
    AddressList addresses = addresses_of_cluster(ctx, run->blueprint->cluster->id);
    for (size_t i = 0; i < addresses.count && !failed(ctx); i++) {
        const Address *address = &addresses.items[i];
        if (address->state == ADDRESS_DETACHING &&
            !provider_of(run->blueprint)->detach_address(ctx, &run->place, address))
            fault = text_or(fault, address_take_fault(ctx, address));
    }
    return fault;
}

static bool record_endpoint(Run *run, const SshRoute *route) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    Endpoint endpoint;
    PublicKey host_key;
    if (!provider_of(run->blueprint)->publish(run, &endpoint) ||
        !public_key_parse(ctx, "host_key", ssh_route_shown_key(route), &host_key))
        return false;
    AddressList addresses = addresses_of_cluster(ctx, cluster_id);
    FOR_EACH (address, addresses)
        if (address->kind == ADDRESS_PUBLIC && address_answers(address))
            endpoint.host = address->address;
    return provisioning_set_endpoint(ctx, cluster_id, endpoint.host, endpoint.port, host_key.fingerprint);
}

// Attaches first and detaches last, so that the console shows people a new address before the old one stops answering.
static bool apply(Run *run, bool anew, bool faults_fail) {
    Context *ctx = run->ctx;
    SshRoute route;
    if (!ssh_route_of(ctx, run->blueprint->login.items, &route))
        return false;
    const char *fault = attach_all(run, anew);
    if (!failed(ctx) && record_endpoint(run, &route))
        fault = text_or(fault, detach_all(run));
    return fault && faults_fail ? fail(ctx, ERROR_EXTERNAL, "%s", fault) : !failed(ctx);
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

static bool tend_addresses(Context *ctx) {
    addresses_queue_after_boots(ctx);
    AddressList stranded = addresses_stranded(ctx);
    for (size_t i = 0; i < stranded.count && !failed(ctx); i++) {
        const Address *address = &stranded.items[i];
        const CatalogSite *site = site_get(ctx, address->site_id);
        if (site && provider_named(site->provider)->detach_address(ctx, NULL, address))
            continue;
        const char *fault = address_take_fault(ctx, address);
        if (fault)
            log_error("an ended cluster's address is not detached yet: %s", fault);
    }
    return !failed(ctx);
}

const Chore CHORE_ADDRESSES = {"drover-address", tend_addresses, 15 * SECOND_MS};
