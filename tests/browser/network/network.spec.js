import { addKey, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const SLOW = { timeout: 120_000 };
const dialog = (page) => page.locator('dialog');
const open = (page, name) => page.getByRole('main').getByRole('link', { name }).click();
const submit = (page, name) => dialog(page).getByRole('button', { name, exact: true }).click();

test('an admin mounts a volume, reserves the address and narrows a source', async ({ admin: page, drover }) => {
  await addKey(drover, 'laptop');
  await drover.api('POST', '/volumes', { name: 'scratch', site: 'local', kind: 'sfs' });
  await submitCluster(drover, 'lab', { plan: 'local-cpu', workers: 1 });
  await expect.poll(() => drover.sql('select status from clusters'), SLOW).toBe('running');

  await page.goto('/projects/default/clusters/lab/volumes?kind=sfs');
  await open(page, /^Mount$/);
  await dialog(page).getByRole('radio', { name: 'scratch' }).check();
  await dialog(page).getByLabel('Mount Path').fill('/etc');
  await submit(page, 'Mount');
  await expect(dialog(page)).toContainText('/etc is a system folder');
  await dialog(page).getByLabel('Mount Path').fill('/scratch');
  await submit(page, 'Mount');
  await expect(page.getByRole('row', { name: /scratch/ })).toContainText(/Mounted[^]*% used/, SLOW);
  await inspect(page, 'cluster-volumes');

  await open(page, 'Network & Security');
  await open(page, /^Reserve 127/);
  await submit(page, 'Reserve');
  await open(page, 'Attach VPC IP');
  await submit(page, 'Attach');
  await expect(page.getByRole('row', { name: /VPC IP/ })).toContainText('Attached', SLOW);
  await inspect(page, 'cluster-network');

  await open(page, 'Security Groups');
  await open(page, /^Change the source of tcp 22 from 0/);
  await dialog(page).getByLabel(/^Source/).fill('127.0.0.0/8');
  await submit(page, 'Change Source');
  await expect(page.getByRole('row', { name: /127\.0\.0\.0\/8/ })).toBeVisible();
  await expect(page.locator('#firewall-state')).toContainText('Applied', SLOW);
  await inspect(page, 'cluster-security-groups');

  await page.getByRole('link', { name: 'Addresses' }).click();
  await expect(page.getByRole('row', { name: /Public IP Reserved/ })).toContainText('lab');
  await inspect(page, 'addresses');
});
