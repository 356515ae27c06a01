import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const dialog = (page) => page.locator('dialog');
const open = (page, name) => page.getByRole('link', { name, exact: true }).click();
const submit = (page, name) => dialog(page).getByRole('button', { name, exact: true }).click();

test('somebody who is invited as a viewer signs in, reads the project and can change nothing', async ({ admin: page, drover }) => {
  await open(page, 'Settings');
  await open(page, 'Invite New Person');
  await dialog(page).getByLabel('User Name').fill('Viewer1');
  await dialog(page).getByRole('radio', { name: /^viewer/i }).check();
  await inspect(page, 'invite');
  await submit(page, 'Invite');
  const link = await page.locator('#one-time-link').innerText();
  await open(page, 'Done');
  await expect(page.getByRole('row', { name: /viewer1/ })).toContainText('Invited');
  await open(page, 'People');
  await inspect(page, 'people');

  await page.context().clearCookies();
  await page.goto(link);
  await page.getByLabel('New password').fill(drover.password);
  await page.getByLabel('Confirm password').fill(drover.password);
  await page.getByRole('button', { name: 'Set password' }).click();
  await expect(page.getByRole('heading', { name: 'Manage Training Clusters' })).toBeVisible();
  for (const name of ['Create Training Cluster', 'Audit Log', 'People']) await expect(page.getByRole('link', { name })).toHaveCount(0);
  await open(page, 'Security Groups');
  await open(page, 'ssh');
  await expect(page.getByRole('row', { name: /0\.0\.0\.0/ })).toBeVisible();
  await expect(page.getByRole('link', { name: /Add Rule|Remove/ })).toHaveCount(0);
  expect((await page.goto('/people')).status()).toBe(403);

  await page.goto('/account');
  await open(page, 'Create API Token');
  await dialog(page).getByLabel('Token Name').fill('notebook');
  await submit(page, 'Create Token');
  await expect(page.locator('#new-token')).toContainText('drover_');
  await open(page, 'Done');
  await open(page, 'Revoke notebook');
  await submit(page, 'Revoke');
  await expect(page.getByText('No API tokens yet')).toBeVisible();
});

test('a refused rule keeps what was typed, and the audit log finds the mended one', async ({ admin: page }) => {
  await open(page, 'Security Groups');
  await open(page, 'ssh');
  await open(page, 'Add Rule');
  await dialog(page).getByLabel('Port or Range').fill('8100–8000');
  await dialog(page).getByLabel('Source').fill('192.0.2.9/24');
  await submit(page, 'Add Rule');
  await expect(page.locator('#ports-error')).toContainText('Put the lower port first');
  await dialog(page).getByLabel('Port or Range').fill('8000–8100');
  await submit(page, 'Add Rule');
  await expect(page.getByRole('row', { name: /8000-8100/ })).toContainText('192.0.2.0/24');
  await inspect(page, 'security-group');

  await open(page, 'Audit Log');
  await page.getByRole('searchbox').fill('8100');
  await page.getByRole('button', { name: 'Filter' }).click();
  await expect(page.locator('tbody tr')).toHaveText([/admin\s+security_group.add_rule/]);
  await inspect(page, 'audit-log');
});
