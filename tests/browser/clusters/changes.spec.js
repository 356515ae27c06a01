// The dialogs that change a running cluster. The runner is held, so no node starts.
import { addKey, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test.beforeAll(async ({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'pretraining', { workers: 4, image: 'v2-slurm24.11-debian13' });
  drover.sql(`update clusters set status = 'running'; update operations set state = 'succeeded';
    update meters set confirmed = true;
    insert into snapshots select id, 'controller', now(), now() from clusters;
    insert into live_jobs (cluster_id, id, name, user_name, partition, state, gpus, nodes, submitted_at, started_at)
      select id, '7', 'finetune', 'researcher1', 'main', 'RUNNING', 8, '{worker-4}', now(), now() from clusters`);
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled' where state = 'queued'");
  signalRunner(drover, 'SIGCONT');
});

test('Details lead to Install Packages, which keeps a refused list', async ({ admin: page, drover }) => {
  const dialog = page.getByRole('dialog');
  await page.goto('/projects/default/clusters/pretraining/details');
  await page.getByRole('link', { name: 'Edit Further Packages' }).click();
  await dialog.getByLabel('Further Packages').fill('ffmpeg\nzsh=5.9');
  await dialog.getByRole('button', { name: 'Install' }).click();
  await expect(page.locator('#packages-error')).toContainText('zsh=5.9');
  await expect(dialog.getByLabel('Further Packages')).toHaveValue('ffmpeg\nzsh=5.9');
  await inspect(page, 'change-packages');
  await dialog.getByLabel('Further Packages').fill('ffmpeg\nzsh');
  await dialog.getByRole('button', { name: 'Install' }).click();
  await expect(dialog).toBeHidden();
  expect(drover.sql(`with done as (update operations set state = 'succeeded' where kind = 'install-packages' returning parameters)
    select parameters -> 'packages' from done`).replaceAll(/\s/g, '')).toBe('["ffmpeg","zsh"]');
});

test('scaling and an image update are previewed, and each keeps its banner', async ({ admin: page, drover }) => {
  const dialog = page.getByRole('dialog');
  const open = async (action) => {
    await page.getByRole('button', { name: 'Actions' }).click();
    await page.getByRole('link', { name: action }).click();
  };
  await page.goto('/projects/default/clusters/pretraining/details');
  await open('Scale Cluster');
  await dialog.getByRole('radio', { name: /Scale down/ }).check();
  await dialog.getByRole('checkbox', { name: /worker-4/ }).check();
  await inspect(page, 'change-scale');
  await dialog.getByRole('button', { name: 'Continue' }).click();
  await expect(dialog.getByText('finetune')).toBeVisible();
  await expect(dialog.getByRole('radio', { name: /Drain, and wait/ })).toBeChecked();
  const usual = page.viewportSize();
  await page.setViewportSize({ ...usual, height: 420 });
  await drover.api('PATCH', '/../../plans/local-gpu8', { hourly_price: '0.75' });
  await dialog.getByRole('button', { name: 'Scale Cluster' }).click();
  await expect(dialog.getByText('Nothing was done')).toBeInViewport();
  await page.setViewportSize(usual);
  await dialog.getByRole('button', { name: 'Scale Cluster' }).click();
  await expect(dialog).toBeHidden();

  await open('Update Image');
  await expect(dialog.getByRole('radio', { name: /v2-slurm24.11-debian13.*Current/s })).toBeDisabled();
  await dialog.getByRole('button', { name: 'Continue' }).click();
  await expect(dialog.getByRole('heading', { name: 'Confirm Image Update' })).toBeVisible();
  await inspect(page, 'change-image');
  await dialog.getByRole('button', { name: 'Update Image' }).click();
  await expect(page.locator('#cluster-banner')).toContainText(/Scale down from 4 to 3 workers.*Update the image to v3/s);
});

test('a failed update leaves a short banner that can be dismissed, and a way back', async ({ admin: page, drover }) => {
  drover.sql(`update operations set state = 'cancelled', finished_at = now() where kind = 'scale-down';
    update operations set state = 'failed', finished_at = now(), advice = 'Mend the cause, then retry.',
      error = '"Update one trial worker" failed on worker-1: ' || repeat('The test job did not start. ', 12)
      where kind = 'update-image';
    update nodes set joined_at = now() where name <> 'worker-1';
    update nodes set old_image_id = (select image_id from clusters) where not is_controller;
    update clusters set earlier_image_id = image_id,
      image_id = (select id from images where name = 'v3-slurm24.11-debian13')`);
  await page.goto('/projects/default/clusters/pretraining/nodes');
  const banner = page.locator('#cluster-banner');
  expect((await banner.boundingBox()).height).toBeLessThan(100);
  await expect(banner.getByText('Mend the cause')).toBeHidden();
  await page.getByRole('link', { name: 'Partly updated' }).click();
  await inspect(page, 'partly-updated');
  await banner.getByText(/Update the image to .* failed/).click();
  await expect(banner.getByText('Mend the cause')).toBeVisible();
  await inspect(page, 'failure-unfolded');
  await banner.getByRole('button', { name: 'Dismiss' }).click();
  await expect(banner).toBeEmpty();

  const gaps = page.getByRole('region', { name: 'Partly applied' });
  await expect(gaps).toContainText('worker-1: half changed');
  await gaps.getByRole('link', { name: 'Go Back' }).click();
  await expect(page.getByRole('dialog').getByRole('radio', { name: /v2-slurm24.11-debian13.*Current/s })).toBeChecked();
  await inspect(page, 'go-back');
});
