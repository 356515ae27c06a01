// The operations that promise to disturb no job at all, and Cancel and Retry of any.
import { CLUSTER } from '../support/console.js';
import { drawMishap } from '../support/operations.js';
import { KEYS } from '../support/world.js';

function action(name, weight, drawBody = () => undefined) {
  return {
    name,
    weight,
    draw: (world, random) => ({ body: drawBody(random), mishap: drawMishap(random) }),
    run: (world, { body = {}, mishap }) =>
      world.operations.confirm('POST', `${CLUSTER}/actions/${name}`, body, { mishap }),
  };
}

// Adds the thing to the cluster's list if that lacks it, and takes it out otherwise.
function toggle(name, weight, path, body, isThere) {
  return {
    name,
    weight,
    draw: (world, random) => ({ add: !isThere(world), mishap: drawMishap(random) }),
    run: (world, { add, mishap }) =>
      add
        ? world.operations.confirm('POST', CLUSTER + path, body, { mishap })
        : world.operations.confirm('DELETE', `${CLUSTER}${path}/${body.name}`, undefined, { mishap }),
  };
}

// An operation goes by its title, since a replay may give it another id.
function moveOnOperation(name, weight, candidates, act) {
  return {
    name,
    weight,
    draw(world, random) {
      const operation = random.pick(world.operations[candidates]);
      return operation && { title: operation.title };
    },
    async run(world, { title }) {
      const operation = world.operations[candidates].findLast((each) => each.title === title);
      const refusal = operation && (await world.operations[act](operation));
      if (refusal) world.note(`Refused: ${refusal}`);
    },
  };
}

export const UPKEEP_MOVES = [
  action('restart-cluster', 2.5),
  action('restart-workers', 1.5),
  action('restart-login', 1),
  action('reconfigure', 2.5),
  action('update-ssh-keys', 0.7, (random) => ({ ssh_keys: random.some(KEYS) })),
  toggle('mount', 1.5, '/volumes', { name: 'spare', mount_path: '/spare' }, ({ api }) =>
    api.mounts.items.some(({ name }) => name === 'spare'),
  ),
  toggle('security-group', 0.7, '/security-groups', { name: 'extra' }, ({ api }) =>
    api.cluster.security_groups.includes('extra'),
  ),
  {
    name: 'security-rule',
    weight: 0.7,
    draw: (world, random) => ({ group: random.pick(['ssh', 'extra']), port: 8000 + world.step }),
    run: (world, { group, port }) =>
      world.operations.confirm('POST', `/security-groups/${group}/rules`, {
        protocol: 'udp',
        ports: port,
        source: '127.0.0.0/8',
      }),
  },
  moveOnOperation('cancel', 4, 'unfinished', 'cancel'),
  moveOnOperation('retry', 6, 'retryable', 'retry'),
];
