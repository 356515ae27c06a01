// A project's SSH keys.
#pragma once

#include "model/access/project.h"
#include "model/kit/listing.h"

enum {
    SSH_KEY_LIMIT = 100 // of one person in a project
};

typedef struct {
    Id id;
    const char *name;       // unique in the project: OWNER/NAME, once two people have given the same
    const char *short_name; // as its owner gave it
    const char *type;
    const char *public_key;
    const char *fingerprint;
    Id owner_id;
    const char *owner;
    Time created_at;
    TextList clusters; // those not terminated that use it
    TextList members;  // "CLUSTER/LOGIN", for each whose account it opens
    bool is_abandoned; // its owner is disabled or has left, and no cluster kept it; it can be given to none
} SshKey;

typedef LIST_OF(SshKey) SshKeyList;

// Fields: "name", "public_key". The owner is the context's actor.
SshKey *ssh_key_add(Context *ctx, const Project *project, const char *name, const char *public_key);

// Fails with ERROR_NOT_FOUND.
SshKey *ssh_key_find(Context *ctx, Id project_id, Id id);

// By name. Only the second has the abandoned ones.
SshKeyList ssh_key_list(Context *ctx, Id project_id);
SshKeyList ssh_key_list_all(Context *ctx, Id project_id);
SshKeyList ssh_keys_of_cluster(Context *ctx, Id cluster_id);

// Researchers manage their own keys, and admins all.
bool ssh_key_is_manageable(const Context *ctx, const Project *project, const SshKey *key);

// Refused while a cluster uses the key.
bool ssh_key_delete(Context *ctx, const Project *project, const SshKey *key);

// Checks the keys that are chosen for a cluster, and keeps them from being deleted. A name that several people have
// given means the actor's own key. Field: "ssh_keys".
bool ssh_keys_check_choice(Context *ctx, Id project_id, TextList names);

// The checked choice becomes the cluster's keys.
bool ssh_keys_set_for_cluster(Context *ctx, Id project_id, Id cluster_id, TextList names);
