// A project's container registries: credentials, and how to reach one. registry_delivery.h brings them to the nodes.
#pragma once

#include "model/containers/registry_text.h"

enum {
    REGISTRY_LIMIT = 50
};

typedef struct {
    Id id;
    Id project_id;
    const char *address;         // host[:port][/path]
    const char *username;        // NULL without credentials
    const char *sealed_password; // likewise
    const char *ca_certificate;  // PEM; may be NULL
    bool plain_http;
    Time changed_at;
} Registry;

typedef LIST_OF(Registry) RegistryList;

typedef struct {
    const char *address;  // only of a new entry, so that a stored password cannot be pointed at another host
    const char *username; // empty for no credentials
    const char *password; // empty keeps the stored one
    const char *ca_certificate;
    bool plain_http;
} RegistryRequest;

// By address.
RegistryList registry_list(Context *ctx, Id project_id);

// Fails with ERROR_NOT_FOUND.
const Registry *registry_find(Context *ctx, Id project_id, Id id);

// What a change starts from. `old` may be NULL.
RegistryRequest registry_request(const Registry *old);

// Adds an entry where `old` is NULL.
const Registry *registry_save(Context *ctx, Id project_id, const Registry *old, const RegistryRequest *wanted);
bool registry_remove(Context *ctx, const Registry *registry);
