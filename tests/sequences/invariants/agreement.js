// 3. The API agrees with scontrol, squeue, sacct and sacctmgr. Each row gives the same facts from both.
import { differences } from '../support/finding.js';
import { hostnames } from '../support/slurm.js';
import { isBeingReplaced } from './hand-made.js';

const sorted = (items) => [...items].sort().join(',');
const limitOf = (value) => value ?? '';

// Waiting tasks of an array that are cancelled together may share a row, such as 5_[1-3].
function eachRun(id, state) {
  const tasks = id.includes('[') ? hostnames(id.replace(/%\d+/, '')) : [id];
  return tasks.map((task) => `${task} ${state.split(' ')[0]}`);
}

// While a change is under way, what is stored is ahead of what Slurm has.
const isStill = (world) => !world.operations.unfinished.length;
// Accounting may keep a record of a submission that Slurm refused, which `sacct` shows only when asked for its number.
const wasRefused = (world, name) => /^j\d+$/.test(name) && !world.submitted.has(name);
// It also records a queued job anew when its reservation changes.
const distinctRuns = (runs) => [...new Map(runs.map((run) => [`${run.JobID} ${run.Submit}`, run])).values()];
// Slurm keeps no record of a waiting task that is cancelled apart from its array.
const leftNoRecord = (world, job) =>
  /_\d+$/.test(job.id) && !job.started_at && !accountedRuns(world).includes(`${job.id} ${job.state}`);
const existing = (world, workers) => workers.filter((worker) => world.slurm.nodes.has(worker));
const settled = (world, workers) => sorted(workers.filter((worker) => !isBeingReplaced(world, worker)));

// A shared row may still list tasks that have got records of their own.
function accountedRuns(world) {
  const runs = distinctRuns(world.slurm.runs).filter((run) => !wasRefused(world, run.JobName));
  const hasOwnRecord = (task) => runs.some((run) => task.startsWith(`${run.JobID} `));
  return runs
    .filter((run) => run.End !== 'Unknown')
    .flatMap((run) => eachRun(run.JobID, run.State).filter((task) => !run.JobID.includes('[') || !hasOwnRecord(task)));
}

const FACTS = [
  {
    what: 'The queue',
    api: ({ api }) =>
      api.queue.items.map((job) => [job.id, job.state, job.user, sorted(job.partition.split(',')), sorted(job.nodes)]),
    slurm: ({ slurm }) =>
      slurm.queue
        .filter((job) => job.isLive)
        .map((job) => [job.id, job.state, job.user, sorted(job.partitions), sorted(job.nodes)]),
  },
  {
    what: 'The history',
    api: (world) =>
      world.api.history.items
        .filter((job) => !wasRefused(world, job.name) && !leftNoRecord(world, job))
        .flatMap((job) => eachRun(job.id, job.state)),
    slurm: (world) => accountedRuns(world),
  },
  {
    what: 'The workers',
    api: (world) =>
      world.api.nodes.items
        .filter(({ name }) => world.slurm.nodes.has(name) || !isBeingReplaced(world, name))
        .map((node) => [
          node.name,
          node.state.toUpperCase(),
          node.flags.includes('DRAIN'),
          node.reason ?? '',
          node.gpus_allocated,
        ]),
    slurm: ({ slurm }) =>
      [...slurm.nodes.values()].map((node) => [
        node.name,
        node.state,
        node.flags.includes('DRAIN'),
        node.reason ?? '',
        node.gpusInUse,
      ]),
  },
  {
    what: 'The partitions',
    api: ({ api }) =>
      api.overview.partitions
        .filter(({ live }) => live)
        .map((row) => [row.name, row.state, sorted(hostnames(row.nodes ?? ''))]),
    slurm: (world) =>
      [...world.slurm.partitions].map(([name, { State, Nodes }]) => [
        name,
        State,
        sorted(existing(world, hostnames(Nodes))),
      ]),
  },
  {
    what: 'The configured partitions',
    when: isStill,
    api: (world) =>
      [{ name: 'main', nodes: 'ALL', state: 'UP', enabled: true }, ...world.api.configuration.partitions]
        .filter(({ enabled }) => enabled)
        .map(({ name, state, nodes }) => [name, state, settled(world, nodes === 'ALL' ? world.workers : nodes)]),
    slurm: (world) =>
      [...world.slurm.partitions]
        .filter(([name]) => !world.madeByHand('partition').some((thing) => thing.name === name))
        .map(([name, record]) => [name, record.State, settled(world, existing(world, hostnames(record.Nodes)))]),
  },
  {
    what: 'KillWait',
    when: isStill,
    api: ({ api }) => [`${api.configuration.extra_conf.match(/KillWait=(\d+)/)?.[1] ?? 30} sec`],
    slurm: ({ slurm }) => [slurm.settings.get('KillWait')],
  },
  {
    what: "Ready members' accounts",
    api: (world) => readyAssociations(world),
    slurm: (world) => readyAssociations(world).filter((name) => world.slurm.associations.has(name)),
  },
  {
    what: "Groups' shares and GPU caps",
    api: (world) => readyGroups(world).map((group) => [group.name, group.fair_share, limitOf(group.gpu_cap)]),
    slurm: (world) =>
      readyGroups(world).map(({ name }) => {
        const account = world.slurm.associations.get(`@${name}`);
        return [name, account?.Share, limitOf(account?.GrpTRES.match(/gpu=(\d+)/)?.[1])];
      }),
  },
];

function readyGroups({ api }) {
  return api.groups.items.filter(({ state }) => state === 'ready');
}

function readyAssociations({ api }) {
  const ready = api.members.items.filter(({ state }) => state === 'ready');
  return ready.flatMap(({ login, groups }) =>
    (groups.length ? groups : ['members']).map((group) => `${login}@${group}`),
  );
}

export function disagreements(world) {
  const texts = (rows) => rows.map((row) => `"${[row].flat().join(' ')}"`);
  return FACTS.filter(({ when }) => !when || when(world)).flatMap(({ what, api, slurm }) =>
    differences(what, ['the API', texts(api(world))], ['Slurm', texts(slurm(world))]),
  );
}
