// From the one-time link to a real Slurm job and back, all through the browser.
import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';

import { holdBeforeStep, makeKey, statusPill, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test.describe.configure({ mode: 'serial' });
test.use({ permissions: ['clipboard-read', 'clipboard-write'] });

const NODES = ['controller', 'login', 'worker-1', 'worker-2'];
let key;
let sshCommand;

/** They keep the developer's own SSH set-up out of it. */
function sshOptions(drover) {
  return [`IdentityFile=${key.path}`, 'IdentitiesOnly=yes', 'IdentityAgent=none', 'BatchMode=yes', 'LogLevel=ERROR',
    'StrictHostKeyChecking=accept-new', `UserKnownHostsFile=${drover.folder}/known_hosts`];
}

/** Runs the command that Connect showed. */
function onLogin(drover, script) {
  const [program, ...destination] = sshCommand.split(' ');
  const own = ['-F', '/dev/null', ...sshOptions(drover).flatMap((option) => ['-o', option])];
  return execFileSync(program, [...own, ...destination, script], { encoding: 'utf8', timeout: 120_000 }).trim();
}

function onNode(drover, cluster, node, ...command) {
  return drover.run('local', 'enter', drover.sql(`select id from clusters where name = '${cluster}'`), node, ...command);
}

function processesIn(namespaces) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && namespaces.includes(readlinkSync(`/proc/${pid}/ns/pid`));
    } catch {
      return false; // it has just ended, or is another user's
    }
  });
}

/** While the descriptor is open, the kernel cannot give the namespace's number to another test's node. */
function holdNamespace(namespace) {
  const oldest = execFileSync('ps', ['-o', 'pid=', '--sort=start_time', ...processesIn([namespace])], { encoding: 'utf8' });
  return openSync(`/proc/${parseInt(oldest, 10)}/ns/pid`);
}

/** The last snapshot may hold a job that has just ended, and a confirmation is refused if the jobs change under it. */
async function awaitEmptyQueue(drover, cluster) {
  const since = drover.sql('select now()');
  await drover.api('POST', `/clusters/${cluster}/refresh`);
  const isEmpty = `select taken_at > '${since}' and not exists (select from live_jobs where cluster_id = c.id and state = 'RUNNING')
    from snapshots, clusters c where cluster_id = c.id and c.name = '${cluster}' and source = 'controller'`;
  await expect.poll(() => drover.sql(isEmpty), { timeout: 120_000 }).toBe('t');
}

async function chooseAction(page, label) {
  await page.getByRole('button', { name: 'Actions' }).click();
  await page.getByRole('link', { name: label }).click();
  return page.getByRole('dialog');
}

test('a newcomer signs in, adds a key and watches a cluster come up', async ({ page, drover }) => {
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(drover.run('password-link', '--user', 'admin', '--if-unset'));
  await page.getByLabel('New password').fill(drover.password);
  await page.getByLabel('Confirm password').fill(drover.password);
  await page.getByRole('button', { name: 'Set password' }).click();
  await expect(page.getByRole('heading', { name: 'Manage Training Clusters' })).toBeVisible();

  key = makeKey(drover, 'laptop');
  await page.getByRole('link', { name: 'SSH Keys' }).click();
  await page.getByRole('link', { name: 'Add SSH Key' }).click();
  await page.getByLabel('Key Name').fill('laptop');
  await page.getByLabel('Public Key').fill(key.publicText);
  await page.getByRole('button', { name: 'Add Key' }).click();
  await expect(page.getByText('Added the key laptop.')).toBeVisible();

  await page.getByRole('link', { name: 'Training Cluster' }).click();
  await page.getByRole('link', { name: 'Create Training Cluster' }).click();
  await page.getByLabel('Cluster Name').fill('first');
  await page.getByRole('radio', { name: 'local-gpu8' }).check();
  await page.getByRole('button', { name: 'More workers' }).click();
  await page.getByRole('checkbox', { name: 'laptop' }).check();
  holdBeforeStep(drover, 'prepare');
  await page.getByRole('button', { name: 'Create Training Cluster' }).click();

  await expect(statusPill(page)).toHaveText('Creating');
  await expect(page.getByRole('button', { name: 'Connect' })).toBeDisabled();
  holdBeforeStep(drover, 'test');
  await expect(statusPill(page)).toHaveText('Initializing Worker Nodes', { timeout: 240_000 });
  await expect(page.getByText(/Run a test job/)).toBeVisible({ timeout: 120_000 });
  await page.getByRole('link', { name: 'Activity' }).click();
  await expect(page.getByRole('dialog').getByText('In progress')).toBeVisible();
  holdBeforeStep(drover, null);
  await expect(page.getByRole('dialog').getByText('Succeeded')).toBeVisible({ timeout: 120_000 });
  await expect(statusPill(page)).toHaveText('Running');
  await inspect(page, 'activity');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('progressbar')).toHaveCount(0);
  await expect(page.locator('#cluster-tab')).toContainText('Slurm 24.11');
  await inspect(page, 'details');
  expect(errors).toEqual([]);
});

test('the command that Connect shows logs in to the host that it names', async ({ admin: page, drover }) => {
  await page.getByRole('link', { name: 'Connect to first' }).click();
  const dialog = page.getByRole('dialog', { name: 'Use Shell to run freeform commands' });
  const copied = () => page.evaluate('window.clipboard.readText()');
  await page.evaluate('void (window.clipboard = navigator.clipboard)');
  await dialog.getByRole('button', { name: 'Copy ssh' }).click();
  sshCommand = await dialog.locator('#connect-ssh').textContent();
  await expect.poll(copied).toBe(sshCommand);
  expect(onLogin(drover, 'id -un')).toBe('root');
  const seen = execFileSync('ssh-keygen', ['-lf', `${drover.folder}/known_hosts`], { encoding: 'utf8' });
  await expect(dialog).toContainText(seen.split(' ')[1]);

  // As over plain HTTP, where browsers offer no clipboard.
  await page.evaluate('delete Navigator.prototype.clipboard');
  await dialog.getByRole('button', { name: 'Copy sbatch' }).click();
  await expect.poll(copied).toBe('sbatch <PATH OF SCRIPT>');
});

test('jobs get GPUs on two hosts, share files and are accounted', async ({ drover }) => {
  const lines = onLogin(drover, "srun -N2 --gres=gpu:2 sh -c 'echo $(hostname) $CUDA_VISIBLE_DEVICES'").split('\n');
  expect(lines.sort()).toEqual(['worker-1 0,1', 'worker-2 0,1']);
  onLogin(drover, "srun --job-name=writer sh -c 'echo trained > /shared/model.txt'");
  expect(onLogin(drover, 'cat /shared/model.txt')).toBe('trained');
  await expect.poll(() => onLogin(drover, 'sacct -XnP -o JobName,State')).toContain('writer|COMPLETED');
});

test("a member's lines for ssh_config lead to their job's worker, which shows the key that Connect names", async ({ admin: page, drover }) => {
  await drover.api('POST', '/clusters/first/members', { login: 'ada', user: 'admin' });
  await expect.poll(async () => (await drover.api('GET', '/clusters/first/members/ada')).state, { timeout: 60_000 }).toBe('ready');
  await page.getByRole('link', { name: 'Connect to first' }).click();
  await page.getByRole('button', { name: 'Copy the lines for ssh_config' }).click();
  const copied = () => page.evaluate('navigator.clipboard.readText()');
  await expect.poll(copied).toContain('ProxyJump first');
  const config = `${drover.folder}/ssh_config`;
  writeFileSync(config, [await copied(), 'Host *', ...sshOptions(drover)].join('\n'));
  const ssh = (...words) => execFileSync('ssh', ['-F', config, ...words], { encoding: 'utf8', timeout: 120_000 }).trim();

  ssh('first', 'salloc --quiet --no-shell --nodelist=worker-2');
  expect(ssh('first-worker-2', 'echo $USER $HOSTNAME')).toBe('ada worker-2');
  ssh('first', 'scancel --me');
  const seen = execFileSync('ssh-keygen', ['-lf', `${drover.folder}/known_hosts`], { encoding: 'utf8' });
  expect(seen).toContain(`384 ${await page.locator('#connect-workers-fingerprint').textContent()} `);
  await inspect(page, 'connect');
});

test('Terminate leaves no process behind and keeps the file', async ({ admin: page, drover }) => {
  const namespaces = NODES.map((node) => onNode(drover, 'first', node, 'readlink', '/proc/1/ns/pid'));
  expect(processesIn(namespaces).length).toBeGreaterThan(NODES.length);
  const held = namespaces.map(holdNamespace);
  await awaitEmptyQueue(drover, 'first');
  await page.getByRole('link', { name: 'first', exact: true }).click();
  const dialog = await chooseAction(page, 'Terminate Cluster');
  await expect(dialog).toContainText('Any running jobs end');
  await inspect(page, 'terminate');
  await dialog.getByRole('button', { name: 'Terminate' }).click();
  await expect(statusPill(page)).toHaveText('Terminated', { timeout: 120_000 });
  expect(processesIn(namespaces)).toEqual([]);
  for (const descriptor of held) closeSync(descriptor);
  const file = execFileSync('find', [drover.home, '-ignore_readdir_race', '-name', 'model.txt'], { encoding: 'utf8' }).trim();
  expect(readFileSync(file, 'utf8')).toBe('trained\n');
});

test('a failure names the node, the step and the output, and Retry mends it', async ({ admin: page, drover }) => {
  holdBeforeStep(drover, 'prepare');
  await submitCluster(drover, 'second', { workers: 1 });
  await page.goto('/projects/default/clusters/second');
  await expect(page.getByText(/Step 2 of \d+/)).toBeVisible({ timeout: 120_000 });
  onNode(drover, 'second', 'login', 'chmod', '-x', '/usr/sbin/nft');
  holdBeforeStep(drover, null);
  await expect(statusPill(page)).toHaveText('Failed', { timeout: 120_000 });
  const banner = page.getByRole('alert');
  await expect(banner).toContainText('failed at step 2');
  await expect(banner.getByRole('figure', { name: 'login' })).toContainText('nft');
  await expect(banner).toContainText('What to do');
  await inspect(page, 'failed');

  onNode(drover, 'second', 'login', 'chmod', '+x', '/usr/sbin/nft');
  await banner.getByRole('link', { name: 'Retry' }).click();
  await expect(page.getByRole('dialog')).toContainText(/today's price: [\d.]+ USD an hour/);
  await page.getByRole('dialog').getByRole('button', { name: 'Retry' }).click();
  await expect(statusPill(page)).toHaveText('Running', { timeout: 120_000 });
});

test('Delete needs its box ticked, and the row then leaves the list', async ({ admin: page, drover }) => {
  await awaitEmptyQueue(drover, 'second');
  await page.getByRole('link', { name: 'second', exact: true }).click();
  const dialog = await chooseAction(page, 'Delete Cluster');
  await expect(dialog.getByRole('button', { name: 'Delete' })).toBeDisabled();
  await dialog.getByRole('checkbox').check();
  await inspect(page, 'delete');
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('Deletion of second was requested.')).toBeVisible();
  await expect(page.getByRole('rowheader')).toHaveText(['first']);
});
