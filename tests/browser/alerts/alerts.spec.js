// Channels, rules and a cluster's Alerts tab. The cluster is only a row, and its failed operation fires the alert.
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test('an alert is made, attached, silenced, lifted and detached', async ({ admin: page, drover }) => {
  drover.sql(`insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)
      select (select min(id) from projects), 'pretraining', 'running', min(id), (select min(id) from images), 1,
        (select min(id) from users), now() from plans;
    insert into operations (project_id, cluster_id, kind, title, state, cancellable, error, created_at, finished_at)
      select project_id, id, 'firewall', 'Apply rules', 'failed', false, '<b>No</b> answer', now(), now() from clusters`);
  const dialog = page.getByRole('dialog');
  const press = (name) => dialog.getByRole('button', { name, exact: true }).click();

  await page.goto('/projects/default/alert-channels');
  await page.getByRole('link', { name: 'Create Channel' }).click();
  await dialog.getByLabel('Channel Name').fill('team');
  await expect(dialog.getByText('the operator has set no mail server')).toBeVisible();
  await dialog.getByLabel('Recipients').fill('team@example.org');
  await press('Save');
  await expect(page.getByText('Mail to team@example.org')).toBeVisible();

  await page.getByRole('link', { name: 'Create Rule' }).click();
  await dialog.getByLabel('Rule Name').fill('hot');
  await dialog.getByLabel('Signal').selectOption('GPU temperature');
  await dialog.getByLabel('Threshold').fill('900');
  await press('Save');
  await expect(dialog.getByText('from 1 to 150 °C')).toBeVisible();
  await inspect(page, 'alerts-rule');
  await dialog.getByLabel('Threshold').fill('80');
  await press('Save');
  await expect(page.getByText('GPU temperature: 80 °C')).toBeVisible();
  await inspect(page, 'alerts-rules');

  await page.goto('/projects/default/clusters/pretraining/alerts');
  await page.getByRole('link', { name: 'Select Alerts' }).click();
  await dialog.getByRole('checkbox', { name: /failed-operation/ }).check();
  await press('Attach');
  await expect(page.getByText('Apply rules failed: <b>No</b> answer')).toBeVisible({ timeout: 30_000 });
  await page.getByRole('link', { name: /^Silence/ }).click();
  await press('Save');
  await expect(page.getByText('Silenced', { exact: true })).toBeVisible();
  await inspect(page, 'alerts-tab');
  await page.getByRole('link', { name: /^Lift failed-operation/ }).click();
  await press('Lift');
  await expect(page.getByRole('region', { name: 'Firing alerts' })).toContainText('Firing');
  await expect(page.getByRole('region', { name: 'Silences in force' })).toBeHidden();
  await page.getByRole('link', { name: 'Detach failed-operation' }).click();
  await press('Detach');
  await expect(page.getByText('Rule detached')).toBeVisible();

  await page.goto('/projects/default/alert-deliveries');
  await expect(page.getByText('no mail server')).toBeVisible();
  await inspect(page, 'alerts-deliveries');

  await page.getByRole('link', { name: 'Create Channel' }).click();
  await dialog.getByLabel('Channel Name').fill('pager');
  await dialog.getByLabel('Kind').selectOption('Webhook');
  await dialog.getByLabel('URL').fill('https://localhost/hook');
  await press('Save');
  await expect(page.locator('#signing-secret')).toHaveText(/^[\w-]{43}$/);
});
