// Active checks, from the Nodes tab to their history.
import { addKey, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const CLUSTER = '/projects/default/clusters/checked';
const PATIENCE = { timeout: 120_000 };

test('a check is asked for, and its failure shows with its cause', async ({ admin, drover }) => {
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'checked');
  await expect.poll(() => drover.sql('select status from clusters'), PATIENCE).toBe('running');
  drover.sql("update clusters set auto_repair = 'ask'");
  drover.run('local', 'enter', '1', 'worker-2', 'simulate-gpu-fault', 'slow', 'nvlink');

  await admin.goto(`${CLUSTER}/nodes`);
  await admin.getByRole('link', { name: 'Active checks' }).click();
  await admin.locator('#cluster-tab').getByRole('link', { name: 'Run Checks' }).click();
  await admin.getByRole('checkbox', { name: 'worker-2' }).check();
  await inspect(admin, 'checks-run');
  await admin.getByRole('button', { name: 'Continue' }).click();
  await expect(admin.getByRole('heading', { name: 'Check worker-2 at level 1' })).toBeVisible();
  await inspect(admin, 'checks-preview');
  await admin.getByRole('button', { name: 'Run Checks' }).click();
  await expect(admin.locator('#checked-worker-2')).toContainText("below the plan's floor of 360. The worker was drained.", PATIENCE);
  await inspect(admin, 'checks');

  await admin.getByRole('link', { name: 'Schedule: level 2 every 24 h' }).click();
  await admin.getByLabel("Hours between a worker's checks").fill('0');
  await inspect(admin, 'checks-schedule');
  await admin.getByRole('button', { name: 'Save' }).click();
  await expect(admin.getByRole('link', { name: 'Schedule: off' })).toBeVisible();

  await admin.locator('#checked-worker-2').getByRole('link').click();
  await expect(admin.locator('tbody tr')).toHaveCount(4);
  await inspect(admin, 'checks-history');
  await admin.getByRole('link', { name: 'Failed', exact: true }).click();
  await expect(admin.locator('tbody tr')).toHaveCount(1);
});
