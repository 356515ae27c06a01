// A running cluster's addresses and security groups. Each change gives the operation that carries it out, or 0.
#pragma once

#include "model/network/address.h"
#include "model/network/security_group.h"

// An address at which the login node was seen to answer.
typedef struct {
    const char *label; // "Public IP (Floating)", "Public IP (Reserved)", "VPC IP" or "Machine's own address"
    const char *host;
    const char *command; // for ssh
} LoginAddress;

typedef LIST_OF(LoginAddress) LoginAddressList;

// The cluster's `ssh_host` comes first. `user` is who the commands log in as.
LoginAddressList network_login_addresses(Context *ctx, const Cluster *cluster, const char *user);

// Those of a registered login machine.
TextList network_own_addresses(Context *ctx, Id cluster_id);

CatalogSite *network_site(Context *ctx, const Cluster *cluster);

// Of a cluster's addresses of that kind, the one that could not be attached, or else the one that is. May be NULL.
const Address *network_address_to_detach(AddressList addresses, AddressKind kind);

// The project's Reserved addresses that the cluster could be given now.
AddressList network_spare_addresses(Context *ctx, const Cluster *cluster);

// Gives the login node a free address of the site or, where `reserved` is not empty, that one of the project's. An
// earlier public address is detached once the new one answers. Field: "address".
Id network_attach_address(Context *ctx, const Cluster *cluster, AddressKind kind, const char *reserved);

// Why that address (may be NULL) cannot be detached now, or NULL.
const char *network_detach_obstacle(Arena *arena, const Address *address);

// A Floating address takes the place of a Reserved one, if the site has one left.
Id network_detach_address(Context *ctx, const Cluster *cluster, AddressKind kind);

// Attaches again what does not answer, and detaches what is left over.
Id network_apply(Context *ctx, const Cluster *cluster);

// For whoever holds the cluster's lock: the operation that brings its addresses to the login node.
Id network_queue(Context *ctx, const Cluster *cluster, const char *title);

// Field: "name".
Id network_attach_group(Context *ctx, const Cluster *cluster, const char *name);

// Why the group cannot be detached now, or NULL.
const char *network_detach_group_obstacle(Context *ctx, const Cluster *cluster, const SecurityGroup *group);
Id network_detach_group(Context *ctx, const Cluster *cluster, const SecurityGroup *group);
