// What people paste about a container registry, and the names by which skopeo knows one (no I/O).
#pragma once

#include "base/context.h"

#define DOCKER_HUB "docker.io"

enum {
    REGISTRY_ADDRESS_LIMIT = 255,
    REGISTRY_USERNAME_LIMIT = 255,
    REGISTRY_PASSWORD_LIMIT = 16384,
    REGISTRY_CERTIFICATE_LIMIT = 32768,
};

// Gives "host[:port][/path]" in its one stored form, from that or from a URL. NULL after a fault in `address`, whose
// message never quotes it: it may hold a password.
const char *registry_address_parse(Context *ctx, const char *typed, bool plain_http);

// With its port.
const char *registry_host(Arena *arena, const char *address);

// The stored address, and the others by which an image's reference may name the same place.
TextList registry_spellings(Arena *arena, const char *address);

// Gives the certificates alone, as PEM. NULL after a fault in `ca_certificate`.
const char *registry_certificates_parse(Context *ctx, const char *pasted);
