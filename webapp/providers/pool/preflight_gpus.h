// Preflight's checks of a worker's GPUs, their driver and their links (no I/O).
//
// What the installation of a GPU image mends is a warning, since a bare server must get as far as that. On a machine
// that serves a cluster most errors are warnings too: its health is watched there, and an error would stop every
// operation.
#pragma once

#include "providers/pool/preflight_verdict.h"

void preflight_judge_gpus(Verdict *verdict);
