// Asking for preflight, keeping what it finds, and the host keys that it meets.
#pragma once

#include "model/machines/machine.h"

// Queues one operation that checks all these machines, given by id, and outdates any check under way.
bool machines_queue_check(Context *ctx, TextList ids);
bool machine_queue_check(Context *ctx, Id id);

// After a change of route or key: the cluster that has the machine goes on with the new one.
bool machine_pass_route_on(Context *ctx, Id id);

// An operator's request.
bool machine_check_again(Context *ctx, const Machine *machine);

// Work on the node met a host key that may have changed. Queues a check of its machine, if it has one, unless a key
// is on offer already or a check is under way. With `in_doubt`, a check in the last minutes is enough too.
bool machine_suspect_key(Context *ctx, Id node_id, bool in_doubt);

// Stores the machine's `findings`, `offered_key` and, if `discovered`, `hardware`. It stores nothing where the machine
// has changed since it was read.
bool machine_record_check(Context *ctx, const Machine *machine);

// Pins the offered key because it has the fingerprint that was given at registration. NULL where the machine has
// changed since it was read.
Machine *machine_pin_expected_key(Context *ctx, const Machine *machine);

// The name of a machine that has the same host key or machine id, and the better right: it is in use, or was
// registered earlier. NULL where there is none.
const char *machine_twin(Context *ctx, const Machine *machine);

typedef struct {
    const char *machine;
    const char *fingerprint;
} KeyAcceptance;

// Pins the keys that the machines offer, all or none, and checks the machines again. Each fingerprint must be that of
// the key on offer, so that nobody accepts a key unseen. Field: "fingerprint".
bool machines_accept_keys(Context *ctx, const KeyAcceptance *acceptances, size_t count);

// "SHA256:..." out of what `ssh-keygen -l` prints, or out of the bare digest. NULL, failing the field, for other text.
const char *fingerprint_parse(Context *ctx, const char *field, const char *text);
