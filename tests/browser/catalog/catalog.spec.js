// An operator fills the catalog and defines a volume. The tests build on each other.
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

async function fillDialog(page, button, fields) {
  await page.getByRole('link', { name: button }).click();
  const dialog = page.getByRole('dialog');
  for (const [name, value] of Object.entries(fields)) {
    const control = dialog.locator(`[name="${name}"]`);
    await ((await control.evaluate((element) => element.tagName)) === 'SELECT' ? control.selectOption(value) : control.fill(value));
  }
  return dialog;
}

test('a site, a plan and a version are added, and a refused form keeps what was typed', async ({ admin: page }) => {
  await page.goto('/catalog/sites');
  let dialog = await fillDialog(page, 'Add Site', { name: 'lab', title: 'The <lab>', reimage_command: 'reimage' });
  await dialog.getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('row', { name: 'The <lab>' })).toContainText('reimage');

  await page.goto('/catalog');
  dialog = await fillDialog(page, 'Add Plan', { name: 'cpu', site: 'lab', title: 'CPU', cpus: 'many', memory_mib: '4096', hourly_price: '1,50' });
  await expect(dialog.getByLabel('Node limit')).toBeHidden();
  await dialog.getByLabel('1 Year Savings Plan').check();
  await dialog.getByRole('button', { name: 'Add' }).click();
  await expect(dialog.locator('#cpus-error')).toContainText('whole number');
  await inspect(page, 'catalog-add-plan');
  await dialog.getByLabel('vCPUs').fill('16');
  await dialog.getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('row', { name: 'lab' })).toContainText(/1\.50.*12/s);
  await inspect(page, 'catalog-plans');

  await page.goto('/catalog/images');
  dialog = await fillDialog(page, 'Duplicate v2-slurm24.11-cuda-debian13', { name: 'v2-gpu', setup_script: '#!/bin/sh\ntrue\n' });
  await dialog.getByRole('button', { name: 'Add' }).click();
  await expect(page.getByRole('row', { name: 'v2-gpu' })).toContainText(/Latest.*untested.*a script/s);
  await inspect(page, 'catalog-images');
});

test('saving an untouched form changes nothing', async ({ admin: page, drover }) => {
  for (const entry of ['images/v2-gpu', 'plans/local-gpu8', 'plans/cpu', 'sites/local', 'sites/lab', 'image-families/slurm']) {
    await page.goto(`/catalog/${entry}/edit`);
    await page.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByText(/^Saved the/)).toBeVisible();
  }
  expect(drover.sql("select count(*) from audit_log where action like '%.update'")).toBe('0');
});

test('a shipped version gets the key of its package source', async ({ admin: page }) => {
  await page.goto('/catalog/images');
  const row = page.getByRole('row', { name: 'v2-slurm23.11-nvidia-ubuntu24.04' });
  await expect(row).toContainText(/past support.*Incomplete source/s);
  await row.getByRole('link', { name: '1 package source' }).click();
  await page.getByLabel('Signing key').fill('3BF863CC');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.locator('#key-error')).toContainText('not an OpenPGP public key');
  await page.getByLabel("Or the key's file").setInputFiles('tests/support/source-key.asc');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('row', { name: 'nvidia' })).toContainText('48BD3AC0078F1BA39A0727EE8CCD076CE956B7FB');
  await inspect(page, 'catalog-sources');
});

test('a pasted file shows its faults, then its changes, and is applied', async ({ admin: page }) => {
  const family = { name: 'torch', title: 'PyTorch', description: 'With PyTorch.' };
  await page.goto('/catalog/import');
  await page.getByLabel('Or paste it').fill(JSON.stringify({ image_families: [{ ...family, titel: 'x' }] }));
  await page.getByRole('button', { name: 'Preview' }).click();
  await expect(page.getByRole('alert')).toContainText('image_families[0].titel');
  await page.getByLabel('Or paste it').fill(JSON.stringify({ image_families: [family] }));
  await page.getByRole('button', { name: 'Preview' }).click();
  await inspect(page, 'catalog-import');
  await page.getByRole('button', { name: 'Apply Changes' }).click();
  await expect(page.getByText('Loaded the file: 1 change.')).toBeVisible();
});

test('volumes are created, checked and deleted', async ({ admin: page }) => {
  await page.goto('/catalog/volumes');
  let dialog = await fillDialog(page, 'Create Volume', { name: 'nfs', site: 'lab', mount_type: 'nfs', source: 'files:/export' });
  await dialog.getByLabel('default').check();
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByText('No machine can try it')).toBeVisible();
  await inspect(page, 'volume-details');

  await page.goto('/projects/default/volumes');
  dialog = await fillDialog(page, 'Create Volume', { name: 'corpus', kind: 'dataset', site: 'local' });
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(page.locator('#volume')).toContainText('Healthy');
  await page.goto('/projects/default/volumes');
  await inspect(page, 'volumes');
  await page.getByRole('link', { name: 'Delete corpus' }).click();
  await expect(dialog).toContainText('local/volumes/');
  await dialog.getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByRole('row', { name: 'corpus' })).toBeHidden();
});

test('on a phone the versions keep their actions in sight', async ({ admin }) => {
  await admin.setViewportSize({ width: 380, height: 800 });
  await admin.goto('/catalog/images');
  const remove = admin.locator('td a[href$="/remove"]').first();
  const { x, width } = await remove.boundingBox();
  expect(x + width).toBeLessThanOrEqual(380);
  await inspect(admin, 'images-on-a-phone');
});
