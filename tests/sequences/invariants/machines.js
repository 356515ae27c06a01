// 4. Machines and charges add up, and the volumes' files are whole.
import { differences } from '../support/finding.js';
import { isBeingReplaced } from './hand-made.js';

const HOUR_MS = 3_600_000;
const ROUNDING = 0.015;

async function strayMachines(world) {
  const settled = (names) => names.filter((name) => !isBeingReplaced(world, name));
  const listed = world.api.nodes.items.map((node) => node.name);
  const running = await world.drover.machines();
  return [
    ...differences(
      'Machines',
      ['the host', settled(running)],
      ['the API', settled(['controller', 'login', ...listed])],
    ),
    world.api.cluster.workers !== listed.length &&
      `The cluster counts ${world.api.cluster.workers} workers, and lists ${listed}`,
  ];
}

// Between two checks the cluster costs no less and no more than its sizes at those checks allow.
async function wrongCharges(world) {
  const { billing, workers } = world.api.cluster;
  const price = Number(billing.node_hourly);
  const { as_of, balance, burn_rate } = await world.drover.get('/billing');
  const now = { at: Date.parse(as_of), workers };
  const bill = (world.bill ??= { ...now, opening: Number(balance), least: 0, most: 0 });
  const perWorker = (price * (now.at - bill.at)) / HOUR_MS;
  bill.least += perWorker * Math.min(bill.workers, workers);
  bill.most += perWorker * Math.max(bill.workers, workers);
  Object.assign(bill, now);
  const charged = bill.opening - Number(balance);
  return [
    Number(burn_rate) !== price * workers && `${workers} workers at ${price} cost ${burn_rate} an hour`,
    (charged < bill.least - ROUNDING || charged > bill.most + ROUNDING) &&
      `${charged.toFixed(2)} was charged, where ${bill.least.toFixed(3)} to ${bill.most.toFixed(3)} is due`,
  ];
}

function damagedFiles(world) {
  const paths = world.api.mounts.items.filter(({ state }) => state === 'mounted').map((mount) => mount.mount_path);
  const digests = world.digests.filter((line) => paths.some((path) => line.includes(` ${path}/`)));
  const nodes = ['login', ...world.workers.filter((worker) => !isBeingReplaced(world, worker))];
  const checkOn = (node) => world.drover.shell(node, 'sha256sum --check --quiet >&2 <<<"$1"', digests.join('\n'));
  return Promise.all(nodes.map((node) => checkOn(node).catch((error) => `Files on ${node}: ${error.stderr}`)));
}

function leakedGpus(world) {
  const idle = [...world.slurm.nodes.values()].filter((node) => !world.jobsOn(node.name).length);
  return idle
    .filter((node) => node.gpusInUse)
    .map((node) => `${node.name} has no job, and ${node.gpusInUse} GPUs in use`);
}

export async function machineFaults(world) {
  return (
    await Promise.all([strayMachines, wrongCharges, damagedFiles, leakedGpus].map((faults) => faults(world)))
  ).flat();
}
