// Preflight: reaches registered machines, discovers their hardware, and records what is wrong with them.
#pragma once

#include "providers/pool/preflight_judge.h"
#include "remote/script.h"
#include "remote/step.h"

// Checks them all at once, over new connections, and brings each item's `findings` and `hardware` up to date. It logs
// in only where the host keys are accepted. What is wrong with a machine is no failure here.
bool preflight_run(Context *ctx, MachineList machines);

// Its first error, or NULL where it may be used. The check "reachability" means that the machine did not answer.
const Finding *preflight_error(const Machine *machine);

// For a step: writes each machine's findings as its node's output, and fails the step, naming the fault and the fix,
// if any has an error.
bool preflight_report(Run *run, MachineList machines);

// The parts, for `drover doctor`, which records nothing.

// `patience` is how many seconds nvidia-smi gets. `is_whole` asks for all of the tools' output, to be saved.
Script preflight_script(Context *ctx, int patience, bool is_whole);
bool preflight_has_answer(const ScriptCall *call, const Facts *facts);

// Sets the machine's hardware. A registered machine gets its plan, and its cluster's image.
Examination preflight_examination(Context *ctx, Machine *machine, Facts facts, Time answered_at);
void preflight_set_image(Context *ctx, Examination *examination, const Image *image);

// Slurm's uid in the machine's cluster; 0 where it has none.
int64_t preflight_stored_uid(Context *ctx, const Machine *machine);
