// The Containers page, on a cluster that exists only in the database. tests/cluster/containers/containers.bats runs real ones.
import { addKey, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test.beforeAll(async ({ drover }) => {
  await addKey(drover, 'laptop');
  signalRunner(drover, 'SIGSTOP');
  await submitCluster(drover, 'pretraining');
  drover.sql(`update clusters set status = 'running'; update operations set state = 'succeeded';
    insert into node_runtimes select id, '1.21', '4.1.2', false, true, false, 'Enroot is installed, but Pyxis is not', true from nodes;
    insert into container_images (volume_id, name, source, digest, size_bytes, cached_at)
      select id, 'trainer', 'registry.example/team/trainer:1.4', '', 21474836480, now() from volumes where name = 'shared'`);
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled' where state = 'queued'");
  signalRunner(drover, 'SIGCONT');
});

test('Details leads to the cached images, where a faulty source is mended and an import begins', async ({ admin: page }) => {
  await page.goto('/projects/default/clusters/pretraining/details');
  await expect(page.getByText('Enroot is installed, but Pyxis is not')).toBeVisible();
  await page.getByRole('link', { name: 'Cached Images' }).click();
  await expect(page.getByRole('row', { name: 'trainer' })).toContainText('srun --container-image=trainer');
  await page.getByRole('link', { name: 'Cache Image' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Source').fill('/tmp/eval.tar');
  await dialog.getByLabel('Name').fill('eval');
  await dialog.getByRole('button', { name: 'Cache Image' }).click();
  await expect(dialog).toContainText("must be on one of the cluster's volumes");
  await inspect(page, 'containers-cache');
  await dialog.getByLabel('Source').fill('/shared/eval.tar');
  await dialog.getByRole('button', { name: 'Cache Image' }).click();
  await expect(page.getByRole('row', { name: 'eval' })).toContainText('Importing');
  await inspect(page, 'containers-list');
});
