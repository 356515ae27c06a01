// The node scripts behind runner/provision/configure.h, for any two configurations.
#pragma once

#include "model/slurm_config/slurm_config.h"
#include "remote/step_script.h"

// From the configuration that the nodes have to the one that they are to get.
typedef struct {
    const SlurmConfig *from;
    const SlurmConfig *to;
    bool is_rollback; // a worker that cannot be reached is then no failure
} ConfigMove;

// A script of templates/node/configure.
Script configure_script(const Run *run, const char *name);

// The same, with `config` as its slurm.conf.
Script configure_script_with(const Run *run, const char *name, const SlurmConfig *config);

// The roles of the nodes whose prologs or epilogs differ.
unsigned configure_script_roles(const ConfigMove *move);

// Whether the workers have anything new to read.
bool configure_concerns_workers(const ConfigMove *move);

// On those of `nodes` that have one of the roles, users' jobs get the scripts of `move->from`. The test job gets those
// of `move->to` that differ.
bool configure_send_scripts(Run *run, NodeList nodes, unsigned roles, const ConfigMove *move);

// slurm.conf on the controller, then on one worker, then on the other workers that respond, then on the login node.
bool configure_send_conf(Run *run, const ConfigMove *move);
