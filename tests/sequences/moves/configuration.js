// Slurm Configuration.
import { CLUSTER } from '../support/console.js';
import { drawMishap } from '../support/operations.js';
import { QUICK_SCHEDULING } from '../support/world.js';

// Slurm takes up the first as it runs. For the second slurmctld restarts, and for the third every slurmd.
const SETTINGS = [
  (random) => `KillWait=${random.between(31, 59)}`,
  (random) => `MaxJobCount=${random.between(100, 199)}000`,
  () => 'PrologFlags=Alloc',
];
const SCRIPTS = ['worker_prolog', 'worker_epilog', 'controller_prolog', 'controller_epilog'];

const configure = (world, body, terms) => world.operations.confirm('POST', `${CLUSTER}/actions/configure`, body, terms);
const partitionsBut = (world, name) =>
  world.api.configuration.partitions.filter((partition) => partition.name !== name);

function drawPartition(world, random, name) {
  const nodes = random.chance(0.3) ? 'ALL' : random.some(world.workers);
  return { partition: { name, nodes, max_time: `${random.between(1, 9)}-0` }, mishap: drawMishap(random) };
}

function setPartition(world, { partition, mishap }) {
  return configure(world, { partitions: [...partitionsBut(world, partition.name), partition] }, { mishap });
}

export const CONFIGURATION_MOVES = [
  {
    name: 'add-partition',
    weight: ({ api }) => [6, 2][api.configuration.partitions.length] ?? 0,
    draw: (world, random) => drawPartition(world, random, `part${world.step}`),
    run: setPartition,
  },
  {
    name: 'change-partition',
    weight: 1.5,
    draw(world, random) {
      const partition = random.pick(world.api.configuration.partitions);
      return partition && drawPartition(world, random, partition.name);
    },
    run: setPartition,
  },
  {
    name: 'delete-partition',
    weight: 4,
    draw(world, random) {
      const isUsed = ({ name }) => world.liveJobs.some((job) => job.partitions.includes(name));
      const partition = random.pick(
        world.api.configuration.partitions.filter((each) => isUsed(each) || random.chance(0.2)),
      );
      return partition && { name: partition.name, when: random.pick(['drain', 'now']), mishap: drawMishap(random) };
    },
    run: (world, { name, when, mishap }) =>
      configure(
        world,
        { partitions: partitionsBut(world, name), when },
        { now: when === 'now', mishap, deletes: name, waitsFor: (job) => job.partitions.includes(name) },
      ),
  },
  {
    name: 'change-settings',
    weight: 2,
    draw: (world, random) => ({
      lines: random.some(SETTINGS).map((setting) => setting(random)),
      mishap: drawMishap(random),
    }),
    run: (world, { lines, mishap }) =>
      configure(world, { extra_conf: [QUICK_SCHEDULING, ...lines].join('\n') }, { mishap }),
  },
  {
    name: 'change-script',
    weight: 1.5,
    draw(world, random) {
      const script = random.pick(SCRIPTS);
      const text = world.api.configuration[script] && random.chance(0.5) ? '' : `#!/bin/sh\n: ${world.step}\n`;
      return { script, text, mishap: drawMishap(random) };
    },
    run: (world, { script, text, mishap }) => configure(world, { [script]: text, if_busy: 'beside' }, { mishap }),
  },
  {
    name: 'mistype-setting',
    weight: 1,
    draw: () => ({}),
    run: (world) => configure(world, { extra_conf: `${QUICK_SCHEDULING}\nKillWait=soon` }, { refusal: /KillWait/ }),
  },
];
