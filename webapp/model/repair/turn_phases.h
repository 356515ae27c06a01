// The phases of a repair, from saving its jobs to the worker's return or replacement.
#pragma once

#include "model/repair/turn.h"

// Does what is due in the repair's phase.
bool turn_advance(Turn *turn);
