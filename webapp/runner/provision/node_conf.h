// The values that go into templates/node/conf. Those templates escape nothing, so no user's text is among them.
#pragma once

#include "base/buffer.h"
#include "base/template.h"
#include "model/slurm_config/slurm_config.h"
#include "remote/blueprint.h"

// For Slurm's and MariaDB's files and for `hosts`. The controller's hostname is in it once that node has reported.
View *node_conf_cluster(Context *ctx, const Blueprint *blueprint);

// Adds slurm.conf to a bundle: the platform's lines merged with an admin's. NULL is the version in force.
bool node_conf_add_slurm(Context *ctx, Buffer *bundle, const Blueprint *blueprint, const SlurmConfig *config);
bool node_conf_add_slurm_as(Context *ctx, Buffer *bundle, const char *name, const Blueprint *blueprint,
                            const SlurmConfig *config);

// For firewall.nft. The security groups open ports only on a login node.
View *node_conf_firewall(Context *ctx, const Blueprint *blueprint, bool is_login);

// A worker in slurm.conf's words, without its name: "CPUs=64 RealMemory=524288 Gres=gpu:h100:8 Features=worker-1".
// The features come last.
const char *node_conf_definition(Context *ctx, const Blueprint *blueprint, const Node *worker);
