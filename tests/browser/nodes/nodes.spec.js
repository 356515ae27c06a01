// The Nodes, Logs and Monitoring tabs and GPU Usage, on one real cluster with a GPU fault.
import { addKey, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const CLUSTER = '/projects/default/clusters/faulty';
const PATIENCE = { timeout: 120_000 };

test.describe.configure({ mode: 'serial' });

test('a GPU fault shows on the map and in the drawer, and Reboot Node mends it', async ({ admin, drover }) => {
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'faulty', { auto_repair: 'ask' });
  await expect.poll(() => drover.sql('select status from clusters'), PATIENCE).toBe('running');
  drover.run('local', 'enter', '1', 'worker-2', 'simulate-gpu-fault', 'xid', '79', '3');
  await expect.poll(() => drover.sql("select count(*) from slurm_nodes where reason like '%XID 79%'"), PATIENCE).toBe('1');

  await admin.goto(`${CLUSTER}/nodes`);
  await expect(admin.getByRole('link', { name: 'worker-2: Idle, XID Error' })).toBeVisible();
  await admin.getByRole('link', { name: 'XID Errors 1' }).click();
  await expect(admin.locator('tbody tr')).toHaveCount(1);
  await inspect(admin, 'nodes');
  await admin.getByRole('link', { name: 'View GPUs' }).click();
  await expect(admin.getByRole('region', { name: 'XID history' })).toContainText('GPU has fallen off the bus');
  await inspect(admin, 'node-drawer');

  await admin.getByRole('link', { name: 'Reboot Node' }).click();
  await admin.getByRole('button', { name: 'Reboot Node' }).click();
  await expect.poll(() => drover.sql("select state from operations where kind = 'reboot-node'"), PATIENCE).toBe('succeeded');
  await expect(async () => {
    await admin.goto(`${CLUSTER}/nodes`);
    await expect(admin.getByRole('link', { name: 'worker-2: Idle, Healthy' })).toBeVisible({ timeout: 1000 });
  }).toPass(PATIENCE);
});

test('the controller and the login node have their health, and dialogs that say what would end', async ({ admin }) => {
  await admin.goto(`${CLUSTER}/nodes`);
  await expect(admin.locator('#node-controller')).toContainText('Healthy', PATIENCE);
  await inspect(admin, 'nodes-heads');
  await admin.locator('#node-controller').getByRole('link', { name: 'Replace' }).click();
  await expect(admin.getByRole('dialog')).toContainText('No running job ends.');
  await inspect(admin, 'replace-controller');

  await admin.goto(`${CLUSTER}/nodes`);
  await admin.locator('#node-login').getByRole('link', { name: 'Reboot' }).click();
  await expect(admin.getByRole('dialog')).toContainText('Every SSH session on it ends');
  await inspect(admin, 'reboot-login');
});

test('Drain asks for a reason, and shows it as text', async ({ admin }) => {
  await admin.goto(`${CLUSTER}/nodes/worker-1/drain`);
  await admin.getByLabel('Reason').fill('<b>fan</b>');
  await admin.getByRole('button', { name: 'Drain' }).click();
  await expect(admin.locator('#node-worker-1')).toContainText('admin: <b>fan</b>', PATIENCE);
});

test('a log is chosen, followed and downloaded', async ({ admin, drover }) => {
  await admin.goto(`${CLUSTER}/logs`);
  await expect(admin.locator('.log')).toContainText('worker-1: passed');
  await admin.locator('select[name=node]').selectOption('worker-1');
  await admin.waitForURL(/node=worker-1/);
  await admin.locator('select[name=log]').selectOption('slurmd');
  await admin.waitForURL(/log=slurmd/);
  await admin.getByLabel('Follow').check();
  await admin.waitForURL(/follow=1/);
  drover.run('local', 'enter', '1', 'worker-1', 'sh', '-c', 'echo "<i>new line</i>" >>/var/log/slurm/slurmd.log');
  await expect(admin.locator('.log')).toContainText('<i>new line</i>', PATIENCE);
  const file = await admin.request.get(await admin.getByRole('link', { name: 'Download' }).getAttribute('href'));
  expect(await file.text()).toContain('\n<i>new line</i>\n');
  await inspect(admin, 'logs');
});

test('charts show a value under the pointer, and zoom', async ({ admin, drover }) => {
  drover.sql(`insert into samples (cluster_id, node_id, at, step, gpu_samples, slurm_samples, utilisation)
    select 1, 0, date_bin('15 s', now(), 'epoch') - n * interval '15 s', 15, 1, 0, 42 from generate_series(110, 130) n`);
  await admin.goto(`${CLUSTER}/monitoring`);
  await expect(admin.locator('#events')).toContainText('worker-2: XID 79 on GPU 3');
  const chart = admin.locator('time-chart').first();
  await chart.locator('.u-over').hover();
  await expect(chart.locator('.u-legend')).toContainText('42 %');
  await inspect(admin, 'monitoring');

  await expect(async () => {
    await chart.locator('.u-over').dragTo(chart.locator('.u-over'), { sourcePosition: { x: 100, y: 40 }, targetPosition: { x: 300, y: 40 } });
    await admin.waitForURL(/from=.*&to=/, { timeout: 5000 });
  }).toPass(PATIENCE);
  await expect(admin.getByLabel('From (UTC)')).not.toHaveValue('');
});

test('GPU Usage lists the cluster, and exports it', async ({ admin }) => {
  await admin.goto('/projects/default/billing/usage');
  await expect(admin.getByRole('rowheader')).toContainText(['faulty']);
  const file = await admin.request.get(await admin.getByRole('link', { name: 'Export CSV' }).getAttribute('href'));
  expect(await file.text()).toMatch(/^cluster,period,.*\r\nfaulty,all,/);
});

test('MIG slices are scheduled, and shown with the job that holds each', async ({ admin, drover }) => {
  const onNode = (...command) => drover.run('local', 'enter', '1', ...command);
  onNode('worker-2', 'simulate-gpu-slices', '7', '3g.40gb', '2g.20gb', '1g.10gb', '1g.10gb');
  await drover.api('POST', '/clusters/faulty/actions/reconfigure', {});
  await expect.poll(() => drover.sql("select state from operations where kind = 'reconfigure'"), PATIENCE).toBe('succeeded');
  onNode('login', 'sbatch', '--chdir=/', '--output=/dev/null', '--gres=gpu:2g.20gb:1', '--wrap', 'sleep 600');
  await admin.goto(`${CLUSTER}/nodes`);
  await expect(admin.locator('#node-worker-2')).toContainText('1 of 11 GPUs and slices', PATIENCE);
  await expect(admin.locator('#node-worker-2')).toContainText('MIG: 1 × 3g.40gb, 1 × 2g.20gb, 2 × 1g.10gb', PATIENCE);
  await inspect(admin, 'nodes-sliced');

  await admin.goto(`${CLUSTER}/nodes/worker-2`);
  const slice = admin.getByRole('region', { name: 'MIG slices' }).getByRole('row', { name: /2g\.20gb/ });
  await expect(slice).toContainText(/root[^%]*1\d\.\d of 20 GiB/, PATIENCE);
  await inspect(admin, 'node-drawer-sliced');
  await slice.getByRole('link').click();
  await expect(admin.locator('#job-slices tbody th')).toHaveText(['2g.20gb']);
  await inspect(admin, 'job-sliced');
  await admin.goto(`${CLUSTER}/overview`);
  await expect(admin.getByRole('heading', { name: 'GPUs, counting 4 MIG slices' })).toBeVisible();
  await inspect(admin, 'overview-sliced');
});
