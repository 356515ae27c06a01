// Preflight: reaches registered machines, discovers their hardware, and records what is wrong with them.
#pragma once

#include "model/machines/machine.h"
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
