// A provider hands out machines and takes them back. It yields an address and a host key for each; all that follows
// is the same SSH code for every provider. Every call is safe to repeat, also after the caller was killed in it.
#pragma once

#include "base/context.h"

// How the console reaches a machine.
typedef struct SshRoute {
    const char *host;
    int port;
    const char *user;
    const char *host_key;        // "ssh-ed25519 AAAA...", to be pinned
    const char *proxy_command;   // for ssh's ProxyCommand, or NULL
    bool proxy_passes_socket;    // ProxyUseFdpass
    const struct SshRoute *jump; // the host to go through, or NULL
} SshRoute;

typedef struct {
    const char *name; // the node's name in its cluster
    int gpus;         // simulated ones, where the provider simulates
    const char *gpu_model;
    int gpu_memory_mib;

    // Filled in by `acquire`.
    const char *address; // where the cluster's other nodes reach it
    SshRoute ssh;
    const char *fault; // why it could not be acquired, released or rebooted; NULL on success
} ProviderMachine;

typedef struct {
    Id id;
    const char *mount_path;
    bool read_only;
} ProviderVolume;

typedef struct {
    const char *name;
    const char *release; // "trixie", "bookworm"
    TextList packages;
} ProviderImage;

// The cluster that machines are for.
typedef struct {
    Id cluster_id;
    int64_t fence; // the caller's claim: a provider refuses one below the highest that it has seen for the cluster
    ProviderImage image;
    LIST_OF(ProviderVolume) volumes;
    const char *console_key; // the public key that the console logs in with

    // Filled in by `acquire`, for the nodes' firewalls.
    TextList console_sources; // ranges that the console's connections come from
    TextList gateway_sources; // ranges that published traffic comes from, its real source already checked
} ProviderCluster;

typedef struct {
    const char *protocol; // "tcp", "udp", "icmp" or "any"
    int first_port;
    int last_port;
    const char *source; // CIDR
} ProviderRule;

typedef LIST_OF(ProviderRule) ProviderRuleList;

// Where people reach a login node's sshd.
typedef struct {
    TextList hosts;
    int port; // the same at each
} ProviderEndpoint;

// Calls on several machines work on them all at once, and fail if any `fault` is set.
typedef struct {
    const char *name;
    bool simulates_hardware; // machines are not what the plan says, and have no cgroups of their own

    // Its machines are the operator's. Reaching and cleaning them takes the model and SSH, so providers/pool/pool.h
    // does that, and the calls below are NULL.
    bool has_registered_machines;

    // Called when a runner starts: brings back what should be running.
    bool (*start)(Context *ctx);

    // Returns when each machine accepts SSH, with the cluster's volumes attached where the provider attaches them.
    bool (*acquire)(Context *ctx, ProviderCluster *cluster, ProviderMachine *machines, size_t count);

    // Makes a machine reachable at just the endpoint's hosts, as far as the rules allow. Fills in the port, which stays
    // the same when called again.
    bool (*publish)(Context *ctx, const ProviderCluster *cluster, const ProviderMachine *machine,
                    ProviderRuleList rules, ProviderEndpoint *endpoint);

    // Mounts a volume on all the cluster's machines or unmounts it, at once and for later boots. Unmounting fails
    // where it is in use. After a failure some machines may have it: the opposite call mends that.
    bool (*attach_volume)(Context *ctx, const ProviderCluster *cluster, const ProviderVolume *volume);
    bool (*detach_volume)(Context *ctx, const ProviderCluster *cluster, const ProviderVolume *volume);

    // Returns when the machine accepts SSH again. It keeps its disk, address and host key.
    bool (*reboot)(Context *ctx, const ProviderCluster *cluster, ProviderMachine *machine);

    // Boots each machine from the cluster's image, unless it has that one already. It keeps its state folder, /root and
    // /home, its address, host key and endpoint; the rest of its disk is new. Fills them in as `acquire` does.
    bool (*set_image)(Context *ctx, const ProviderCluster *cluster, ProviderMachine *machines, size_t count);

    // Makes the image ready for `set_image`, which would otherwise wait for that. It touches no machine.
    bool (*build_image)(Context *ctx, const ProviderImage *image);

    // Takes back these machines. Volumes keep their data.
    bool (*release)(Context *ctx, const ProviderCluster *cluster, ProviderMachine *machines, size_t count);

    // Takes back all that the cluster still has, also what a killed `acquire` never reported.
    bool (*release_all)(Context *ctx, const ProviderCluster *cluster);
} Provider;

// NULL for an unknown name.
const Provider *provider_named(const char *name);
