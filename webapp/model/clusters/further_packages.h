// The Debian packages that a cluster's nodes get beyond its image.
#pragma once

#include "model/clusters/cluster.h"

#define FURTHER_PACKAGES_ABOUT                                                                                         \
    "Up to 100 Debian packages for every node, beyond the image's. Commas, spaces and line ends all separate names."

TextList further_packages(Context *ctx, Id cluster_id);

// Replaces the list, from names as they were typed. A fault fails the field "packages". It installs nothing.
bool further_packages_store(Context *ctx, Id cluster_id, TextList typed);
