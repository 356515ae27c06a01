// The Slurm Configuration dialogs. The runner is held, so no node starts, and a version is put in force with SQL.
import { addKey, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const CLUSTER = '/projects/default/clusters/demo';
const button = (page, name) => page.getByRole('button', { name, exact: true });

function putInForce(drover) {
  drover.sql("update slurm_versions set state = 'applied', applied_at = now() where state = 'pending'");
  drover.sql("update operations set state = 'succeeded'");
}

function refuse(drover) {
  drover.sql("update slurm_versions set state = 'refused' where state = 'pending'");
  drover.sql("update operations set state = 'succeeded'");
}

test.beforeAll(async ({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'demo', { workers: 3 });
  drover.sql("update clusters set status = 'running'");
  drover.sql("insert into snapshots select id, 'controller', now(), now() from clusters");
  putInForce(drover);
});

test.afterAll(({ drover }) => signalRunner(drover, 'SIGCONT'));

test('a partition is added through a preview, and then switched off', async ({ admin: page, drover }) => {
  await page.goto(`${CLUSTER}/overview`);
  await page.getByRole('link', { name: 'Add Partition' }).click();
  const dialog = page.locator('dialog');
  await dialog.getByLabel('Name', { exact: true }).fill('short');
  await dialog.getByLabel('Max time').fill('2-12');
  await expect(dialog.getByText('That is 60 hours.')).toBeVisible();
  await dialog.getByLabel('All workers').uncheck();
  await dialog.getByLabel('worker-2').check();
  await expect(dialog.locator('output')).toHaveText('1');
  await inspect(page, 'slurm-partitions');

  await dialog.locator('[data-tab="conf"]').click();
  await dialog.getByLabel('Extra slurm.conf').fill('KillWait=40\nclustername = x');
  await button(dialog, 'Apply Configuration').click();
  await expect(dialog.locator('#extra_conf-error')).toContainText('Line 2');
  await dialog.getByLabel('Extra slurm.conf').fill('SchedulerType=sched/builtin');
  await button(dialog, 'Apply Configuration').click();
  await expect(dialog.locator('ins')).toContainText(['+SchedulerType=sched/builtin', '+short: nodes worker-2']);
  await expect(dialog.getByText('slurmctld restarts')).toBeVisible();
  await inspect(page, 'slurm-preview');
  await button(dialog, 'Confirm and Apply').click();
  await expect(dialog).toHaveCount(0);

  putInForce(drover);
  await page.reload();
  const row = page.getByRole('row', { name: /^short/ });
  await expect(row).toContainText('not live');
  await row.getByRole('link', { name: 'Edit short' }).click();
  await dialog.getByRole('switch', { name: 'Enabled' }).uncheck();
  await button(dialog, 'Apply Configuration').click();
  await expect(dialog.getByRole('radio', { name: /^Drain and wait/ })).toBeChecked();
  await button(dialog, 'Confirm and Apply').click();
  await expect(dialog).toHaveCount(0);
  putInForce(drover);
  await page.reload();
  await expect(row).toContainText('DISABLED');

  await page.getByRole('link', { name: 'History' }).click();
  await expect(dialog.getByRole('row')).toHaveCount(3);
  await inspect(page, 'slurm-history');
  await dialog.getByRole('link', { name: 'Version 1' }).click();
  await dialog.getByRole('link', { name: 'Restore' }).click();
  await expect(dialog.locator('ins')).toHaveText(['+short: enabled, state UP']);
});

test('the preview makes one statement about running jobs, and asks what to do if no worker is idle', async ({ admin: page, drover }) => {
  await page.goto(`${CLUSTER}/actions/configure`);
  await page.getByLabel('Extra slurm.conf').fill('PreemptType=preempt/partition_prio\nPreemptMode=CANCEL');
  await page.locator('[data-tab="scripts"]').click();
  await page.locator('.cm-content').first().fill('#!/bin/sh\nexit 3');
  await button(page, 'Apply Configuration').click();
  const aboutRunningJobs = page.locator('.effects li').filter({ hasText: /running/i });
  await expect(aboutRunningJobs).toHaveText([/PreemptType, PreemptMode, Slurm itself may end jobs/]);
  await expect(aboutRunningJobs).toHaveClass('lost');
  await expect(page.getByRole('radio', { name: /^Stop/ })).toBeChecked();
  await inspect(page, 'slurm-preview-threat');
  await page.getByRole('radio', { name: /^Try it beside/ }).check();
  await button(page, 'Confirm and Apply').click();
  await expect.poll(() => drover.sql("select parameters->>'if_busy' from operations order by id desc limit 1")).toBe('beside');
  refuse(drover);
});

test('a version that failed opens in the editor', async ({ admin: page, drover }) => {
  const configure = async (change) => {
    await drover.api('POST', '/clusters/demo/actions/configure', change);
    refuse(drover);
    await page.goto(`${CLUSTER}/actions/configure?from=${drover.sql('select max(number) from slurm_versions')}`);
  };
  await configure({ extra_conf: 'KilWait=40' });
  await expect(page.getByLabel('Extra slurm.conf')).toHaveValue('KilWait=40');
  await configure({ worker_epilog: '#!/bin/sh\nexit 4' });
  await expect(page.getByText('exit 4').first()).toBeVisible();
  await configure({ partitions: [{ name: 'short', options: 'PriorityTir=2' }] });
  await expect(page.getByLabel('Extra partition options')).toHaveValue('PriorityTir=2');
});

test('a pasted slurm.conf gets all its refusals at once, and outlives a look at History', async ({ admin: page }) => {
  const pasted = 'ClusterName=lab\nKillWait=40\nSlurmctldHost=head\nNodeName=gpu[1-4] CPUs=64\nInclude more.conf';
  await page.goto(`${CLUSTER}/overview`);
  await page.getByRole('link', { name: 'Add Partition' }).click();
  const dialog = page.locator('dialog');
  await dialog.getByLabel('Name', { exact: true }).fill('gpu.long');
  await dialog.locator('[data-tab="conf"]').click();
  await dialog.getByLabel('Extra slurm.conf').fill(pasted);
  await button(dialog, 'Apply Configuration').click();
  await expect(dialog.locator('#extra_conf-error')).toHaveText(/^Line 1: .*Line 3: .*Line 4: .*Line 5: /s);
  await expect(dialog.locator('#card0_name-error')).toBeEmpty();
  await inspect(page, 'slurm-refusals');

  const [history] = await Promise.all([page.context().waitForEvent('page'), dialog.getByRole('link', { name: 'History' }).click()]);
  await expect(history.getByRole('link', { name: 'Version 1' })).toBeVisible();
  await expect(dialog.getByLabel('Extra slurm.conf')).toHaveValue(pasted);
});

test('the create form saves, cancels and clears its configuration', async ({ admin: page }) => {
  await page.goto(`${CLUSTER}/actions/clone`);
  const section = page.locator('#section-slurm');
  const lines = section.getByLabel('Extra slurm.conf');
  await expect(section.getByRole('status')).toHaveText('extra slurm.conf');
  await button(section, 'Clear Configuration').click();
  await expect(section.getByRole('status')).toHaveText('Not configured');

  await button(section, 'Configure Slurm').click();
  await lines.fill('include /shared/x.conf');
  await button(section, 'Save Configuration').click();
  await expect(section.getByText('Line 1: Include')).toBeVisible();
  await lines.fill('KillWait=40');
  await section.locator('[data-tab="scripts"]').click();
  await section.locator('.cm-content').first().fill('#!/bin/bash\ntrue');
  await inspect(page, 'slurm-in-create-form');
  await button(section, 'Save Configuration').click();
  await expect(section.getByRole('status')).toHaveText('extra slurm.conf, 1 script');

  await button(section, 'Configure Slurm').click();
  await lines.fill('KillWait=41');
  await page.keyboard.press('Escape');
  await expect(lines).toHaveCount(0);
  await button(section, 'Configure Slurm').click();
  await expect(lines).toHaveValue('KillWait=40');
});
