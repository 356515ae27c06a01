// Members and groups.
import { CLUSTER } from '../support/console.js';
import { drawMishap } from '../support/operations.js';
import { KEYS } from '../support/world.js';

const call = (world, method, path, body, terms) => world.operations.confirm(method, CLUSTER + path, body, terms);
const drawGroups = ({ api }, random) =>
  random.chance(0.7) ? random.some(api.groups.items).map(({ name }) => name) : [];
const drawMember = ({ api }, random, access) =>
  random.pick(api.members.items.filter((member) => member.access === access));

// A limit goes with the association that it was set on.
function forgetLimits(world, isGone) {
  world.forget(({ kind, name }) => kind === 'limit' && isGone(...name.split('@')));
}

function endAccess(name) {
  return {
    name: `${name}-member`,
    weight: 0.8,
    draw(world, random) {
      const member = drawMember(world, random, 'active');
      return member && { login: member.login, jobs: random.pick(['finish', 'cancel']), mishap: drawMishap(random) };
    },
    async run(world, { login, jobs, mishap }) {
      if (!(await call(world, 'POST', `/members/${login}/${name}`, { jobs }, { mishap }))) return;
      if (jobs === 'cancel') world.expelled.add(login);
      if (name === 'remove') forgetLimits(world, (user) => user === login);
    },
  };
}

export const MEMBER_MOVES = [
  {
    name: 'add-member',
    weight: ({ api }) => [5, 2, 1][api.members.items.length] ?? 0,
    draw: (world, random) => ({
      login: `person${world.step}`,
      groups: drawGroups(world, random),
      mishap: drawMishap(random),
    }),
    run: (world, { login, groups, mishap }) =>
      call(world, 'POST', '/members', { login, groups, public_keys: [world.drover.publicKey(KEYS[1])] }, { mishap }),
  },
  {
    name: 'regroup-member',
    weight: 1,
    draw(world, random) {
      const member = world.api.groups.total && drawMember(world, random, 'active');
      return member && { login: member.login, groups: drawGroups(world, random) };
    },
    async run(world, { login, groups }) {
      if (!(await call(world, 'PATCH', `/members/${login}`, { groups }))) return;
      forgetLimits(
        world,
        (user, account) => user === login && !(groups.length ? groups : ['members']).includes(account),
      );
    },
  },
  endAccess('disable'),
  endAccess('remove'),
  {
    name: 'enable-member',
    weight: 2,
    draw(world, random) {
      const member = drawMember(world, random, 'disabled');
      return member && { login: member.login };
    },
    async run(world, { login }) {
      if (await call(world, 'POST', `/members/${login}/enable`, {})) world.expelled.delete(login);
    },
  },
  {
    name: 'add-group',
    weight: ({ api }) => [2, 0.5][api.groups.items.length] ?? 0,
    draw: (world, random) => ({ name: `team${world.step}`, fair_share: random.between(1, 9) }),
    run: (world, group) => call(world, 'POST', '/groups', group),
  },
  {
    name: 'change-group',
    weight: 1,
    draw(world, random) {
      const group = random.pick(world.api.groups.items);
      return (
        group && {
          name: group.name,
          limits: { fair_share: random.between(10, 99), gpu_cap: random.pick([null, 0, 8]) },
        }
      );
    },
    run: (world, { name, limits }) => call(world, 'PATCH', `/groups/${name}`, limits),
  },
  {
    name: 'delete-group',
    weight: 0.5,
    draw(world, random) {
      const group = random.pick(world.api.groups.items);
      return group && { name: group.name };
    },
    async run(world, { name }) {
      if (await call(world, 'DELETE', `/groups/${name}`)) forgetLimits(world, (user, account) => account === name);
    },
  },
];
