// How every sequence ends: from wherever it has led, the cluster must come back to full service.
import {approve, awaitsPerson, restRepairs} from '../invariants/repairs.js';
import {eventually} from '../support/finding.js';

import {cancelJobs} from './jobs.js';

// What Drover has left out of service.
function leftovers(world) {
    const isByHand = (name) => world.madeByHand('drain').some((thing) => thing.name === name);
    const closed = [...world.slurm.nodes.values() ].filter(({name, reason}) => reason && !isByHand(name));
    const missing = world.api.nodes.items.filter(({name}) => !world.slurm.nodes.has(name));
    return [
        ...closed.map(({name, reason}) => `${name} is out of service: ${reason}`),
        ...missing.map(({name}) => `Slurm lacks ${name}`),
        ...(world.slurm.reservations.has('drover-test') ? [ "The test job's reservation is left" ] : []),
    ];
}

async function retryWhatIsNeeded(world) {
    for (const operation of world.operations.retryable.reverse()) {
        if (!leftovers(world).length)
            return;
        await world.operations.retry(operation);
        await world.operations.rest();
        await world.look();
    }
}

export const CLOSING_MOVES = [
    {name : 'every job ends, and no operation goes on waiting', run : (world) => cancelJobs(world, world.liveJobs)},
    {
        name : 'every repair ends, once it has the approval that it needs',
        run : (world) => eventually(60,
                                    async () => {
                                        for (const incident of world.incidents.filter(awaitsPerson))
                                            await approve(world, incident);
                                        await restRepairs(world);
                                        return world.incidents.map(({node, note}) =>
                                                                       `${node} is not repaired: ${note}`);
                                    }),
    },
    {
        name : 'Retry brings back any worker that a cancelled operation left out of service',
        async run(world) {
            await retryWhatIsNeeded(world);
            await eventually(90, async () => {
                await world.look();
                return leftovers(world);
            });
        },
    },
];
