// A machine that was silent at its release still runs its cluster's services, and accepts its keys. It is cleaned as
// soon as it answers again. One that was silent when it was replaced as the controller or the login node is only
// stopped.
#include "model/machines/machine_action.h"
#include "remote/blueprint.h"
#include "remote/retirement.h"
#include "remote/ssh.h"
#include "runner/engine/chores.h"

static bool retire_those_back(Context *ctx) {
    HeadSwapList swaps = head_swaps_to_retire(ctx);
    FOR_EACH (swap, swaps) {
        const Machine *machine = machine_get(ctx, swap->old_machine_id);
        if (machine && machine->state == MACHINE_HELD)
            retirement_try(ctx, swap, machine);
    }
    return !failed(ctx);
}

static bool clean_those_back(Context *ctx) {
    MachineList machines = machines_that_missed_release(ctx);
    NodeList nodes = {0};
    FOR_EACH (machine, machines)
        *LIST_PUSH(ctx->arena, &nodes) = machine_as_node(machine);
    const SshSighting *sightings = nodes.count ? ssh_sight_keys(ctx, nodes) : NULL;
    for (size_t i = 0; sightings && i < machines.count; i++)
        if (sightings[i].verified)
            machine_action_clean_late(ctx, machines.items[i].id);
    return !failed(ctx) && retire_those_back(ctx);
}

const Chore CHORE_LATE_CLEANING = {"drover-clean", clean_those_back, MINUTE_MS};
