// The local provider: nodes are namespaces on the console's own host. docs/local-provider.md has the whole picture.
#pragma once

#include "providers/provider.h"

extern const Provider LOCAL_PROVIDER;

// `drover local ...`, where argv[0] is "local". Gives the exit code; the caller prints the context's failure.
int local_command(Context *ctx, int argc, char **argv);

// Boots the nodes again if their keeper has died. Nodes that were stopped on purpose stay so.
bool local_revive(Context *ctx);

// Off ends all of the node's processes at once, with no warning. On boots it from its disk, unless it runs.
bool local_set_power(Context *ctx, Id cluster_id, const char *node, bool on);

// Builds the image unless the cache has it, with progress on standard error. Safe to interrupt and to run twice at
// once.
bool local_build_image(Context *ctx, const ProviderImage *image);
