// A script as the work of a step.
#pragma once

#include "model/volumes/mount_change.h"
#include "remote/script.h"
#include "remote/step.h"

// A script that changes nodes under the operation's claim, with no files yet.
Script step_script(const Run *run, const char *path, int seconds);

// Keeps track of which nodes take that part through the script.
void step_script_delivers(Script *script, NodePart part);

// Records each node's output as it ends. Lets all finish, and then fails the step if any failed, naming it and why.
bool step_script_run(Run *run, const Script *script, ScriptCalls calls);

// The same for a script that holds somebody else's code, and so may never end. Behind `run_shield` it is spared from
// Cancel for that time only.
bool step_script_run_foreign(Run *run, const Script *script, ScriptCalls calls, int spared_seconds);

// Puts a large file in the nodes' /var/lib/drover/debs, a few nodes at a time.
bool step_script_send_package(Run *run, const char *name, Bytes content, NodeList nodes);

// Ends the scripts that the operation still has running. A node that does not answer gets a note, and is no failure.
bool step_script_stop_all(Run *run);

// Why the script did not succeed on the node, in a line.
const char *step_script_cause(Arena *arena, const ScriptCall *call);

// Runs `check`, a function of steps/volume.sh, on every node.
bool step_script_check_volume(Run *run, const ClusterMount *change, const char *check);
