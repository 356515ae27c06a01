// kill -9 between steps, when operations may be waiting. For kills in the course of one, see drawMishap.
import { killService, saveSlurmState } from '../support/kill.js';

function kill(service, weight, nodesOf) {
  return {
    name: `kill-${service}`,
    weight,
    draw: (world, random) => ({ node: random.pick(nodesOf(world)) }),
    async run(world, { node }) {
      if (service === 'slurmctld') await saveSlurmState(world);
      world.operations.expectTrouble();
      await killService(world, node, service);
    },
  };
}

export const FAULT_MOVES = [
  kill('slurmctld', 2, () => ['controller']),
  kill('slurmdbd', 0.7, () => ['controller']),
  kill('mariadb', 0.7, () => ['controller']),
  kill('slurmd', 1, (world) => world.workers),
  kill('munge', 1, (world) => ['controller', 'login', ...world.workers]),
  { name: 'kill-runner', weight: 1, draw: () => ({}), run: (world) => world.drover.killRunner() },
];
