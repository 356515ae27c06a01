// 1. No job ends or is requeued unless a confirmed preview named it, or a fault hit it (see moves/repairs.js).
// Jobs here never end by themselves.

// To name one part of a heterogeneous job is to name the job.
function mayEnd(world, job) {
    const whole = (id) => id.replace(/\+\d+$/, '');
    const isNamedBy = ({terms, preview}) => terms.now && preview.jobs.map(whole).includes(whole(job.id));
    return world.expelled.has(job.user) || world.operations.open.some(isNamedBy);
}

function harm(before, now) {
    if (now?.restarts > before.restarts || (before.holdsNodes && now?.state === 'PENDING'))
        return 'was requeued';
    if (!now?.isLive)
        return `has ended (${now?.state ?? 'gone from the queue'})`;
}

// A queued job may lose a partition only by that partition's deletion, and goes to another only when it has none left.
function meddling(world, before, now) {
    if (before.isHeld !== now.isHeld)
        return now.isHeld ? `was held (${now.reason})` : 'was released';
    if ((before.state === 'SUSPENDED') !== (now.state === 'SUSPENDED'))
        return `went from ${before.state} to ${now.state}`;
    if (now.state !== 'PENDING' || `${now.partitions}` === `${before.partitions}`)
        return undefined;
    const leaving = world.operations.open.flatMap(({terms}) => terms.deletes ?? []);
    const kept = before.partitions.filter((name) => !leaving.includes(name));
    if (kept.length && `${now.partitions}` !== `${kept}`)
        return `was moved from ${before.partitions} to ${now.partitions}`;
}

function objection(world, before, now) {
    if (world.meddledWith.has(before.key))
        return undefined;
    const harmed = harm(before, now);
    if (harmed)
        return mayEnd(world, before) ? undefined : `${harmed}, and no confirmed preview named it`;
    return meddling(world, before, now);
}

// Compares the queue with the last one, which it then replaces.
export function disturbedJobs(world) {
    const queue = new Map(world.slurm.queue.map((job) => [job.key, job]));
    const found = [...world.jobs.values() ].flatMap((before) => {
        const text = objection(world, before, queue.get(before.key));
        return text ? [ `Job ${before.id} (${before.key}, ${before.state} ${before.nodes} in ${before.partitions}) ${
                          text}` ]
                    : [];
    });
    // A job that is being requeued is COMPLETING for a moment, and is taken up again once it is PENDING.
    world.jobs = new Map(world.liveJobs.map((job) => [job.key, job]));
    return found;
}
