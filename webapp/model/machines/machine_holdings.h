// The files that a registered machine keeps for others, and that reimaging it would erase.
#pragma once

#include "base/json.h"
#include "model/machines/machine.h"

typedef struct {
    TextList volumes; // by name
    TextList exports; // a folder that it exports by NFS, or the name of a file server that runs on it
    bool is_unsure;   // it has not been asked about one of these volumes
} Holdings;

// What preflight asks each machine about: the hosts that volumes' sources name, and the sources that are folders.
TextList holdings_servers(Context *ctx);
TextList holdings_folders(Context *ctx);

// A machine's answer.
typedef struct {
    TextList own_names;
    TextList exports;
    TextList foreign_folders;
} HoldingsReport;

bool holdings_record(Context *ctx, Id machine_id, const HoldingsReport *report);

// From today's volumes and the machine's last report. A volume that is a folder counts until the machine has reported
// that it lacks the folder, or mounts it from elsewhere.
Holdings holdings_of(Context *ctx, const Machine *machine);

// The paths in volumes' sources, which may be folders on the machine. One that is relative lies in a user's home. A
// server's whole tree or home counts only where this machine, which may be NULL, is known to be that server.
TextList holdings_paths(Context *ctx, const Machine *machine);

// "the volumes data, home and its exports (/srv)"; NULL for none.
const char *holdings_text(Arena *arena, Holdings holdings);

// {"volumes": [...], "exports": [...]}; the caller owns it.
json_t *holdings_to_json(Holdings holdings);
