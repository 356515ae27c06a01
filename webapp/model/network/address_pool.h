// The addresses that a site has to hand out: the operator's on a pool site, loopback ones on a local site.
#pragma once

#include "model/catalog/site.h"

typedef enum {
    ADDRESS_PUBLIC,
    ADDRESS_VPC,
    ADDRESS_KIND_COUNT,
} AddressKind;

// "public", "vpc"; and "public IP", "VPC IP".
const char *address_kind_name(AddressKind kind);
const char *address_kind_label(AddressKind kind);

// As CIDR. None on a pool site without an attach command.
TextList address_pool_ranges(Arena *arena, const CatalogSite *site, AddressKind kind);

// Why the site can give no such address now, as a sentence; NULL where it can.
const char *address_pool_obstacle(Context *ctx, const CatalogSite *site, AddressKind kind);

// Held by whatever changes an address, until the transaction ends. Take it after a cluster's lock.
bool address_pool_lock(Context *ctx);

// Under that lock: takes a free address, to be attached to the cluster or, for 0, as a reservation. Gives 0, without
// failing, where none is left.
Id address_pool_take(Context *ctx, const CatalogSite *site, AddressKind kind, Id project_id, Id cluster_id);
