// What steps/survey.sh says of a node, for a console that was restored from a backup. Nothing here is checked beyond
// its form: model/installation/adoption.h does the rest.
//
// Each line is "NAME: VALUE", and a file's content is in base64. The first gives the number of those that follow.
//   every node   fence, release, slurm, pmix, mpirun, setup and debs (as SHA-256), "script NAME"; or only `elsewhere`
//                registries, where it has some
//   a worker     name, hostname, hardware, lifecycle, addresses, gpu_numbers
//   login        members (LOGIN:UID:open|closed|missing:sudo|-:HOME ...), groups (NAME:GID:LOGIN,LOGIN ...),
//                "keys LOGIN", root_keys, volumes, firewall
//   controller   peers (NAME=ADDRESS ...), untested, admitted, slurm.conf, "default LOGIN", "limits GROUP" as Slurm has
//                them, and "written GROUP" as Drover last wrote them
#pragma once

#include "model/installation/adoption.h"
#include "remote/script.h"
#include "remote/step.h"

// A report that is not whole counts as a failed script. Only failures reach the step's output. `are_marked` where
// a machine says itself which cluster has it.
ScriptCalls survey_run(Run *run, NodeList nodes, bool are_marked);

// The node answered, and is still this cluster's.
bool survey_is_ours(Arena *arena, const ScriptCall *call);

// It answered, and is a registered machine that has left the cluster.
bool survey_is_elsewhere(Arena *arena, const ScriptCall *call);

// NULL where the line is absent. A file that is no text counts as absent.
const char *survey_text(Arena *arena, const ScriptCall *call, const char *name);
const char *survey_file(Arena *arena, const ScriptCall *call, const char *name);

// Fails where there are more than a cluster may have, or one is malformed.
bool survey_roster(Context *ctx, const ScriptCall *login, const ScriptCall *controller, FoundRoster *roster);

// Fills in all but `node`, `machine_id` and whether it has passed its test.
FoundWorker survey_worker(Arena *arena, const ScriptCall *call);
