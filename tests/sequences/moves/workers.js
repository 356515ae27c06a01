// The operations that add, remove, reboot or renew workers.
import { CLUSTER } from '../support/console.js';
import { drawMishap } from '../support/operations.js';
import { runTask } from '../support/task.js';
import { forgetDrain, recordDrain } from './root.js';

const FEWEST = 2;
const MOST = 4;
const UPDATES = {
  'v2-slurm24.11-debian13': 'v3-slurm24.11-debian13',
  'v3-slurm24.11-debian13': 'v3-slurm26.05-debian14',
};

// Mostly one with something to lose. The last task of an array is the one that shares the array's number.
function drawWorker(world, random) {
  const isLastTask = (job) => job.id.includes('_') && job.id.startsWith(`${job.number}_`);
  const isReserved = (worker) => world.madeByHand('reservation').some(({ workers }) => workers.includes(worker));
  return random.pick(world.workers, (worker) => 1 + 6 * world.jobsOn(worker).some(isLastTask) + 4 * isReserved(worker));
}

const drawManner = (random) => ({ when: random.chance(0.6) ? 'now' : 'wait', mishap: drawMishap(random) });
const isOn = (job, workers) => job.nodes.some((node) => workers.includes(node));

function change(world, path, body, { when, mishap }, terms) {
  const waitsFor = (job, preview) => isOn(job, preview.vacated);
  return world.operations.confirm(
    'POST',
    CLUSTER + path,
    { ...body, when },
    { now: when === 'now', mishap, waitsFor, ...terms },
  );
}

export const WORKER_MOVES = [
  {
    name: 'scale-up',
    weight: ({ workers }) => (workers.length < 3 ? 12 : 2),
    draw: ({ workers }, random) => workers.length < MOST && { workers: workers.length + 1, mishap: drawMishap(random) },
    run: (world, args) => change(world, '/actions/scale', { workers: args.workers }, args),
  },
  {
    name: 'scale-down-picked',
    weight: 3,
    draw: (world, random) =>
      world.workers.length > FEWEST && { worker: drawWorker(world, random), ...drawManner(random) },
    run: (world, args) => change(world, '/actions/scale', { remove: [args.worker] }, args),
  },
  {
    name: 'scale-down',
    weight: 1.5,
    draw: ({ workers }, random) => workers.length > FEWEST && { workers: workers.length - 1, ...drawManner(random) },
    run: (world, args) => change(world, '/actions/scale', { workers: args.workers }, args),
  },
  {
    name: 'replace',
    weight: 5,
    draw: (world, random) => ({ worker: drawWorker(world, random), ...drawManner(random) }),
    run: (world, args) => change(world, `/nodes/${args.worker}/replace`, {}, args, { replaces: args.worker }),
  },
  {
    name: 'reboot',
    weight: 4,
    draw: (world, random) => ({ worker: drawWorker(world, random), ...drawManner(random) }),
    run: (world, args) =>
      change(world, `/nodes/${args.worker}/reboot`, {}, args, { waitsFor: (job) => isOn(job, [args.worker]) }),
  },
  {
    name: 'update-image',
    weight: 2.5,
    draw: ({ api }, random) =>
      UPDATES[api.cluster.image] && { image: UPDATES[api.cluster.image], ...drawManner(random) },
    run: (world, args) =>
      change(world, '/actions/update-image', { image: args.image }, args, {
        waitsFor: (job) => job.holdsNodes || job.isInteractive,
      }),
  },
  {
    name: 'drain',
    weight: (world) => (world.madeByHand('drain').length ? 0 : 1),
    draw(world, random) {
      const worker = random.pick([...world.slurm.nodes.values()].filter((node) => !node.reason))?.name;
      return worker && { worker, reason: `cable ${world.step} is loose` };
    },
    async run(world, { worker, reason }) {
      if (await runTask(world, `${CLUSTER}/nodes/${worker}/drain`, { reason }))
        recordDrain(world, worker, `admin: ${reason}`);
    },
  },
  {
    name: 'resume',
    weight: 2,
    draw(world, random) {
      const drain = random.pick(world.madeByHand('drain'));
      return drain && { worker: drain.name };
    },
    async run(world, { worker }) {
      if (await runTask(world, `${CLUSTER}/nodes/${worker}/resume`, {})) forgetDrain(world, worker);
    },
  },
];
