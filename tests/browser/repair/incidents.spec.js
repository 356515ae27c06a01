// Incidents wherever they show, on the rows of incidents.sql. They describe no real node, so the runner is held.
import { readFileSync } from 'node:fs';

import { holdRunnerAndChores, releaseRunner } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const CLUSTER = '/projects/default/clusters/demo';

test.beforeAll(({ drover }) => {
  holdRunnerAndChores(drover);
  drover.sql(readFileSync(new URL('../../support/incidents.sql', import.meta.url), 'utf8'));
});

test.afterAll(({ drover }) => releaseRunner(drover));

test('an incident leads from Overview to its page, its job, its worker and its machine', async ({ admin }) => {
  await admin.goto(`${CLUSTER}/overview`);
  await expect(admin.locator('#overview-faults dd')).toHaveText(['5', '4', /^37\./, '0.32%']);
  await inspect(admin, 'incidents-overview');
  await admin.getByRole('link', { name: 'Incidents', exact: true }).click();
  await expect(admin.getByRole('rowheader')).toHaveCount(5);
  await inspect(admin, 'incidents-list');
  await admin.getByRole('link', { name: 'Resolved' }).click();
  await expect(admin.getByRole('rowheader')).toHaveCount(1);
  await admin.getByRole('link', { name: 'Incident 1' }).click();
  await expect(admin.locator('#incident-steps li')).toHaveCount(4);
  await inspect(admin, 'incident');

  await admin.getByRole('link', { name: '7', exact: true }).click();
  await expect(admin.locator('#job-incidents')).toContainText(/Restarted\s+16 min/);
  await inspect(admin, 'incidents-job');
  await admin.getByRole('link', { name: 'worker-1', exact: true }).click();
  await expect(admin.getByRole('dialog').getByRole('link', { name: 'Incident 1' })).toBeVisible();
  await inspect(admin, 'incidents-drawer');

  await admin.goto('/machines/gpu-17');
  await admin.getByText('Evidence').click();
  await expect(admin.getByText('name=<private-program>')).toBeVisible();
  await inspect(admin, 'incidents-machine');
});

test('an admin changes the mode, and approves from the banners', async ({ admin }) => {
  const dialog = admin.getByRole('dialog');
  await admin.goto(`${CLUSTER}/nodes`);
  await expect(admin.locator('#node-worker-2')).toContainText('Incident 2: Awaits approval');
  await inspect(admin, 'incidents-nodes');
  await admin.getByRole('link', { name: 'Auto-repair: on' }).click();
  await dialog.getByRole('radio', { name: /^Ask/ }).check();
  await inspect(admin, 'repair-mode');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(admin.getByRole('link', { name: 'Auto-repair: ask' })).toBeVisible();

  await admin.getByRole('link', { name: 'Approve Repair' }).click();
  await expect(dialog).toContainText('Job 7 of researcher1 is requeued');
  await inspect(admin, 'repair-approve');
  await dialog.getByRole('button', { name: 'Approve' }).click();
  await expect(admin.locator('#node-worker-2')).toContainText('Incident 2: Repairing');
  await admin.getByRole('link', { name: 'Approve All' }).click();
  await expect(dialog).toContainText('worker-[3-4]');
  await dialog.getByRole('button', { name: 'Approve' }).click();
  await expect(admin.locator('.repair-banner')).toHaveCount(0);
});
