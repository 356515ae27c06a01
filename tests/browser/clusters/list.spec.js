// The list, its menus and the frame. The runner is held, so no node starts and the tests set statuses themselves.
import { addKey, signalRunner, statusPill, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const LIST = '/projects/default/clusters';
const LONG_NAME = 'training-cluster-for-the-large-model-of-the-spring';
const NAMES = Array.from({ length: 12 }, (_, index) => `run-${String(index + 1).padStart(2, '0')}`);

function row(page, name) {
  return page.getByRole('row', { name });
}

function setStatus(drover, name, status) {
  drover.sql(`update clusters set status = '${status}' where name = '${name}'`);
}

test.use({ timezoneId: 'Asia/Tokyo', locale: 'en-GB' });

test.beforeAll(async ({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  await addKey(drover, 'laptop');
  for (const [index, name] of NAMES.entries()) {
    await submitCluster(drover, name, { workers: index + 1, plan: index % 3 ? 'local-gpu8' : 'local-cpu' });
  }
  const statuses = ['running', 'failed', 'terminated', 'initializing', 'running'];
  statuses.forEach((status, index) => setStatus(drover, NAMES[index + 5], status));
  drover.sql("update clusters set created_at = '2025-01-31 20:05Z' where name = 'run-01'");
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled'");
  signalRunner(drover, 'SIGCONT');
});

test('search, sort and paging work together and live in the URL', async ({ admin: page }) => {
  await expect(row(page, 'run-01')).toContainText(/1 Feb 2025, 0?5:05/);
  await expect(row(page, 'run-02')).toContainText('simulated');
  await inspect(page, 'list');
  await page.getByRole('button', { name: 'Rows per page' }).click();
  await page.getByRole('link', { name: '10', exact: true }).click();
  await page.getByRole('link', { name: 'No of Nodes' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(NAMES.slice(0, 10));
  await page.getByRole('link', { name: 'Next page' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(NAMES.slice(10));
  await expect(page.getByText('11–12 of 12')).toBeVisible();

  await page.getByRole('searchbox').pressSequentially('local-cpu');
  await expect(page.getByText('4 matches')).toBeVisible();
  await expect(page.getByRole('searchbox')).toBeFocused();
  await page.reload();
  await page.getByRole('link', { name: 'No of Nodes' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(['run-10', 'run-07', 'run-04', 'run-01']);
  await page.getByRole('searchbox').fill('<i>%');
  await expect(page.getByText('No cluster matches')).toBeVisible();
  await page.getByRole('link', { name: 'Search: <i>%' }).click();
  await expect(page.getByText('1–10 of 12')).toBeVisible();
  await page.goto(`${LIST}?limit=10&offset=500`);
  await expect(page.getByText('11–12 of 12')).toBeVisible();
});

test('the table updates itself under an open menu, and keeps the focus', async ({ admin: page, drover }) => {
  await page.getByRole('link', { name: 'Actions for run-11' }).press('Enter');
  await expect(page.getByRole('button', { name: /^Retry/ })).toContainText('Available when creation has failed');
  await page.keyboard.press('ArrowUp');
  const item = page.getByRole('link', { name: 'Delete Training Cluster' });
  await expect(item).toBeFocused();
  await expect(page.locator('.menu:popover-open')).toBeInViewport({ ratio: 1 });
  setStatus(drover, 'run-12', 'running');
  await submitCluster(drover, LONG_NAME);
  await expect(row(page, LONG_NAME)).toBeVisible();
  await expect(statusPill(row(page, 'run-12'))).toHaveText('Running');
  await expect(item).toBeFocused();
  await expect(page.getByRole('link', { name: 'Actions for run-11' })).toBeInViewport({ ratio: 1 });
  await inspect(page, 'list-menu');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('link', { name: 'Actions for run-11' })).toBeFocused();
});

test('an action from the list leads back to the same search', async ({ admin: page }) => {
  await page.goto(`${LIST}?q=run-05`);
  await page.getByRole('link', { name: 'Actions for run-05' }).click();
  await page.getByRole('link', { name: 'Terminate Cluster' }).click();
  await page.getByRole('button', { name: 'Terminate' }).click();
  await expect(page.getByText('Termination of run-05 was requested.')).toBeVisible();
  await expect(page).toHaveURL(`${LIST}?q=run-05`);
  await expect(statusPill(page)).toHaveText('Terminating');
});

test('the page says when the console stops answering, and recovers', async ({ admin: page, context }) => {
  await context.setOffline(true);
  await expect(page.getByRole('alert')).toHaveText('The console is not answering. What you see may be out of date.');
  await expect(row(page, 'run-01')).toBeVisible();
  await context.setOffline(false);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('the switcher changes cluster, and an operation can be cancelled', async ({ admin: page }) => {
  await page.goto(`${LIST}/run-01`);
  await page.getByRole('button', { name: 'Select Training Cluster' }).click();
  await page.getByRole('link', { name: 'run-02' }).click();
  await expect(page).toHaveURL(`${LIST}/run-02/details`);
  await inspect(page, 'creating');
  await page.getByRole('link', { name: 'Activity' }).click();
  await page.getByRole('dialog').getByRole('link', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Cancel Operation' }).click();
  await expect(page.getByText('Cancelling…')).toBeVisible();
});

test('a viewer is shown nothing that changes anything', async ({ page, drover }) => {
  drover.sql("insert into users (name) values ('viewer1')");
  await drover.signIn(page, 'viewer1');
  await expect(page.getByText('You are in no project yet')).toBeVisible();
  drover.sql(`insert into project_roles select p.id, u.id, 'viewer' from projects p, users u where u.name = 'viewer1'`);
  await page.goto('/');
  await expect(page.getByRole('link', { name: 'Create Training Cluster' })).toHaveCount(0);
  await page.getByRole('link', { name: 'Actions for run-06' }).click();
  await expect(page.locator('.menu:popover-open .menu-item')).toHaveText([/Connect/]);

  await page.setViewportSize({ width: 380, height: 760 });
  await page.getByRole('button', { name: 'Navigation' }).click();
  await page.getByRole('link', { name: 'SSH Keys' }).click();
  await expect(page.getByRole('rowheader')).toHaveText(['laptop']);
  await expect(page.getByRole('link', { name: /Add|Delete/ })).toHaveCount(0);
  expect((await page.goto('/projects/default/create-cluster')).status()).toBe(403);
  await expect(page.getByRole('heading', { name: 'Not allowed' })).toBeVisible();
});

test('a missing cluster gives the error page, inside the frame', async ({ admin: page }) => {
  expect((await page.goto(`${LIST}/missing/details`)).status()).toBe(404);
  await expect(page.getByText(/Request id \S+/)).toBeVisible();
  await expect(page.getByRole('navigation', { name: 'Main' })).toBeVisible();
  await inspect(page, 'error');
});
