// Pages that are left open, on one real cluster. No test reloads a page that it watches.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

import { addKey, runnerPid, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const CLUSTER = '/projects/default/clusters/watched';
const SLOWLY = { timeout: 120_000 };
const PROMISED_MS = 15_000;
const CONTROLLER = '/run/service/drover-slurmctld';

let job;

const onNode = (drover, node, ...command) => drover.run('local', 'enter', '1', node, ...command);
const submitJob = (drover, ...options) => onNode(drover, 'login', 'sbatch', '--parsable', '--output=/dev/null', ...options, '--wrap', 'sleep 900');
const selection = (page) => page.evaluate(() => getSelection().toString());
const nextRefresh = (page) => page.waitForResponse((response) => response.request().resourceType() === 'fetch');

/** A reload would lose the mark. */
async function leaveOpen(context, path) {
  const page = await context.newPage();
  await page.goto(CLUSTER + path);
  await page.evaluate(() => (globalThis.wasLeftOpen = true));
  return page;
}

/** The second request goes out only after the first answer is shown. */
async function passRefresh(page) {
  for (let count = 0; count < 2; count++) await nextRefresh(page);
}

test.beforeAll(async ({ drover }) => {
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'watched', { workers: 1, auto_repair: 'ask' });
  await expect.poll(() => drover.sql('select status from clusters'), SLOWLY).toBe('running');
  job = submitJob(drover, '--job-name=pretrain', '--gpus=2');
  await drover.api('POST', '/clusters/watched/refresh');
  await expect.poll(() => drover.sql(`select state from live_jobs where id = '${job}'`), SLOWLY).toBe('RUNNING');
});

test('new jobs appear around the focus, the selection and the scroll position', async ({ admin, drover }) => {
  const page = await leaveOpen(admin.context(), '/jobs');
  await page.setViewportSize({ width: 1280, height: 300 });
  const link = page.getByRole('link', { name: job, exact: true });
  await link.evaluate((element) => element.focus({ preventScroll: true }));
  await page.getByText('pretrain', { exact: true }).evaluate((name) => getSelection().selectAllChildren(name));
  await page.evaluate(() => scrollTo(0, 50));
  const scrolled = await page.evaluate(() => scrollY);
  expect(scrolled).toBeGreaterThan(0);

  const held = submitJob(drover, '--job-name=later', '--hold');
  await expect(page.getByRole('link', { name: held, exact: true })).toBeAttached();
  await expect(link).toBeFocused();
  expect(await selection(page)).toBe('pretrain');
  expect(await page.evaluate(() => scrollY)).toBeGreaterThanOrEqual(scrolled);

  const jobPage = await leaveOpen(admin.context(), `/jobs/${held}`);
  onNode(drover, 'login', 'scontrol', 'release', held);
  await expect(jobPage.locator('#job-state')).toContainText('Running');
  onNode(drover, 'login', 'scancel', held);
});

test('every live page shows a stopped controller and an XID within 15 s', async ({ admin, drover }) => {
  const pages = [];
  for (const path of ['/overview', '/nodes', '/jobs', `/jobs/${job}`, '/nodes']) pages.push(await leaveOpen(admin.context(), path));
  const [overview, nodes, , jobPage, drawer] = pages;
  await drawer.getByRole('link', { name: 'View GPUs' }).click();
  await expect(nodes.locator('#node-worker-1')).toContainText('Healthy');
  const banner = (page) => page.locator('#snapshot').getByText('Controller not answering');
  for (const page of pages) await expect(banner(page)).toBeHidden();

  onNode(drover, 'controller', 's6-svc', '-d', CONTROLLER);
  onNode(drover, 'worker-1', 'simulate-gpu-fault', 'xid', '79', '1');
  const began = Date.now();
  const inTime = { timeout: PROMISED_MS };
  try {
    await Promise.all([
      ...pages.map((page) => expect(banner(page)).toBeVisible(inTime)),
      expect(overview.locator('#overview-health')).toContainText(/GPU 1 .* has XID 79/, inTime),
      expect(nodes.locator('#node-worker-1')).toContainText('XID Error', inTime),
      expect(drawer.getByRole('region', { name: 'GPUs' })).toContainText('XID Error', inTime),
    ]);
    console.log(`note: all pages showed both after ${Date.now() - began} ms`);
    await inspect(overview, 'live-overview');
  } finally {
    onNode(drover, 'controller', 's6-svc', '-u', CONTROLLER);
  }
  for (const page of pages) await expect(banner(page)).toBeHidden(SLOWLY);
  await expect(jobPage.locator('#job-state')).toContainText('Running');
  for (const page of pages) expect(await page.evaluate(() => globalThis.wasLeftOpen)).toBe(true);
});

test('a console that hangs is said to, while the age counts up', async ({ admin, drover }) => {
  const page = await leaveOpen(admin.context(), '/nodes');
  const [, runtime] = /^runtime = (.*)$/m.exec(readFileSync(`${drover.home}/drover.conf`, 'utf8'));
  const supervisor = Number.parseInt(readFileSync(`${runtime}/drover.service`, 'utf8'));
  const children = readFileSync(`/proc/${supervisor}/task/${supervisor}/children`, 'utf8').trim().split(' ').map(Number);
  for (const child of children) process.kill(child, 'SIGSTOP');
  try {
    await expect(page.getByRole('alert')).toContainText('The console is not answering', { timeout: PROMISED_MS });
    await expect(page.locator('#snapshot')).toContainText(/Data is ([89]|\d\d) s old/);
  } finally {
    for (const child of children) process.kill(child, 'SIGCONT');
  }
  await expect(page.getByRole('alert')).toBeHidden();
  await expect(page.locator('#snapshot')).toContainText(/Data is (under 1|[1-5]) s old/, SLOWLY);
});

test('a lost runner shows within 15 s', async ({ admin, drover }) => {
  const page = await leaveOpen(admin.context(), '/nodes');
  const banner = page.locator('#snapshot').getByText('No fresh data');
  await expect(banner).toBeHidden();
  // A runner that is killed would be started again at once. One that is stopped cannot replace its collector.
  signalRunner(drover, 'SIGSTOP');
  try {
    process.kill(Number(execFileSync('pgrep', ['-P', String(runnerPid(drover)), '-x', 'drover-queue'], { encoding: 'utf8' })), 'SIGKILL');
    await expect(banner).toBeVisible({ timeout: PROMISED_MS });
  } finally {
    signalRunner(drover, 'SIGCONT');
  }
  await expect(banner).toBeHidden();
});

test('a hidden page asks for nothing, and catches up when it is shown', async ({ admin }) => {
  await admin.clock.install();
  await admin.goto(`${CLUSTER}/overview`);
  const setHidden = (hidden) => admin.evaluate((value) => {
    Object.defineProperty(document, 'hidden', { value, configurable: true });
    document.dispatchEvent(new Event('visibilitychange'));
  }, hidden);
  await setHidden(true);
  await admin.evaluate(() => {
    const { fetch } = globalThis;
    globalThis.fetches = 0;
    globalThis.fetch = (...request) => (globalThis.fetches++, fetch(...request));
  });
  await admin.clock.runFor(60_000);
  expect(await admin.evaluate(() => globalThis.fetches)).toBe(0);
  await Promise.all([nextRefresh(admin), setHidden(false)]);
});

test('a refused range keeps what was typed', async ({ admin }) => {
  await admin.clock.install();
  await admin.goto(`${CLUSTER}/monitoring?from=2001-01-01T00:00`);
  await admin.getByLabel('From').fill('2002-02-02T02:02');
  for (let count = 0; count < 2; count++) {
    await expect(async () => {
      await Promise.all([admin.waitForResponse(/monitoring/, { timeout: 2000 }), admin.clock.runFor(10_000)]);
    }).toPass();
  }
  await expect(admin.getByLabel('From')).toHaveValue('2002-02-02T02:02');
});

test("a worker's log opens on slurmd, and Follow waits while it is read", async ({ admin, drover }) => {
  const append = (command) => onNode(drover, 'worker-1', 'sh', '-c', `${command} >>/var/log/slurm/slurmd.log`);
  const log = admin.locator('.log');
  append('seq -f "line %g" 300');
  await admin.goto(`${CLUSTER}/logs`);
  await admin.locator('select[name=node]').selectOption('worker-1');
  await admin.waitForURL(/node=worker-1/);
  await expect(admin.locator('select[name=log]')).toHaveValue('slurmd');
  await admin.getByLabel('Follow').check();
  await admin.waitForURL(/follow=1/);
  await expect(log).toContainText('line 300', SLOWLY);

  const line = log.getByText('line 200', { exact: true });
  await line.scrollIntoViewIfNeeded();
  const place = await line.boundingBox();
  append('seq -f "line %g" 301 350');
  await expect(log).toHaveAttribute('data-behind', '', SLOWLY);
  expect(await line.boundingBox()).toEqual(place);
  await inspect(admin, 'live-logs');
  await log.evaluate((box) => box.scrollTo(0, 0));
  await expect(log.getByText('line 350', { exact: true })).toBeAttached();
});

test('an open page does not prolong its session, and leads to the sign-in when that ends', async ({ admin, drover }) => {
  await admin.goto(`${CLUSTER}/overview`);
  const ends = () => drover.sql('select max(expires_at) from sessions');
  const before = ends();
  await passRefresh(admin);
  expect(ends()).toBe(before);
  drover.sql('update sessions set expires_at = now()');
  await expect(admin).toHaveURL(/\/sign-in/);
});
