// What nodes need for members' SSH to workers, and the login node's banner. kit/member-ssh.sh describes the files.
#pragma once

#include "remote/script.h"
#include "remote/step.h"

// Adds `node-keys` to a bundle.
void member_ssh_add_node_keys(Context *ctx, const Blueprint *blueprint, Buffer *files);

// Adds to each call what its node's role needs. It makes the workers' host key, if the cluster has none yet.
bool member_ssh_add_files(Context *ctx, const Blueprint *blueprint, ScriptCalls calls);

// Adds `banner` to a bundle.
void banner_add(Context *ctx, const Blueprint *blueprint, Buffer *files);

// Gives the login node a banner with these volumes.
bool banner_update(Run *run, MountList mounts);
