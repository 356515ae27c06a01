// 2. Nothing that root made by hand changes. `world.handMade` has a `kind` and a `name` for each such thing, and:
//
//   partition, reservation   record: as scontrol showed it; workers: a list, or undefined for all
//   qos                      record
//   limit                    field and value; the name is USER@ACCOUNT
//   feature                  worker
//   drain                    reason; the name is the worker's
import { hostnames } from '../support/slurm.js';

const FOLLOW_FROM_NODES = ['Nodes', 'NodeSets', 'NodeCnt', 'CoreCnt', 'TotalCPUs', 'TotalNodes', 'TRES'];

// While a Replace is under way, and where one that stopped half way has left the worker out of service.
export function isBeingReplaced(world, worker) {
  const last = world.operations.all.findLast(({ terms }) => terms.replaces === worker);
  if (!last || last.state === 'succeeded') return false;
  const node = world.slurm.nodes.get(worker);
  return world.operations.unfinished.includes(last) || !node || Boolean(node.reason?.startsWith('Drover: '));
}

function isWarnedOf(world, thing, worker) {
  const names = new RegExp(`\\b${thing.name}\\b`);
  return world.operations.open.some(
    ({ kind, state, preview }) =>
      kind === 'scale-down' &&
      (state !== 'cancelled' || !world.slurm.nodes.has(worker)) &&
      preview.vacated.includes(worker) &&
      preview.warnings.some((warning) => names.test(warning)),
  );
}

function changedFields(before, now) {
  const changed = Object.keys(before).filter(
    (field) => !FOLLOW_FROM_NODES.includes(field) && before[field] !== now[field],
  );
  return changed.map((field) => `has ${field}=${now[field]} instead of ${before[field]}`);
}

function changesWithWorkers(world, thing, record) {
  thing.workers &&= thing.workers.filter(
    (worker) => world.slurm.nodes.has(worker) || !isWarnedOf(world, thing, worker),
  );
  const wanted = thing.workers ?? world.workers;
  const needed = wanted.filter((worker) => !isBeingReplaced(world, worker) && !isWarnedOf(world, thing, worker));
  // Slurm has no reservation without nodes.
  if (thing.kind === 'reservation' && !wanted.length) world.forget((other) => other === thing);
  if (thing.kind === 'reservation' && !needed.length) return [];
  if (!record) return ['is gone'];
  const has = hostnames(record.Nodes).filter((worker) => world.slurm.nodes.has(worker));
  return [
    ...changedFields(thing.record, record),
    ...needed
      .filter((worker) => !has.includes(worker))
      .map((worker) => `has lost ${worker}, and no preview warned of it`),
    ...has.filter((worker) => !wanted.includes(worker)).map((worker) => `has gained ${worker}`),
  ];
}

// What belongs to a worker goes with it when it is scaled away.
function changesOnWorker(world, thing, worker, changes) {
  const node = world.slurm.nodes.get(worker);
  if (!node && world.operations.open.some(({ kind }) => kind === 'scale-down'))
    world.forget((other) => other === thing);
  return node && !isBeingReplaced(world, worker) ? changes(node) : [];
}

const CHANGES = {
  partition: (world, thing) => changesWithWorkers(world, thing, world.slurm.partitions.get(thing.name)),
  reservation: (world, thing) => changesWithWorkers(world, thing, world.slurm.reservations.get(thing.name)),
  qos: ({ slurm }, { name, record }) =>
    slurm.qos.has(name) ? changedFields(record, slurm.qos.get(name)) : ['is gone'],
  limit: ({ slurm }, { name, field, value }) => changedFields({ [field]: value }, slurm.associations.get(name) ?? {}),
  feature: (world, thing) =>
    changesOnWorker(world, thing, thing.worker, ({ features, activeFeatures }) =>
      features.includes(thing.name) && activeFeatures.includes(thing.name) ? [] : [`is gone from ${thing.worker}`],
    ),
  drain: (world, thing) =>
    changesOnWorker(world, thing, thing.name, ({ flags, reason }) =>
      flags.includes('DRAIN') && reason === thing.reason
        ? []
        : [`"${thing.reason}" is now "${reason ?? ''}" (${flags})`],
    ),
};

export function handMadeChanges(world) {
  return world.handMade.flatMap((thing) =>
    CHANGES[thing.kind](world, thing).map((change) => `The hand-made ${thing.kind} ${thing.name} ${change}`),
  );
}
