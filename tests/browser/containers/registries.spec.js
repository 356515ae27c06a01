// The Registries page, beside a cluster that exists only in the database. tests/slow/registries.bats pulls images.
import { addKey, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test.beforeAll(async ({ drover }) => {
  await addKey(drover, 'laptop');
  signalRunner(drover, 'SIGSTOP');
  await submitCluster(drover, 'pretraining');
  drover.sql("update clusters set status = 'running'; update operations set state = 'succeeded'; update nodes set hostname = name");
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled' where state = 'queued'");
  signalRunner(drover, 'SIGCONT');
});

test('a registry is added, changed and removed, and its password never comes back', async ({ admin: page }) => {
  await page.goto('/projects/default/clusters/pretraining/containers');
  await page.getByRole('main').getByRole('link', { name: 'Registries' }).click();
  await expect(page.getByText('No registries yet')).toBeVisible();
  await page.getByRole('link', { name: 'Add Registry' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Address').fill('nvcr.io/nvidia/nemo:25.04');
  await dialog.getByLabel('User Name').fill('$oauthtoken');
  await dialog.getByLabel('Password or Token').fill('hunter2');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('Leave the tag out');
  await expect(dialog.getByLabel('Password or Token')).toHaveValue('');
  await inspect(page, 'registries-add');
  await dialog.getByLabel('Address').fill('nvcr.io');
  await dialog.getByLabel('Password or Token').fill('hunter2');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('link', { name: 'Edit nvcr.io' }).click();
  await dialog.getByLabel('Plain HTTP').check();
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('row', { name: 'nvcr.io' })).toContainText(/with a stored password\s*Plain HTTP/);
  await expect(page.getByRole('region', { name: 'On the clusters' })).toContainText('Sending');
  await inspect(page, 'registries-list');
  await page.getByRole('link', { name: 'Remove nvcr.io' }).click();
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByText('No registries yet')).toBeVisible();
});
