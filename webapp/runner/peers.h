// What the rest of a cluster has to hear when workers come and go.
#pragma once

#include "runner/engine.h"

// Gives these nodes the cluster's present names and firewall. One that SSH does not reach is passed over, with a note,
// so that a dead worker holds up no change.
bool peers_update(Run *run, NodeList nodes);

// Gives back the machines of the workers that are leaving, and takes them out of Slurm and of the others' firewalls.
bool peers_retire_leaving(Run *run);

// For an operation that stops early: drains the workers, which have not passed their test, and ends their reservation.
bool peers_shut_out(Run *run, NodeList workers);
