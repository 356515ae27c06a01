// A provider hands out machines and takes them back. It yields an address and a host key for each, and all that follows
// is the same SSH code. Every provider fills in every call, so the runner never asks which one it has.
//
// Each call is safe to repeat, also after the caller was killed in it. One that fails on some nodes blames those.
#pragma once

#include "model/installation/adoption.h"
#include "model/network/address.h"
#include "model/nodes/head_swap.h"
#include "model/volumes/mount_change.h"
#include "remote/script.h"
#include "remote/step.h"

// A machine that a cluster seems to have, as the node that it would be. The node's id is that of its record, or 0.
typedef struct {
    Node node;
    Id machine_id;          // of a registered machine, or 0
    const ScriptCall *call; // its survey, once there is one
} Sighting;

typedef LIST_OF(Sighting) SightingList;

// What a provider knows of a cluster without the database, read once at the start of a check.
typedef struct {
    bool has_ended;
    bool machines_are_marked; // each says itself which cluster has it
    const void *own;
} Stock;

// After a restore, the database is older than the machines. These calls tell what is really there.
typedef struct {
    bool (*take_stock)(Run *run, Stock *stock);
    // The controller and the login node, and the workers. `peers` is the controller's list of them, as NAME=ADDRESS.
    // One of the first two that has moved to an unknown machine is sighted without a route.
    SightingList (*sight_heads)(Run *run, const Stock *stock, Adoption *adoption);
    SightingList (*sight_workers)(Run *run, const Stock *stock, Adoption *adoption, TextList peers);
    // Whether a recorded worker that was not sighted has been given back.
    bool (*was_released)(const Stock *stock, const Node *recorded);
    // How many signs say that the surveyed node has the image. Below 0 where it cannot have it.
    int (*signs_of_image)(Run *run, const Stock *stock, const ScriptCall *survey, const Image *image);
    FoundMountList (*find_mounts)(Run *run, const Stock *stock, const ScriptCall *login, VolumeList volumes);
    // The addresses that lead to the login node. False where the provider cannot tell.
    bool (*find_addresses)(const Stock *stock, const Node *login, TextList *addresses);
} ProviderAudit;

// Where people reach the login node's sshd, unless it has a public address.
typedef struct {
    const char *host; // may be NULL
    int port;         // the same at every address
} Endpoint;

typedef struct {
    const char *name;
    bool simulates_hardware; // machines are not what the plan says, and have no cgroups of their own
    bool boots_from_image;   // new machines are all alike, and another image means another boot, on a fresh disk
    bool has_own_network;    // nothing but the cluster and the console is on it
    int64_t boot_ms;         // how long a sound machine may be silent when it boots

    // Its part of the provisioning path: "acquire", and any of "preflight", "install" and "volumes". The last row is
    // zeroed.
    const Step *steps;

    // Brings back what should be running: at a runner's start, and every few seconds from then on.
    bool (*revive)(Context *ctx, bool is_start);

    // Returns when the node accepts SSH again. It keeps its disk, address and host key.
    bool (*reboot)(Run *run, const Node *node);
    // Orders that reboot, and need not wait for the boot. A machine that does not answer is no failure.
    bool (*begin_reboot)(Run *run, const Node *node);
    // Cuts the power with no warning and gives it back, and does not wait for the boot. It belongs to no operation, so
    // that a dead worker's jobs wait for none. Where something failed, `fault` says what.
    PowerOutcome (*power_cycle)(Context *ctx, const Node *node, const char **fault);
    // Makes the image ready for `set_image`, which would otherwise wait for that. It touches no node.
    bool (*prepare_image)(Run *run, const Image *image);
    // Gives the targets the cluster's image. Each keeps its state folder, /root and /home, its address and its host
    // key.
    bool (*set_image)(Run *run);
    // Lets the script templates/node/software/install.sh find these further packages on the nodes.
    bool (*supply_packages)(Run *run, NodeList nodes, TextList packages, Script *script);

    // Whether the volume can be used, and how full it is.
    VolumeHealth (*inspect_volume)(Context *ctx, const Volume *volume);
    // On all the cluster's nodes, at once and for later boots. Unmounting fails where the volume is in use. After a
    // failure some nodes may have it: the opposite call mends that.
    bool (*attach_volume)(Run *run, const ClusterMount *change);
    bool (*detach_volume)(Run *run, const ClusterMount *change);

    // Attaching returns once the login node answers at the address. Detaching also records that it is done, and is
    // called for ended clusters too, with no `place`.
    bool (*attach_address)(Run *run, const Address *address);
    bool (*detach_address)(Context *ctx, const StepPlace *place, const Address *address);
    // Opens the login node at its attached addresses, as far as its security groups allow.
    bool (*publish)(Run *run, Endpoint *endpoint);

    // After `head_swap_begin`: stops the machine that the controller or the login node had, as far as it can be
    // reached, and deletes none of its files. Once provisioned, a new login node shows the host key that was kept.
    bool (*retire_head)(Run *run, const Node *head, const HeadSwap *swap);

    // Neither needs a node to answer, and volumes keep their data. The second also takes back what a killed "acquire"
    // never reported.
    bool (*release)(Run *run, NodeList nodes);
    bool (*release_all)(Run *run);

    const ProviderAudit *audit;
} Provider;
