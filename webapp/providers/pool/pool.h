// The pool provider: clusters on the operator's registered machines.
#pragma once

#include "model/machines/machine_action.h"
#include "providers/provider.h"

enum {
    POOL_BOOT_LIMIT_MS = 30 * MINUTE_MS // a GPU server can take a quarter of an hour
};

// Installs the image, with its .deb files and set-up script, and gives the console a way in of its own. A worker
// without jobs reboots if its GPU driver needs that.
bool pool_install(Run *run);

// The same on the targets, whose packages it upgrades too.
bool pool_upgrade(Run *run);

// Further packages come from the same sources as the image's.
bool pool_supply_packages(Run *run, NodeList nodes, TextList packages, Script *script);

// Cleans the machines and frees them. One that cannot be cleaned is held, which is no failure.
bool pool_release(Run *run, MachineList machines);

// For a cleaned machine whose site reimages, once preflight has asked it what files it keeps.
bool pool_reimage_or_spare(Context *ctx, const Machine *machine);

// Cleans one machine that is not in use, and fails the step if it cannot.
bool pool_clean(Run *run, const Machine *machine);

// Gives a target that is taking the login node's place the host keys that were kept.
bool pool_lend_host_keys(Run *run);

// Detaches the cluster's addresses from a machine that is no longer its login node. They stay the cluster's.
bool pool_take_addresses_from(Run *run, const Machine *machine);

// Returns when the machine answers from its next boot. One that SSH does not reach is power-cycled, if its site can.
// An operation reboots a machine once, however often its step is repeated.
bool pool_reboot(Run *run, const Machine *machine);

// The same for several, which boot side by side.
bool pool_reboot_all(Run *run, MachineList machines);

// Runs the site's power-cycle or reimage command, and records its output.
bool pool_run_command(Run *run, const Machine *machine, MachineAction action);

typedef struct {
    const char *name; // for messages
    const char *line;
    int seconds;
    const char *subject;  // that its output is recorded under
    TextList environment; // besides the machine's
} SiteCommand;

// Any command of the operator's. With a NULL `place` its output is not recorded.
bool pool_run_site_command(Context *ctx, const StepPlace *place, const Machine *machine, const SiteCommand *command);

// As providers/provider.h describes them.
bool pool_begin_reboot(Run *run, const Node *node);
PowerOutcome pool_power_cycle(Context *ctx, const Node *node, const char **fault);
bool pool_retire_head(Run *run, const Node *head, const HeadSwap *swap);
bool pool_attach_address(Run *run, const Address *address);
bool pool_detach_address(Context *ctx, const StepPlace *place, const Address *address);
bool pool_publish(Run *run, Endpoint *endpoint);
extern const ProviderAudit POOL_AUDIT;

VolumeHealth pool_inspect_volume(Context *ctx, const Volume *volume);
