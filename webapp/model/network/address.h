// The addresses that projects hold, and what their admins do with them. The runner's side is in address_use.h.
//
// A Floating address belongs to a cluster and ends with it; a Reserved one belongs to the project.
#pragma once

#include "model/clusters/cluster.h"
#include "model/network/address_pool.h"

enum {
    ADDRESS_RESERVATION_LIMIT = 20 // in a project
};

typedef enum {
    ADDRESS_IDLE,
    ADDRESS_ATTACHING,
    ADDRESS_ATTACHED,
    ADDRESS_DETACHING,
} AddressState;

typedef struct {
    Id id;
    const char *address;
    AddressKind kind;
    bool reserved;
    Id project_id;
    Id site_id;
    const char *site;
    AddressState state;
    Id cluster_id; // 0 and NULL while it is idle
    const char *cluster;
    bool cluster_has_ended;
    Id machine_id;     // that the site's command may have put it on
    const char *fault; // why the last attempt to attach or detach it failed
    bool may_be_lost;  // its machine has booted since it was attached
    Time created_at;
} Address;

typedef LIST_OF(Address) AddressList;

// "idle", "attaching", "attached", "detaching".
const char *address_state_name(AddressState state);

// It was seen to answer, and nothing has put that in doubt.
bool address_answers(const Address *address);

// Public ones first.
AddressList address_list(Context *ctx, Id project_id);
AddressList addresses_of_cluster(Context *ctx, Id cluster_id);

// Those that ended clusters could not detach.
AddressList addresses_stranded(Context *ctx);

// Fails with ERROR_NOT_FOUND.
Address *address_find(Context *ctx, Id project_id, Id id);

// Reserves a free public address of the site. Field: "site".
Address *address_reserve_new(Context *ctx, Id project_id, const char *site);

// Why a Floating address cannot be reserved, or a Reserved one released, just now; NULL where it can.
const char *address_reserve_obstacle(const Address *address);
const char *address_release_obstacle(const Address *address);

bool address_reserve(Context *ctx, const Address *address);

// An idle address goes back to the site. One that a cluster has stays there, as Floating.
bool address_release(Context *ctx, const Address *address);
