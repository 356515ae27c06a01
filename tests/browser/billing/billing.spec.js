// Usage & Billing, Private Clusters and Convert to Committed. The runner is held, so no node starts.
import { addKey, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const PROJECT = '/projects/default';

test.describe.configure({ mode: 'serial' });

test.beforeAll(async ({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  drover.sql("update plans set hourly_price = 24875, terms = '{1,3,6,12,24,36}'");
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'pretraining', { workers: 8 });
  await submitCluster(drover, 'evaluation');
  drover.sql(`update clusters set status = 'running'; update operations set state = 'succeeded';
    update meters set confirmed = true, starts_at = starts_at - interval '40 days', posted_until = starts_at - interval '40 days'`);
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled' where state = 'queued'");
  signalRunner(drover, 'SIGCONT');
});

test('a cluster converts to a committed plan, and Terminate says what that means', async ({ admin: page }) => {
  await page.goto(`${PROJECT}/clusters/pretraining/actions/commit`);
  await expect(page.getByRole('heading', { name: 'Convert to Committed Plan' })).toBeVisible();
  await page.getByRole('radio', { name: /3 Month Savings Plan.*Save 14%/s }).check();
  await inspect(page, 'billing-commit');
  await page.getByRole('button', { name: 'Convert to Committed' }).click();
  await expect(page.getByText('pretraining is now on a committed plan.')).toBeVisible();

  await page.goto(`${PROJECT}/clusters/pretraining/actions/commit`);
  await expect(page.getByText('for On-Demand clusters only')).toBeVisible();
  await expect(page.getByRole('button', { name: 'Convert to Committed' })).toBeDisabled();
  for (const action of ['delete', 'terminate']) {
    await page.goto(`${PROJECT}/clusters/pretraining/actions/${action}`);
    await expect(page.getByText('Ending it early refunds nothing')).toBeVisible();
  }
  await inspect(page, 'billing-terminate');
});

test('an operator reserves, changes and ends a Private Cluster', async ({ admin: page }) => {
  const dialog = page.getByRole('dialog');
  await page.goto(`${PROJECT}/private-clusters`);
  await page.getByRole('link', { name: 'Reserve Nodes' }).click();
  await dialog.getByLabel('Name').fill('research');
  await dialog.getByRole('spinbutton').fill('500');
  await dialog.getByLabel('Price').fill('2,25');
  await dialog.getByRole('button', { name: 'Reserve' }).click();
  await expect(dialog.getByText('Inventory not available')).toBeVisible();
  await inspect(page, 'billing-reserve');
  await dialog.getByRole('spinbutton').fill('4');
  await dialog.getByRole('button', { name: 'Reserve' }).click();
  await expect(page.getByText('9.00 USD an hour')).toBeVisible();

  await page.getByRole('link', { name: 'Change research' }).click();
  await dialog.getByRole('spinbutton').fill('6');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('13.50 USD an hour')).toBeVisible();
  await inspect(page, 'billing-private-clusters');

  await page.getByRole('link', { name: 'End research' }).click();
  await dialog.getByRole('button', { name: 'End Reservation' }).click();
  await expect(page.getByRole('heading', { name: 'No Private Clusters' })).toBeVisible();
});

test('Usage & Billing shows charges, and warns once a correction has used up the credit', async ({ admin: page }) => {
  const dialog = page.getByRole('dialog');
  await page.goto(`${PROJECT}/billing`);
  await expect(page.getByText('4.975 USD an hour')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Commitments' })).toContainText('3 Month Savings Plan');
  await page.getByRole('region', { name: 'Charges by month' }).getByRole('link').nth(1).click();
  await expect(page.getByRole('region', { name: 'Charges by cluster' })).toContainText('evaluation');
  await inspect(page, 'billing-charges');

  await page.getByRole('link', { name: 'Set Currency' }).click();
  await dialog.getByRole('textbox').fill('eur');
  await dialog.getByRole('button', { name: 'Set Currency' }).click();
  await expect(page.getByText('The currency is now EUR.')).toBeVisible();
  await page.getByRole('link', { name: 'Grant Credit' }).click();
  await dialog.getByLabel('Amount in EUR').fill('-1,000,000,000');
  await dialog.getByLabel('Note').fill('<b>Budget</b> withdrawn');
  await dialog.getByRole('button', { name: 'Add to Ledger' }).click();
  await expect(page.getByText('Credit is used up')).toBeVisible();

  await page.getByRole('link', { name: 'Ledger' }).click();
  await expect(page.getByRole('row', { name: 'Correction' })).toContainText('<b>Budget</b> withdrawn');
  await inspect(page, 'billing-ledger');
  await page.getByRole('link', { name: 'Next page' }).click();
  await expect(page.getByText(/^26–50 of/)).toBeVisible();
});
