// Overview, Jobs and a job's page, on a real cluster.
import { addKey, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const CLUSTER = '/projects/default/clusters/demo';
const SLOWLY = { timeout: 60_000 };

function submitJob(drover, ...options) {
  const sbatch = ['env', '--chdir=/shared', 'sbatch', '--parsable', ...options, '--wrap', 'echo "<b>epoch 1</b>"; sleep 900'];
  return drover.run('local', 'enter', drover.sql('select id from clusters'), 'login', ...sbatch);
}

test.beforeAll(async ({ drover }) => {
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'demo', { workers: 1 });
  await expect.poll(async () => (await drover.api('GET', '/clusters/demo')).status, { timeout: 200_000 }).toBe('Running');
});

test('an admin finds a job, reads its output and cancels it', async ({ admin, drover }) => {
  await admin.goto(`${CLUSTER}/jobs`);
  const id = submitJob(drover, '--job-name=pretrain', '--gpus=8', '--time=90');
  submitJob(drover, '--job-name=sweep', '--gpus=2', '--array=1-3');
  await admin.getByRole('link', { name: 'Refresh' }).click();
  await expect(admin.getByRole('link', { name: /\d Pending/ })).toBeVisible(SLOWLY);
  await inspect(admin, 'jobs');

  await admin.getByRole('searchbox', { name: 'Search id' }).fill('pretrain');
  await expect(admin.getByRole('row')).toHaveCount(2);
  await expect(admin.getByRole('link', { name: 'Search: pretrain' })).toBeVisible();
  await expect.poll(async () => (await drover.api('GET', `/clusters/demo/jobs/${id}`)).state, SLOWLY).toBe('RUNNING');
  await admin.getByRole('link', { name: id, exact: true }).click();
  await expect(admin.locator('samp')).toHaveText('<b>epoch 1</b>', SLOWLY);
  await inspect(admin, 'job');

  await admin.getByRole('link', { name: 'Time Limit' }).click();
  await admin.getByRole('textbox', { name: 'Time limit' }).fill('2-12');
  await inspect(admin, 'job-time-limit');
  await admin.getByRole('button', { name: 'Change Time Limit' }).click();
  await expect(admin.locator('#job-request')).toContainText('60 hours', SLOWLY);

  await admin.getByRole('link', { name: 'Cancel', exact: true }).click();
  await admin.getByRole('button', { name: 'Cancel Job' }).click();
  await expect(admin.locator('#job-state')).toHaveText(/Cancelled|Completing/, SLOWLY);

  await admin.getByRole('link', { name: 'Cluster Overview' }).click();
  await expect(admin.locator('#overview-cards')).toContainText('Total8');
  await inspect(admin, 'overview');

  await admin.goto('/projects/default/audit-log');
  await expect(admin.getByRole('row', { name: /job\.cancel/ })).toContainText('Succeeded', SLOWLY);
  await inspect(admin, 'audit-outcomes');
});

const COLOURFUL = String.raw`seq 200; echo broken >&2
for ink in 1 2 '1;31' 32 33 34 35 36 90 '7;32'; do
  for ground in 49 41 42 43 44 45 46 100; do printf '\033[%s;%sm loss \033[0m' $ink $ground; done; echo
done
printf 'step 1\rstep 2\n'; sleep 900`;

test('output is readable in colour, follows the file, and stands still while it is read', async ({ admin, drover }) => {
  const onLogin = (...command) => drover.run('local', 'enter', drover.sql('select id from clusters'), 'login', ...command);
  const id = onLogin('sbatch', '--parsable', '--output=/shared/a.out', '--error=/shared/a.err', '--wrap', COLOURFUL);
  const append = (line) => onLogin('sh', '-c', `echo ${line} >>/shared/a.out`);
  await expect.poll(async () => (await drover.api('GET', `/clusters/demo/jobs?q=${id}`)).items.some((job) => job.id === id), SLOWLY).toBe(true);
  await admin.goto(`${CLUSTER}/jobs/${id}`);
  const output = admin.locator('#job-output pre');
  await expect(output).toContainText('step 2', SLOWLY);
  await expect(output).not.toContainText('step 1');
  await expect(admin.locator('#job-errors pre')).toHaveText('broken', SLOWLY);
  await inspect(admin, 'job-colours');

  await output.focus();
  await output.evaluate((box) => box.scrollTo(0, -300));
  append('later');
  await expect(output).toHaveAttribute('data-behind', '', SLOWLY);
  expect(await output.evaluate((box) => box.scrollTop)).toBe(-300);
  await output.evaluate((box) => box.scrollTo(0, 0));
  await expect(output).toContainText('later', SLOWLY);
  await expect(output).toBeFocused();
});
