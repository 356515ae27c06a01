// The whole create form and its clone, with JavaScript and without. The runner is held, so no node starts.
import { addKey, makeKey, signalRunner, statusPill, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const FORM = '/projects/default/create-cluster';
const PYTHON = '#!/usr/bin/env python3\n# Greets.\nfor word in ["héllo", 1]:\n    print(word)\n';
const WINDOWS_FILE = { name: 'setup.py', mimeType: 'text/x-python', buffer: Buffer.from(`\ufeff${PYTHON.replaceAll('\n', '\r\n')}`, 'utf16le') };

const submit = (page) => page.getByRole('button', { name: 'Create Training Cluster' });
const editor = (page) => page.getByRole('textbox', { name: /^(Lifecycle )?Script$/ });
const total = (page) => page.locator('#total');

async function fillInEverything(page, name) {
  await page.goto(FORM);
  await page.getByLabel('Cluster Name').fill(name);
  await page.getByLabel('Version', { exact: true }).selectOption('v1-slurm22.05-debian12');
  await page.getByText('Add Packages').click();
  await page.getByLabel('Further Packages').fill('ffmpeg, Zsh # shells\nbc');
  await page.getByRole('radio', { name: 'local-gpu8' }).check();
  await page.getByRole('spinbutton').fill('3');
  await page.getByRole('radio', { name: '3 Month Savings Plan Save 14%' }).check();
  for (const box of ['laptop', 'spare', 'shared', 'data']) await page.getByRole('checkbox', { name: new RegExp(`^${box}`) }).check();
  await page.getByRole('group', { name: 'Where to mount data' }).getByLabel('Mount Path').fill('/mnt/sets');
  await page.getByText('Advanced Settings').click();
  await page.getByLabel('Upload Script').setInputFiles(WINDOWS_FILE);
}

async function expectAsFilledIn(drover, name) {
  expect(await drover.api('GET', `/clusters/${name}`)).toMatchObject({
    image: 'v1-slurm22.05-debian12',
    packages: ['ffmpeg', 'zsh', 'bc'],
    plan: 'local-gpu8',
    workers: 3,
    billing: { term: '3-month', hourly: '6.4242' },
    ssh_keys: ['laptop', 'spare'],
    volumes: [{ name: 'data', mount_path: '/mnt/sets' }, { name: 'shared', mount_path: '/shared' }],
    security_groups: ['ssh'],
  });
  expect(await drover.api('GET', `/clusters/${name}/lifecycle-script`)).toEqual({
    lifecycle_script: PYTHON,
    skip_lifecycle_script: false,
  });
}

async function submitAndClone(page, drover, name) {
  await submit(page).click();
  await expect(statusPill(page)).toHaveText('Creating');
  await expect(page.locator('#cluster-tab')).toContainText('Committed 3 Month Savings Plan');
  await expectAsFilledIn(drover, name);

  await page.getByRole('button', { name: 'Actions' }).click();
  await page.getByRole('link', { name: 'Clone Cluster' }).click();
  await expect(page.getByLabel('Cluster Name')).toHaveValue(`${name}-clone`);
  await expect(total(page)).toContainText('6.4242 USD per hour');
  await expect(drover.api('GET', `/clusters/${name}-clone`)).rejects.toThrow('404');
  await submit(page).click();
  await expect(statusPill(page)).toHaveText('Creating');
  await expectAsFilledIn(drover, `${name}-clone`);
}

test.beforeAll(async ({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  for (const name of ['laptop', 'spare']) await addKey(drover, name);
  drover.sql(`update plans set hourly_price = 24900 where name = 'local-gpu8';
    update plans set terms = '{1}' where name = 'local-cpu';
    with made as (insert into volumes (site_id, name, kind, health) select site_id, 'data', 'dataset', health from volumes returning id)
    insert into volume_grants (project_id, volume_id) select p.id, made.id from made, projects p;
    insert into private_clusters (project_id, name, plan_id, nodes, hourly_price, created_at)
    select p.id, 'ours', plans.id, 2, 0, now() from projects p, plans where plans.name = 'local-cpu'`);
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled'");
  signalRunner(drover, 'SIGCONT');
});

test('the whole form makes a cluster, and so does its clone', async ({ admin: page, drover }) => {
  await fillInEverything(page, 'whole');
  await expect(total(page)).toContainText('6.4242 USD per hour');
  await expect(page.locator('#section-lifecycle details')).toHaveAttribute('open');
  await page.locator('#section-lifecycle').scrollIntoViewIfNeeded();
  await expect(editor(page).locator('.tok-keyword').first()).toHaveText('for');
  await inspect(page, 'create-whole');
  await submitAndClone(page, drover, 'whole');
});

test('a key that is only pasted is enough to create a cluster', async ({ admin: page, drover }) => {
  const { publicText } = makeKey(drover, 'pasted');
  // The second time the project has the key already.
  for (const name of ['pasted-first', 'pasted-again']) {
    await page.goto(`${FORM}?plan=local-cpu`);
    await page.getByLabel('Cluster Name').fill(name);
    await page.getByRole('checkbox', { name: /^shared/ }).check();
    await expect(submit(page)).toBeDisabled();
    await page.getByText('Add a new key').click();
    await page.getByLabel('Public Key').fill(publicText);
    await expect(submit(page)).toBeEnabled();
    await expect(page.locator('.summary')).toContainText('the new key');
    await submit(page).click();
    await expect(statusPill(page)).toHaveText('Creating');
    expect((await drover.api('GET', `/clusters/${name}`)).ssh_keys).toEqual(['pasted']);
  }
});

test('Back gives the form back whole, also after a refusal, but not a private key', async ({ admin: page, drover }) => {
  const leaveAndReturn = async () => {
    await page.getByRole('link', { name: 'Volumes', exact: true }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Volumes');
    await page.goBack();
    await expect(page.getByLabel('Cluster Name')).toHaveValue('taken');
    await expect(total(page)).toContainText('6.4242 USD per hour');
    await expect(page.getByRole('group', { name: 'Where to mount data' }).getByLabel('Mount Path')).toHaveValue('/mnt/sets');
  };
  await submitCluster(drover, 'taken', { plan: 'local-cpu', workers: 1 });
  await fillInEverything(page, 'taken');
  await expect(page.locator('#lifecycle_script')).toHaveValue(PYTHON);
  await page.getByText('Add a new key').click();
  await page.getByLabel('Public Key').fill(makeKey(drover, 'mistaken').privateText);
  await leaveAndReturn();
  await expect(page.getByLabel('Public Key')).toHaveValue('');
  expect(await page.evaluate(() => JSON.stringify(globalThis.sessionStorage))).not.toContain('PRIVATE');

  await submit(page).click();
  await expect(page.locator('#name-error')).toContainText('already has a cluster');
  await leaveAndReturn();
  await page.getByLabel('Cluster Name').fill('returned');
  await submit(page).click();
  await expect(statusPill(page)).toHaveText('Creating');
  await expectAsFilledIn(drover, 'returned');
});

test('the NeMo family says what it caches, and that it is untested', async ({ admin: page }) => {
  await page.goto(FORM);
  await page.getByRole('radio', { name: /NVIDIA NeMo/ }).check();
  await expect(page.getByText(/caches nvcr.io\/nvidia\/nemo:26.06 as nemo-26-06/).filter({ visible: true })).toHaveCount(1);
  await expect(page.getByText('v1-nemo26.06-slurm24.11-debian13 is untested')).toBeVisible();
  await inspect(page, 'create-nemo');
});

test('terms, the total and the most workers follow the plan', async ({ admin: page }) => {
  await page.goto(`${FORM}?plan=local-gpu8&term=1-year`);
  await expect(total(page)).toContainText('1.8675 USD per hour');
  await page.getByRole('radio', { name: 'local-cpu' }).check();
  await expect(page.getByRole('radio', { name: 'Savings Plan' })).toHaveCount(1);
  await expect(page.getByRole('radio', { name: 'On-Demand' })).toBeChecked();
  await page.getByRole('button', { name: 'More workers' }).click();
  await expect(total(page)).toContainText('0.10 USD per hour');

  await page.getByRole('radio', { name: 'Private Cluster', exact: true }).check();
  await expect(total(page)).toContainText('Choose a plan');
  await page.getByRole('radio', { name: /^ours/ }).check();
  await expect(total(page)).toContainText('No charge of its own');
  await expect(page.getByRole('radio', { name: 'Savings Plan' })).toHaveCount(0);
  await expect(page.getByRole('spinbutton')).toHaveAttribute('max', '2');
});

test('the editor loads when it is opened, checks line 1, and lets the keyboard leave', async ({ admin: page }) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  await page.goto(FORM);
  await page.getByText('Advanced Settings').click();
  await page.getByLabel('Upload Script').setInputFiles({ ...WINDOWS_FILE, name: 'setup.txt' });
  await expect(page.locator('#lifecycle_file-error')).toHaveText('Please upload a valid .sh or .py file');
  expect(fetched.join()).not.toContain('codemirror');

  await page.getByText('Add Script', { exact: true }).click();
  await page.locator('#section-lifecycle details > div').scrollIntoViewIfNeeded();
  await page.locator('.cm-content').click();
  await page.keyboard.type('# mine\n#!/bin/sh');
  await expect(page.locator('#lifecycle_script-error')).toContainText('Line 1');
  await page.keyboard.press('Control+Home');
  await page.keyboard.press('Control+Shift+K');
  await expect(page.locator('#lifecycle_script')).toHaveValue('#!/bin/sh');
  await expect(page.locator('#lifecycle_script-error')).toBeEmpty();
  await page.keyboard.press('Tab');
  await expect(page.getByLabel('Upload Script')).toBeFocused();
});

test('typing goes on at its place when the editor arrives late', async ({ admin: page }) => {
  const fetching = new Promise((resolve) => void page.route('**/codemirror.js', resolve));
  await page.goto(FORM);
  await page.getByText('Advanced Settings').click();
  await page.getByText('Add Script', { exact: true }).click();
  await editor(page).fill('#!/bin/sh\necho ');
  await (await fetching).continue();
  await expect(page.locator('.cm-content')).toBeFocused();
  await page.keyboard.type('late');
  await expect(page.locator('#lifecycle_script')).toHaveValue('#!/bin/sh\necho late');
});

test('the Retry dialog corrects the packages and the script', async ({ admin: page, drover }) => {
  await submitCluster(drover, 'failed', { lifecycle_script: PYTHON, packages: ['helo'] });
  drover.sql(`update operations set state = 'cancelled'; update clusters set status = 'failed' where name = 'failed'`);
  await page.reload();
  await page.getByRole('link', { name: 'Actions for failed', exact: true }).click();
  await page.getByRole('link', { name: 'Retry' }).click();
  await expect(page.getByLabel('Further Packages')).toBeFocused();
  await page.getByLabel('Further Packages').fill('hello');
  await page.locator('.cm-content').click();
  await inspect(page, 'retry');
  await page.keyboard.press('Control+A');
  await page.keyboard.type('#!/bin/sh\ntrue');
  await page.getByRole('button', { name: 'Retry' }).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect((await drover.api('GET', '/clusters/failed')).packages).toEqual(['hello']);
  expect(await drover.api('GET', '/clusters/failed/lifecycle-script')).toEqual({
    lifecycle_script: '#!/bin/sh\ntrue\n',
    skip_lifecycle_script: false,
  });
});

test.describe('without JavaScript', () => {
  test.use({ javaScriptEnabled: false });

  test('Back brings back what was typed', async ({ admin: page }) => {
    await fillInEverything(page, 'typed');
    await page.getByText('Add Script', { exact: true }).click();
    await editor(page).fill(PYTHON);
    await page.getByRole('link', { name: 'Volumes', exact: true }).click();
    await page.goBack();
    await expect(page.getByLabel('Cluster Name')).toHaveValue('typed');
    await expect(page.getByRole('group', { name: 'Where to mount data' }).getByLabel('Mount Path')).toHaveValue('/mnt/sets');
    await expect(page.locator('#lifecycle_script')).toHaveValue(PYTHON);
  });

  test('the whole form outlasts a refusal, makes a cluster, and so does its clone', async ({ admin: page, drover }) => {
    await fillInEverything(page, 'Not Valid');
    await submit(page).click();
    await expect(page.locator('#name-error')).toContainText('Invalid name format');
    await expect(editor(page)).toHaveValue(PYTHON);
    await page.getByLabel('Cluster Name').fill('plain');
    for (const [workers, hourly] of [['1', '2.1414'], ['3', '6.4242']]) {
      await page.getByRole('spinbutton').fill(workers);
      await page.getByRole('button', { name: 'Update Total' }).click();
      await expect(total(page)).toContainText(`${hourly} USD per hour`);
    }
    await submitAndClone(page, drover, 'plain');
  });
});
