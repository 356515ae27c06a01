// The providers that there are.
#pragma once

#include "providers/provider.h"

// The database allows no other names than theirs.
const Provider *provider_named(const char *name);
const Provider *provider_of(const Blueprint *blueprint);

// NULL where the provider has no part in that step of the provisioning path.
const Step *provider_step(const Provider *provider, const char *name);

// `revive`, for each of them.
bool providers_revive(Context *ctx, bool is_start);
