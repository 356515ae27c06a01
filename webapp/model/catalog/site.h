// Where machines stand: a provider, and what the operator has told it about the place.
#pragma once

#include "base/context.h"

typedef struct {
    Id id;
    const char *name;
    const char *title;
    const char *provider; // "local" or "pool"

    // Only on a pool site, and NULL where the operator named none.
    const char *package_mirror;      // an http, https or file URL of plain characters
    const char *power_cycle_command; // a line for `sh -c` on the runner's host
    const char *reimage_command;
    const char *attach_command;
    bool projects_trust_each_other;
    int command_seconds;       // the time limit of each
    TextList public_addresses; // addresses and ranges; see address_pool.h
    TextList vpc_ranges;
} CatalogSite;

typedef LIST_OF(CatalogSite) SiteList;

bool site_is_local(const CatalogSite *site);

SiteList site_list(Context *ctx);

// Also finds one that was removed.
CatalogSite *site_get(Context *ctx, Id id);

// NULL, without failing, for an unknown name. The site cannot be removed until the transaction ends.
CatalogSite *site_named(Context *ctx, const char *name);
