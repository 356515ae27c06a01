// Faults of workers, which Drover must repair by itself, and active checks.
import {setTimeout as sleep} from 'node:timers/promises';

import {approve, awaitsPerson} from '../invariants/repairs.js';
import {CLUSTER} from '../support/console.js';
import {eventually, Finding} from '../support/finding.js';
import {drawMishap} from '../support/operations.js';
import {hostnames} from '../support/slurm.js';

const REPAIR_SECONDS = 300;
const LONGER_THAN_A_DEATH_MS = 80_000;
const SHUT_OUT_CONSOLE = `nft 'table inet cut {
  chain input { type filter hook input priority -10; tcp dport 22 drop; }
  chain output { type filter hook output priority -10; tcp sport 22 drop; }; }'`;

// One fault at a time, so that the breaker stays out of it.
const whileAllIsWell = (weight) => (world) => (world.incidents.length ? 0 : weight);
const whileAllIsQuiet = (weight) => (world) =>
    world.incidents.length || world.operations.unfinished.length ? 0 : weight;

function drawWorkerInService(world, random) {
    const inService = [...world.slurm.nodes.values() ].filter(
        ({reason, flags}) => !reason && !flags.includes('MAINTENANCE'),
    );
    return random.pick(inService, ({name}) => 1 + 3 * world.jobsOn(name).length)?.name;
}

async function hasGpu(world, job, worker, gpu) {
    const record = await world.drover.shell('login', 'scontrol --details show job "$1"', job.id);
    return [...record.matchAll(/ Nodes=(\S+) .*IDX:([\d,-]+)/g) ].some(
        ([, nodes, indices ]) =>
            hostnames(nodes).includes(worker) && hostnames(`gpu[${indices}]`).includes(`gpu${gpu}`),
    );
}

async function incidentCount(world, worker) {
    return (await world.drover.list(`${CLUSTER}/incidents?node=${worker}`)).length;
}

// Excuses the jobs from the first invariant. Each must instead be requeued exactly once, or end if it may not be.
async function expectHit(world, worker, jobs, strike) {
    const hit = [...new Set(jobs.flatMap((job) => world.withItsParts(job))) ];
    const earlier = await incidentCount(world, worker);
    for (const {key} of hit)
        world.meddledWith.add(key);
    world.note(`It hits ${hit.map(({id}) => id).join(' ') || 'no job'}`);
    await strike();
    await eventually(REPAIR_SECONDS, async () => {
        await world.look('queue');
        if ((await incidentCount(world, worker)) === earlier)
            return `${worker} has no new incident`;
        return hit.map((before) => {
            const now = world.slurm.queue.find(({key}) => key === before.key);
            const restarts = (now ?? before).restarts - before.restarts;
            const isRight = before.isRequeueable ? now?.isLive && restarts === 1 : !now?.isLive && !restarts;
            return !isRight && `Job ${before.id} is ${now?.state} after ${restarts} restarts`;
        });
    });
}

function silence(name, strike) {
    return {
        name,
        weight : whileAllIsQuiet(1),
        draw(world, random) {
            const worker = drawWorkerInService(world, random);
            return worker && {worker};
        },
        async run(world, {worker}) {
            await expectHit(world, worker, world.jobsOn(worker), () => strike(world.drover, worker));
            await eventually(REPAIR_SECONDS, async () => {
                const open = await world.drover.list(`${CLUSTER}/incidents?state=open`);
                // Only a worker that keeps failing may need a person.
                for (const incident of open.filter(({note}) => /three days/.test(note)))
                    await approve(world, incident);
                return open.map(({node, state, note}) => `${node} is not back: ${state}, ${note}`);
            });
        },
    };
}

export const REPAIR_MOVES = [
    {
        name : 'fault-xid',
        weight : whileAllIsWell(3),
        draw(world, random) {
            const worker = random.pick(world.workers, (name) => 1 + 3 * world.jobsOn(name).length);
            return {worker, gpu : random.pick([ 0, 0, 0, 1, 7 ]), xid : random.pick([ 79, 48, 119 ])};
        },
        // The repair then waits for the worker's other jobs, through the steps that follow.
        async run(world, {worker, gpu, xid}) {
            const hit = [];
            for (const job of world.jobsOn(worker))
                if (job.isRequeueable && (await hasGpu(world, job, worker, gpu)))
                    hit.push(job);
            await expectHit(
                world,
                worker,
                hit,
                () => world.drover.shell(worker, 'simulate-gpu-fault xid "$@"', `${xid}`, `${gpu}`),
            );
        },
    },
    silence('fault-dead-worker', (drover, worker) => drover.fail(worker, 'off')),
    silence('fault-cut-off-worker', (drover, worker) => drover.shell(worker, 'ip link set eth0 down')),
    {
        name : 'fault-cut-off-console',
        weight : whileAllIsQuiet(0.5),
        draw : () => ({}),
        async run(world) {
            const onAll = (script) => Promise.all(world.workers.map((worker) => world.drover.shell(worker, script)));
            await onAll(SHUT_OUT_CONSOLE);
            await sleep(LONGER_THAN_A_DEATH_MS);
            const stillRead = (await world.drover.list(`${CLUSTER}/nodes`))
                                  .filter(
                                      ({read_at}) => Date.now() - Date.parse(read_at) < LONGER_THAN_A_DEATH_MS / 2,
                                  );
            if (stillRead.length)
                throw new Error(`The console still reads ${stillRead[0].name}`);
            const [incident] = await world.drover.list(`${CLUSTER}/incidents?state=open`);
            if (incident)
                throw new Finding(`${incident.node} has an incident: ${incident.cause}`);
            await onAll('nft delete table inet cut');
        },
    },
    {
        name : 'approve-repair',
        weight : 4,
        draw(world, random) {
            const incident = random.pick(world.incidents.filter(awaitsPerson));
            return incident && {worker : incident.node};
        },
        async run(world, {worker}) {
            const incident = world.incidents.find(({node}) => node === worker);
            if (incident)
                await approve(world, incident);
        },
    },
    {
        name : 'check',
        weight : 1.5,
        draw : (world, random) => ({level : random.between(1, 2), mishap : drawMishap(random)}),
        run : (world, {level, mishap}) =>
            world.operations.confirm('POST', `${CLUSTER}/actions/check`, {level}, {mishap}),
    },
    {
        name : 'fault-failed-check',
        weight : whileAllIsQuiet(1),
        draw(world, random) {
            const isFree = ({name, reason, flags}) => !reason && !flags.length && !world.jobsOn(name).length;
            const worker = random.pick([...world.slurm.nodes.values() ].filter(isFree))?.name;
            return worker && {worker};
        },
        async run(world, {worker}) {
            const earlier = await incidentCount(world, worker);
            await world.drover.shell(worker, 'simulate-gpu-fault fail dcgm1');
            const answer =
                await world.operations.confirm('POST', `${CLUSTER}/actions/check`, {level : 1, nodes : [ worker ]});
            await world.operations.rest();
            const results = await world.drover.list(`${CLUSTER}/checks?node=${worker}`);
            const {verdict} =
                results.find(({operation, test}) => operation === answer?.operation && test === 'dcgm') ?? {};
            world.note(`DCGM: ${verdict}`);
            if (verdict === 'passed')
                throw new Finding(`${worker} has passed a check that it should fail`);
            // A waiting job may have kept the check away.
            if (verdict !== 'failed')
                return world.drover.shell(worker, 'simulate-gpu-fault clear');
            await eventually(REPAIR_SECONDS,
                             async () => (await incidentCount(world, worker)) === earlier && 'No incident');
        },
    },
];
