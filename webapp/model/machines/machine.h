// The operator's own machines, as they are stored.
#pragma once

#include "model/kit/listing.h"

// The word in place of a plan's name for machines that serve as controller and login node.
#define MACHINE_SERVICE "service"

// In place of the name of a project that the database does not know.
#define MACHINE_UNKNOWN_PROJECT "(unknown)"

enum {
    MACHINE_USUAL_SLURM_UID = 64030 // Debian's choice
};

// Where several hold, the first of these is the state.
typedef enum {
    MACHINE_IN_USE,
    MACHINE_HELD,
    MACHINE_MAINTENANCE,
    MACHINE_UNACCEPTED,
    MACHINE_UNCHECKED,
    MACHINE_FAILING,
    MACHINE_FREE,
    MACHINE_STATE_COUNT,
} MachineState;

typedef struct {
    const char *name; // in the database and the API
    const char *label;
    const char *meaning;
} MachineStateInfo;

// One SSH server on the way to a machine.
typedef struct {
    const char *address;
    int port;
    const char *user;
    const char *host_key;             // NULL until accepted
    const char *expected_fingerprint; // given at registration; NULL once a key is accepted
} MachineHop;

// What preflight found. NULL and 0 are unknown.
typedef struct {
    const char *system_id; // /etc/machine-id
    const char *hostname;
    const char *seen_address;    // the machine's end of the console's connection
    const char *console_address; // the other end: the console or the jump host, as the machine sees it
    const char *os_name;
    const char *os_release; // the code name, as images have it
    int cpus;
    int64_t memory_mib;
    int gpus; // -1 where they could not be counted
    const char *gpu_model;
    int gpu_memory_mib;
    const char *gpu_driver;
    TextList rdma_devices;
    const char *gpu_direct; // how they reach the GPUs' memory: "DMA-BUF", "nvidia-peermem" or "none"
    bool confines_jobs;     // its cgroups can hold a job to its CPUs, memory and GPUs
    int64_t slurm_uid;      // the one that it has, or that its cluster will give it
} MachineHardware;

typedef struct {
    const char *check; // "clock", "disk"...
    bool is_error;     // else a warning, which keeps nobody from using the machine
    const char *fault; // a sentence that names the machine
    const char *fix;
} Finding;

typedef LIST_OF(Finding) FindingList;

typedef struct {
    Id id;
    const char *name;
    MachineState state;
    Id site_id;
    const char *site;
    Id plan_id;       // 0 for a service machine
    const char *plan; // MACHINE_SERVICE then
    const char *switch_label;
    bool allow_console_host;
    Time created_at;

    MachineHop ssh;
    MachineHop jump;          // its address is NULL where there is none
    const char *ssh_route;    // both, in the form of `Node.ssh_route`
    const char *node_address; // as the operator gave it; mostly NULL
    const char *peer_address; // the IP address where other nodes reach it; known once preflight has passed
    const char *offered_key;  // waits for an operator
    bool offered_by_jump;

    Id node_id; // these five are 0 or NULL unless it is in use
    const char *node;
    Id cluster_id;
    const char *cluster;
    const char *project;
    const char *maintenance_reason;
    const char *held_reason;
    TextList used_by; // the projects that have been root on it since its last reimaging
    bool is_kept;     // from all others; see machine_tenants.h

    int revision;
    bool checking;
    Time checked_at;
    FindingList findings; // errors first
    bool discovered;      // `hardware` is filled in
    MachineHardware hardware;
} Machine;

typedef LIST_OF(Machine) MachineList;

// Empty text lets all through.
typedef struct {
    const char *state;
    const char *site;
    const char *plan;
} MachineFilter;

const MachineStateInfo *machine_state_info(MachineState state);

// Both fail with ERROR_NOT_FOUND.
Machine *machine_find(Context *ctx, const char *name);
Machine *machine_get(Context *ctx, Id id);

// Reads the machine afresh, and keeps others from changing it until the transaction ends.
Machine *machine_lock(Context *ctx, Id id);

// Searches name, address, switch, GPU model and cluster. Sorts by "name", "site", "plan" or "state".
MachineList machine_list(Context *ctx, MachineFilter filter, const Listing *listing, int64_t *total);

MachineList machines_all(Context *ctx);

// In the order of their nodes.
MachineList machines_of_cluster(Context *ctx, Id cluster_id);

// NULL, without failing, where the node has no registered machine.
Machine *machine_of_node(Context *ctx, Id node_id);

// Those whose newest check is this operation.
MachineList machines_of_check(Context *ctx, Id operation_id);
MachineList machines_offering_keys(Context *ctx);

// Those that were silent at their release some minutes ago, and that no operator is looking after. After a restore
// nobody knows what has become of one, so it is left out.
MachineList machines_that_missed_release(Context *ctx);

// "user@address:port"; NULL for a hop that is not there.
const char *machine_hop_text(Arena *arena, const MachineHop *hop);

// Slurm's uid in the cluster that has this machine, which may be NULL, as its controller.
int machine_slurm_uid(const Machine *controller);

// As `ssh-keygen -l` prints it; NULL for no key.
const char *machine_key_fingerprint(Context *ctx, const char *host_key);
