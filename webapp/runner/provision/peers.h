// What the rest of a cluster has to hear when workers come and go.
#pragma once

#include "remote/step.h"

// Gives these nodes the cluster's present names and firewall. One that SSH does not reach is passed over, with a note,
// so that a dead worker holds up no change. It is told when it answers again.
bool peers_update(Run *run, NodeList nodes);

// The same, but the controller and the login node may follow later too.
bool peers_update_answering(Run *run, NodeList nodes);

// Takes the `removed` workers out of Slurm, and sets the `replaced` ones down. It fails where one has a job.
bool peers_let_go(Run *run, TextList removed, TextList replaced);

// Takes the workers that are leaving out of the others' firewalls and out of Slurm, and then gives back their machines.
bool peers_retire_leaving(Run *run);

// For an operation that stops early: drains the workers, which have not passed their test, and ends their reservation.
bool peers_shut_out(Run *run, NodeList workers);
