// kill -9 of a service inside a node. The node's supervisor starts it again.
import { eventually, Finding } from './finding.js';

const PROCESSES = {
  slurmctld: 'slurmctld(-wlm)?',
  slurmd: 'slurmd(-wlm)?',
  slurmdbd: 'slurmdbd',
  mariadb: 'mariadbd',
  munge: 'munged',
};

// slurmctld saves up to 5 s late, and what it loses in a crash is not Drover's fault. Deleting a partition makes it
// save all.
const SAVE_STATE = `
  touch /run/saved-since
  scontrol create PartitionName=saving Hidden=YES
  scontrol delete PartitionName=saving`;
const LIST_UNSAVED = 'find /var/lib/drover/slurmctld/{job,node,part,resv}_state ! -newer /run/saved-since';

export async function saveSlurmState({ drover }) {
  await drover.shell('controller', SAVE_STATE);
  await eventually(60, () => drover.shell('controller', LIST_UNSAVED).catch((error) => error.message));
}

// Returns once it runs again. An operation may have the service, or its whole node, down just then.
export async function killService(world, node, service) {
  const findProcess = () => world.drover.shell(node, 'pgrep --oldest --exact "$1"', PROCESSES[service]).catch(() => '');
  const killed = await world.drover
    .shell(node, 'pid=$(pgrep --oldest --exact "$1") && kill -KILL "$pid" && echo "$pid"', PROCESSES[service])
    .catch(() => '');
  if (!killed && !world.operations.unfinished.length) throw new Finding(`${service} does not run on ${node}`);
  if (!killed) return world.note(`${service} was not running on ${node}`);
  await eventually(180, async () => ['', killed].includes(await findProcess()) && `${service} is not back on ${node}`);
}
