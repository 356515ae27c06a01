// The one provisioning path. Creation, scaling up, Replace, Update Image and Reconfigure all take it, each for its own
// `targets` in the blueprint. On a node that is as it should be, a step changes and restarts nothing.
#pragma once

#include "runner/provision/configure.h"
#include "runner/provision/containers.h"
#include "runner/provision/lifecycle.h"
#include "runner/provision/members.h"
#include "runner/provision/provision.h"
#include "runner/provision/registries.h"
#include "runner/provision/software.h"

// Rows for a Kind's steps.
// clang-format off
#define PROVISION_STEPS \
    {"preflight", "Check the machines", provision_check}, \
    {"acquire", "Acquire machines", provision_acquire}, \
    {"install", "Install the image", provision_install}, \
    {"prepare", "Set up names, firewall and munge", provision_prepare}, \
    {"registries", "Add the project's registries", registries_install}, \
    {"accounts", "Add the members' accounts", members_add_accounts}, \
    {"volumes", "Mount the volumes", provision_mount}, \
    {"scripts", "Install the prologs and epilogs", configure_install_scripts}, \
    {"containers", "Set up containers", containers_configure}, \
    {"login", "Open the login node", provision_login}, \
    {"controller", "Start accounting and the controller", provision_controller}, \
    {"example", "Put the image's example on a volume", software_write_example}, \
    {"packages", "Install the further packages", software_add_packages}, \
    {"lifecycle", "Run the lifecycle script, if there is one", lifecycle_run}, \
    {"join", "Join the workers", provision_join}, \
    {"test", "Run a test job on each new worker", provision_test}, \
    {"slurm", "Try and apply the Slurm configuration", configure_at_creation}, \
    {"members", "Set up members and groups", members_apply}, \
    {"admit", "Open the workers to jobs", provision_admit}
// clang-format on

// For `Kind.omits`.
bool provision_omits(Context *ctx, Id cluster_id, const Step *step);

// The steps from the one named `first` to the one named `last` (NULL for all the rest), for these nodes, as part of the
// step under way.
bool provision_nodes(Run *run, TextList nodes, const char *first, const char *last);
