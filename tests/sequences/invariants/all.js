// What must hold after every step.
import {eventually, Finding} from '../support/finding.js';

import {disagreements} from './agreement.js';
import {handMadeChanges} from './hand-made.js';
import {disturbedJobs} from './jobs.js';
import {machineFaults} from './machines.js';
import {doubledJobs, restRepairs} from './repairs.js';

const PATIENCE_SECONDS = 90;
const SLOW_MS = 10_000;

// A kill or a restart may lose a job that is just starting or ending, and that is Slurm's own doing.
function unrest({slurm, liveJobs}) {
    const nodes = [...slurm.nodes.values() ];
    return [
        ...slurm.queue.filter((job) => job.state === 'COMPLETING').map((job) => `Job ${job.id} is completing`),
        ...liveJobs.filter((job) => job.holdsNodes && !job.isLaunched)
            .map((job) => `The program of job ${job.id} has not started`),
        ...nodes.filter((node) => !node.isRegistered && !node.reason).map((node) => `${node.name} has not registered`),
    ];
}

// A job's end is final. All else gets time to come right: snapshots lag, and an operation that waited may go on
// at any moment.
async function objections(world) {
    await restRepairs(world);
    await world.operations.rest();
    await world.look();
    const disturbed = [...disturbedJobs(world), ...doubledJobs(world) ];
    if (disturbed.length)
        throw new Finding([...disturbed, ...handMadeChanges(world) ].join('\n'));
    if (await world.operations.judge())
        return 'An operation is being retried';
    const unsettled = [...handMadeChanges(world), ...unrest(world) ];
    if (unsettled.length)
        return unsettled;
    await world.askForSnapshots();
    await world.readApi();
    if (disagreements(world).length) {
        await world.awaitSnapshot();
        await world.readApi();
    }
    const disagreed = disagreements(world);
    return disagreed.length ? disagreed : machineFaults(world);
}

export async function check(world) {
    await world.operations.rest();
    await restRepairs(world);
    const slowFrom = Date.now() + SLOW_MS;
    const slow = new Set();
    await eventually(PATIENCE_SECONDS, async () => {
        const found = [ await objections(world) ].flat().filter(Boolean);
        if (Date.now() > slowFrom)
            found.forEach((text) => slow.add(text));
        return found;
    });
    slow.forEach((text) => world.note(`Slow to come right: ${text}`));
    world.operations.closeEnded();
    world.meddledWith.clear();
}
