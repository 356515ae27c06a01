// A request that works for each call of the API that takes text. fields.js fails on a call that is missing here.
import { readFileSync } from 'node:fs';

import { BASE, CONSOLE } from './hostile.js';

const { HOOKS, JOB } = process.env;
const key = readFileSync(`${CONSOLE}/spare.key.pub`, 'utf8').trim();
const script = '#!/bin/sh\nexit 0';
const slurm = {
  extra_conf: 'MaxStepCount=1000 #',
  ...Object.fromEntries(['worker_prolog', 'worker_epilog', 'controller_prolog', 'controller_epilog'].map((name) => [name, script])),
};
// A registered machine is connected to, so its address is one of this test's own.
const machine = { address: '127.0.0.1', port: Number(new URL(BASE).port), site: 'racks', plan: 'service' };
const site = { title: 'Racks', power_cycle_command: 'true', reimage_command: 'true', attach_command: 'true' };
const family = { title: 'Family', description: 'Text' };
const sources = [{ name: 'extra', url: 'https://packages.invalid/debian', suite: 'trixie', components: ['main'] }];
const image = { providers: ['pool'], os: 'debian', release: 'trixie', slurm_version: '24.11', packages: ['slurmd'], sources, setup_script: script };
const plan = { title: 'Plan', cpus: 1, memory_mib: 512, gpus: 1, gpu_model: 'H100', gpu_type: 'h100' };
const share = { mount_type: 'nfs', source: 'files.invalid:/data' };
const fingerprint = `SHA256:${'A'.repeat(43)}`;
const rule = { signal: 'gpu_temperature' };

/** What stands for a path's parameter, by the segment before it. Ids join as their things are made. */
export const NAMES = {
  projects: 'default', clusters: 'good', nodes: 'worker-1', jobs: JOB, people: 'viewer', 'security-groups': 'spare',
  machines: 'spare', sites: 'racks', 'image-families': 'spare', images: 'spare',
  plans: 'spare', volumes: 'spare', versions: 1, members: 'ada', groups: 'team', 'alert-rules': 'spare',
  'alert-channels': 'hook',
};

/** `~` is the project and `^` its cluster. Those with `made` are really made, in this order, for the others to name. */
export const CALLS = {
  'POST /projects': { body: { name: 'new' } },
  'POST /people': { body: { name: 'new' } },
  'PATCH /people/{user}': { body: { disabled: true } },
  'POST ~/people': { body: { name: 'new', role: 'viewer', invite: true } },
  'PATCH ~/people/{user}': { body: { role: 'admin' } },
  'POST ~/people/{user}/end-access': { body: {} },
  'POST /account/password': { skip: 'a password may hold anything, and the test of secrets signs in with such a one' },
  'POST /single-sign-on/mappings': { body: { group: 'Lab', role: 'viewer', project: 'default' } },
  'POST /account/tokens': { body: { name: 'new' } },
  'POST /sites': { body: { name: 'new', provider: 'pool', ...site }, made: { name: 'racks' } },
  'PATCH /sites/{name}': { body: site },
  'POST /image-families': { body: { name: 'new', ...family }, made: { name: 'spare' } },
  'PATCH /image-families/{name}': { body: family },
  'POST /images': { body: { name: 'new', family: 'spare', ...image }, made: { name: 'spare' } },
  'PATCH /images/{name}': { body: image },
  'POST /plans': { body: { name: 'new', site: 'racks', ...plan }, made: { name: 'spare' } },
  'PATCH /plans/{name}': { body: plan },
  'POST /catalog': {
    body: {
      sites: [{ name: 'new', provider: 'pool', ...site }],
      image_families: [{ name: 'new', ...family, versions: [{ name: 'new', ...image }] }],
      plans: [{ name: 'new', site: 'racks', ...plan }],
    },
  },
  'POST /machines': { body: { ...machine, address: 'localhost' }, made: { ...machine, name: 'spare' } },
  'PATCH /machines/{machine}': { body: {} },
  'POST /machines/{machine}/maintenance': { body: { reason: 'Fan' } },
  'POST /machines/{machine}/accept-key': { body: { fingerprint }, refusedWith: 409 },
  'POST /machine-keys': { body: { keys: [{ machine: 'spare', fingerprint }] }, refusedWith: 409 },
  'POST /volumes': { body: { name: 'new', site: 'racks', kind: 'sfs', ...share }, made: { name: 'spare' } },
  'PATCH /volumes/{name}': { body: share },
  'PUT ~/volumes/{name}/access': { body: { writers: 'group', group: 'team', group_folders: true }, names: { volumes: 'shared' } },
  'POST ~/volumes': { body: { name: 'new', site: 'racks', kind: 'sfs', ...share } },
  'POST /credit': { body: { project: 'default', amount: '1', note: 'Note' } },
  'PUT /currency': { body: { currency: 'USD' } },
  'POST /private-clusters': { body: { project: 'default', name: 'new', plan: 'local-cpu', nodes: 1 }, made: { name: 'spare' } },
  'PATCH /private-clusters/{id}': { body: { nodes: 2 } },
  'POST ~/ssh-keys': { body: { name: 'new', public_key: key } },
  'POST ~/security-groups': { body: { name: 'new', description: 'Text' }, made: { name: 'spare' } },
  'POST ~/security-groups/{group}/rules': { body: { protocol: 'tcp', ports: '80', source: '192.0.2.0/24' }, made: { ports: '81' } },
  'PATCH ~/security-groups/{group}/rules/{id}': { body: { source: '192.0.2.7' } },
  'POST ~/registries': { body: { address: 'new.invalid', username: 'robot', password: 'token' }, made: { address: 'spare.invalid' } },
  'PATCH ~/registries/{id}': { body: { username: 'robot' } },
  'POST ~/addresses': { body: { site: 'local' } },
  'POST ~/alert-channels': { body: { name: 'new', kind: 'webhook', url: `${HOOKS}/` } },
  'PATCH ~/alert-channels/{channel}': { body: { url: `${HOOKS}/` } },
  'POST ~/alert-rules': { body: { name: 'new', ...rule }, made: { name: 'spare' } },
  'PATCH ~/alert-rules/{rule}': { body: rule },
  'POST ~/clusters': {
    body: {
      name: 'new', plan: 'local-cpu', workers: 1, ssh_keys: ['laptop'], security_groups: ['ssh'],
      volumes: [{ name: 'shared', mount_path: '/shared' }], lifecycle_script: script, slurm,
    },
  },
  'POST ^/actions/retry': { body: { lifecycle_script: '#!/bin/sh\nexec cp "$0" /root/script', slurm }, names: { clusters: 'other' } },
  'PUT ^/lifecycle-script': { body: { lifecycle_script: script } },
  'POST ^/actions/commit': { body: { term: '1-month' } },
  'POST ^/actions/update-ssh-keys': { body: { ssh_keys: ['laptop'] } },
  'POST ^/actions/update-image': { body: { image: 'v1-pytorch2.6-slurm24.11-debian13' } },
  'POST ^/actions/install-packages': { body: { packages: ['jq'] } },
  'POST ^/actions/scale': { body: { workers: 2 } },
  'POST ^/actions/restart-workers': { body: {} },
  'POST ^/actions/restart-cluster': { body: {} },
  'POST ^/actions/restart-login': { body: {} },
  'POST ^/actions/check': { body: { level: 2, nodes: ['worker-1'] } },
  'POST ^/actions/reconfigure': { body: {} },
  'POST ^/actions/configure': { body: { ...slurm, partitions: [{ name: 'new', options: 'PriorityTier=2 #' }] } },
  'POST ^/configuration/versions/{id}/restore': { body: {}, refusedWith: 409 },
  'POST ^/nodes/{node}/drain': { body: { reason: 'Fan' } },
  'POST ^/nodes/{node}/reboot': { body: {} },
  'POST ^/nodes/{node}/replace': { body: {} },
  'POST ^/nodes/controller/reboot': { body: {} },
  'POST ^/nodes/controller/replace': { body: {} },
  'POST ^/nodes/login/reboot': { body: {} },
  'POST ^/nodes/login/replace': { body: {} },
  'PUT ^/auto-repair': { body: { mode: 'ask' } },
  'POST ^/jobs/{job}/time-limit': { body: { time_limit: '90' } },
  'POST ^/containers': { body: { name: 'new', source: '/shared/image.tar' } },
  'POST ^/groups': { body: { name: 'new' }, made: { name: 'team' } },
  'PATCH ^/groups/{group}': { body: {} },
  'POST ^/members': { body: { login: 'new', public_keys: [key] }, made: { login: 'ada' } },
  'PATCH ^/members/{login}': { body: { public_keys: [key] } },
  'POST ^/members/{login}/disable': { body: { jobs: 'finish' } },
  'POST ^/members/{login}/remove': { body: { jobs: 'finish' } },
  'POST ^/volumes': { body: { name: 'shared', mount_path: '/mnt/again' } },
  'POST ^/network/public-ip': { body: {}, refusedWith: 409 },
  'POST ^/security-groups': { body: { name: 'spare' } },
  'POST ^/alert-rules': { body: { rules: ['spare'] } },
};

/** The fields that take any text. Each is stored once, through the first call here that has it, and then looked for. */
export const FREE_TEXT = {
  'POST /account/tokens': ['name'],
  'POST /single-sign-on/mappings': ['group'],
  'PATCH /sites/{name}': ['title', 'power_cycle_command', 'reimage_command', 'attach_command'],
  'PATCH /image-families/{name}': ['title', 'description'],
  'PATCH /images/{name}': ['setup_script', 'notes'],
  'PATCH /plans/{name}': ['title'],
  'POST /machines/{machine}/maintenance': ['reason'],
  'POST /credit': ['note'],
  'POST ~/ssh-keys': ['name', 'public_key'],
  'POST ~/security-groups': ['description'],
  'PATCH ^/members/{login}': ['public_keys[0]'],
  'POST ^/actions/configure': [...Object.keys(slurm), 'partitions[0].options'],
  'POST ^/nodes/{node}/drain': ['reason'],
  'PUT ^/lifecycle-script': ['lifecycle_script'],
  'POST ^/actions/retry': ['lifecycle_script'],
};

/** Calls that take such text as another does, and a webhook's URL, which is never shown again. */
export const ALSO_FREE = /^(POST \/(sites|image-families|images|plans|catalog)|POST (~\/clusters|\^\/members|\^\/actions\/retry)) .*\b(title|description|notes|\w+_(command|script|prolog|epilog)|extra_conf|public_keys\[0\])$|alert-channels\S* url$|registries\S* (username|password)$/;
