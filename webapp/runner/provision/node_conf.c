#include "runner/provision/node_conf.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/settings.h"
#include "model/clusters/cluster.h"
#include "model/clusters/mpi.h"
#include "model/clusters/provisioning.h"
#include "model/containers/container_runtime.h"
#include "model/network/firewall.h"
#include "model/network/security_group.h"
#include "model/nodes/node_kit.h"
#include "model/slurm_config/config_history.h"
#include "providers/providers.h"
#include "remote/bundle.h"
#include "runner/provision/job_defaults.h"
#include "runner/provision/slices.h"
#include "runner/provision/slurm_layout.h"

// srun listens on these, and the firewall keeps them to the cluster.
#define SRUN_PORTS "61000-64999"

enum {
    SSH_PORT = 22,
    FIRST_SLURM_WITHOUT_CGROUPS = 24, // CgroupPlugin=disabled came with 24.05
};

static void add_host(View *view, const char *name, const char *address) {
    View *host = view_append(view, "nodes");
    view_set(host, "name", name);
    view_set(host, "address", address);
}

// Adds the machines' own hostnames to `hosts`, since Slurm and jobs reach a client by its hostname and not by its
// node's name. A name that is already taken keeps its first meaning.
static void add_hostnames(Arena *arena, View *view, const Blueprint *blueprint) {
    TextList taken = {0};
    text_list_add(arena, &taken, "localhost");
    for (size_t i = 0; i < blueprint->nodes.count; i++)
        text_list_add(arena, &taken, blueprint->nodes.items[i].name);
    FOR_EACH (machine, blueprint->machines) {
        const char *full = text_or(machine->hardware.hostname, "");
        const char *names[] = {full, text_slice(arena, full, strcspn(full, "."))};
        for (size_t n = 0; n < COUNT_OF(names); n++) {
            if (!*names[n] || text_list_has(taken, names[n]))
                continue;
            text_list_add(arena, &taken, names[n]);
            add_host(view, names[n], machine->peer_address);
        }
    }
}

static void set_mpi(Context *ctx, View *view, const Blueprint *blueprint) {
    MpiLaunch launch = mpi_launch_of(ctx, blueprint->cluster->id);
    if (mpi_defaults_to_pmix(launch, blueprint->image)) {
        view_set(view, "mpi", "pmix");
        return;
    }
    view_set(view, "mpi", launch == MPI_BY_MPIRUN ? "pmi2" : "none");
    view_set_flag(view, "needs_mpirun", launch == MPI_BY_MPIRUN);
    TextList earlier = mpi_workers_still_with_pmix(ctx, blueprint->cluster->id);
    if (earlier.count)
        view_set(view, "pmix_workers", text_join(ctx->arena, earlier, ","));
}

View *node_conf_cluster(Context *ctx, const Blueprint *blueprint) {
    View *view = view_new(ctx->arena);
    JobDefaults defaults = job_defaults_of(ctx, blueprint);
    const Node *controller = blueprint->controller.items;
    // A cluster's own name may be longer than Slurm allows.
    view_format(view, "cluster_name", "drover%" PRId64, blueprint->cluster->id);
    view_set(view, "controller.hostname", provisioning_node_facts(ctx, controller->id).hostname);
    view_set(view, "controller.address", controller->address);
    view_set(view, "srun_ports", SRUN_PORTS);
    view_set_int(view, "node_limit", 2 * (int64_t)WORKER_LIMIT);
    view_set_int(view, "history_days", ctx->settings->history_days);
    view_set_int(view, "memory_per_cpu", defaults.memory_per_cpu);
    view_set_flag(view, "simulated", provider_of(blueprint)->simulates_hardware);
    view_set_flag(view, "can_disable_cgroups",
                  strtol(blueprint->image->slurm_version, NULL, 10) >= FIRST_SLURM_WITHOUT_CGROUPS);
    set_mpi(ctx, view, blueprint);
    view_set_flag(view, "has_checks", node_kits_have_checks(ctx, blueprint->cluster->id));
    view_set_flag(view, "refuses_containers", container_support(ctx, blueprint->cluster) == CONTAINERS_REFUSED);
    view_set_flag(view, "confined", provisioning_confinement(ctx, blueprint->cluster->id) == CONFINEMENT_CGROUPS);
    if (defaults.cpus_per_gpu)
        view_set_int(view, "cpus_per_gpu", defaults.cpus_per_gpu);
    layout_set_gpus(ctx, view, blueprint);
    layout_set_switches(ctx->arena, view, blueprint);
    for (size_t i = 0; i < blueprint->nodes.count; i++)
        add_host(view, blueprint->nodes.items[i].name, blueprint->nodes.items[i].address);
    add_hostnames(ctx->arena, view, blueprint);
    return view;
}

static void add_script_lines(Buffer *file, const SlurmConfig *config, bool has_checks) {
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++) {
        bool is_set = !text_is_empty(config->scripts[i]);
        if (has_checks && text_equal(JOB_SCRIPTS[i].key, "Prolog"))
            buffer_format(file, "%s\n", is_set ? CONF_HEALTH_AND_ADMINS_PROLOG : CONF_HEALTH_PROLOG);
        else if (has_checks && text_equal(JOB_SCRIPTS[i].key, "Epilog"))
            buffer_format(file, "%s\n", is_set ? CONF_ADMINS_AND_SCRATCH_EPILOG : CONF_SCRATCH_EPILOG);
        else if (is_set)
            buffer_format(file, "%s=/var/lib/drover/job-scripts/run/%s\n", JOB_SCRIPTS[i].key, JOB_SCRIPTS[i].name);
    }
}

bool node_conf_add_slurm(Context *ctx, Buffer *bundle, const Blueprint *blueprint, const SlurmConfig *config) {
    return node_conf_add_slurm_as(ctx, bundle, "slurm.conf", blueprint, config);
}

bool node_conf_add_slurm_as(Context *ctx, Buffer *bundle, const char *name, const Blueprint *blueprint,
                            const SlurmConfig *config) {
    if (!config)
        config = &config_history_current(ctx, blueprint->cluster->id)->config;
    const char *platform = template_render(ctx, "node/conf/slurm.conf.cs", node_conf_cluster(ctx, blueprint));
    Buffer file = {.arena = ctx->arena};
    buffer_add(&file, conf_merge(ctx->arena, platform, slurm_config_settings(ctx, config)));
    add_script_lines(&file, config, node_kits_have_checks(ctx, blueprint->cluster->id));
    buffer_format(&file, "\n%s", partitions_print(ctx, config->partitions));
    bundle_add(bundle, name, buffer_bytes(&file));
    return !failed(ctx);
}

static const char *family_of(const char *source) {
    return strchr(source, ':') ? "ip6" : "ip";
}

static void add_peers(Arena *arena, View *view, TextList sources, const char *family) {
    TextList matching = {0};
    FOR_EACH_TEXT (source, sources)
        if (text_equal(family_of(source), family))
            text_list_add(arena, &matching, source);
    if (!matching.count)
        return;
    View *peer = view_append(view, "peers");
    view_set(peer, "family", family);
    view_set(peer, "sources", text_join(arena, matching, ", "));
}

static void add_rule(View *view, const SecurityRule *rule, const char *source) {
    View *item = view_append(view, "rules");
    view_set(item, "family", family_of(source));
    view_set(item, "source", source);
    view_set_flag(item, "icmp", text_equal(rule->protocol, "icmp"));
    bool any = text_equal(rule->protocol, "any");
    view_set_flag(item, "opens_ssh",
                  (any || text_equal(rule->protocol, "tcp")) && rule->first_port <= SSH_PORT &&
                      rule->last_port >= SSH_PORT);
    if (text_equal(rule->protocol, "icmp") || (any && rule->first_port == 1 && rule->last_port == UINT16_MAX))
        return;
    view_set(item, "protocol", any ? "{ tcp, udp }" : rule->protocol);
    if (rule->first_port == rule->last_port)
        view_set_int(item, "ports", rule->first_port);
    else
        view_format(item, "ports", "%d-%d", rule->first_port, rule->last_port);
}

static void add_sources(View *view, const char *name, TextList sources) {
    FOR_EACH_TEXT (source, sources) {
        View *item = view_append(view, name);
        view_set(item, "family", family_of(source));
        view_set(item, "source", source);
    }
}

// The console gets only SSH here, since its address may be that of a jump host which others use too.
static void add_machine_needs(Context *ctx, View *view, const Blueprint *blueprint, TextList consoles) {
    view_set_flag(view, "registered", true);
    add_sources(view, "consoles", consoles);
    add_sources(view, "trusted", firewall_trusted_ranges(ctx, blueprint->cluster->id));
    FOR_EACH (mount, blueprint->mounts)
        if (text_equal(mount->volume.source.type, "lustre"))
            view_set_flag(view, "has_lustre", true);
}

// A job's slurmstepd and srun keep the controller's address for as long as they run, so the firewall leads their calls
// to the new one.
static void add_former_controllers(Context *ctx, View *view, const Blueprint *blueprint) {
    TextList addresses = head_former_addresses(ctx, blueprint->cluster->id, NODE_CONTROLLER);
    FOR_EACH_TEXT (address, addresses) {
        const char *present = blueprint->controller.items->address;
        View *former = view_append(view, "formers");
        view_set(former, "family", family_of(address));
        view_set(former, "address", address);
        if (text_equal(family_of(address), family_of(present)))
            view_set(former, "successor", present);
    }
}

View *node_conf_firewall(Context *ctx, const Blueprint *blueprint, bool is_login) {
    View *view = view_new(ctx->arena);
    TextList peers;
    TextList gateways;
    provisioning_sources(ctx, blueprint->cluster->id, &peers, &gateways);
    if (!provider_of(blueprint)->has_own_network) {
        add_machine_needs(ctx, view, blueprint, peers);
        peers = (TextList){0};
    }
    TextList addresses = provisioning_peer_addresses(ctx, blueprint->cluster->id);
    FOR_EACH_TEXT (address, addresses)
        text_list_add(ctx->arena, &peers, address);
    add_peers(ctx->arena, view, peers, "ip");
    add_peers(ctx->arena, view, peers, "ip6");
    add_former_controllers(ctx, view, blueprint);
    view_set(view, "srun_ports", SRUN_PORTS);
    view_set_flag(view, "is_login", is_login);
    SecurityRuleList rules = is_login ? security_rules_of_cluster(ctx, blueprint->cluster->id) : (SecurityRuleList){0};
    FOR_EACH (rule, rules) {
        add_rule(view, rule, rule->source);
        FOR_EACH_TEXT (gateway, gateways)
            add_rule(view, rule, gateway);
    }
    return view;
}

const char *node_conf_definition(Context *ctx, const Blueprint *blueprint, const Node *worker) {
    const Plan *plan = blueprint->plan;
    Buffer definition = {.arena = ctx->arena};
    if (provider_of(blueprint)->simulates_hardware)
        buffer_format(&definition, "CPUs=%d RealMemory=%" PRId64, plan->cpus, plan->memory_mib);
    else
        buffer_add(&definition, provisioning_node_facts(ctx, worker->id).hardware);
    if (plan->gpus)
        buffer_format(&definition, " Gres=%s", slices_gres(ctx, blueprint, worker));
    buffer_format(&definition, " Features=%s", worker->name);
    if (layout_switch_of(blueprint, worker))
        buffer_format(&definition, ",%s", layout_switch_of(blueprint, worker));
    return buffer_text(&definition);
}
