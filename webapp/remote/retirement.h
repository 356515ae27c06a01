// Stopping a registered machine that has been replaced as the controller or the login node. It deletes no file.
#pragma once

#include "model/machines/machine.h"
#include "model/nodes/head_swap.h"
#include "remote/script.h"

// Notes a success in the swap. What went wrong on the machine is in the call; NULL on any other failure.
const ScriptCall *retirement_try(Context *ctx, const HeadSwap *swap, const Machine *machine);
