// The runner's side of addresses: what it tried, and what came of it.
#pragma once

#include "model/network/address.h"

// Gives a cluster that has never had an address a Floating one to attach, if its site has one left.
bool addresses_begin_cluster(Context *ctx, const Cluster *cluster, const CatalogSite *site);

// Before each attempt, so that an address which may be on a machine is never taken for free. 0 is a local node.
bool address_note_attempt(Context *ctx, const Address *address, Id machine_id);

// It answers. The cluster's earlier one of that kind is now to be detached.
bool address_mark_attached(Context *ctx, const Address *address);

// It goes back to the project or the site.
bool address_mark_detached(Context *ctx, const Address *address);

bool addresses_set_own(Context *ctx, Id cluster_id, TextList own);

// Frees what the ended cluster had, but for addresses that may still be on a registered machine.
bool addresses_end_cluster(Context *ctx, Id cluster_id);

// Queues an operation for each cluster whose login machine has booted since its addresses were attached.
bool addresses_queue_after_boots(Context *ctx);

// Takes the context's failure, unless it is fatal, and records it as the address's fault. Gives "ADDRESS: FAULT".
const char *address_take_fault(Context *ctx, const Address *address);
