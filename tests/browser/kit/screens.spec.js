// Every page and dialog of `drover routes`, on the rows of matrix.sql, at 380 px. With DROVER_SCREENSHOTS each gets the
// whole of `inspect`, which takes minutes.
import { readFileSync } from 'node:fs';

import { fillPattern } from '../../support/things.js';
import { holdRunnerAndChores, releaseRunner } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect, inspectAsShown, NARROW } from '../support/inspect.js';

const IS_THOROUGH = Boolean(process.env.DROVER_SCREENSHOTS);
let things;

test.beforeAll(({ drover }) => {
  holdRunnerAndChores(drover);
  things = JSON.parse(drover.sql(readFileSync(new URL('../../support/matrix.sql', import.meta.url), 'utf8')));
});

test.afterAll(({ drover }) => releaseRunner(drover));

/** What answers with a redirect, a file or plain text is no screen. */
async function findScreens(page, drover) {
  const screens = [];
  for (const [, pattern] of drover.run('routes').matchAll(/^GET (?!\/api\/|\/metrics )(\S+)/gm)) {
    const { path } = fillPattern(pattern, things);
    const response = await page.request.get(path, { maxRedirects: 0 });
    // Other specs show the pages that need a link or an identity provider.
    if (!/^\/(set-password|sign-in)/.test(path)) expect.soft([200, 303, 422], path).toContain(response.status());
    const html = await response.text();
    if (/^\s*<!DOCTYPE/.test(html)) screens.push({ path, html, isDialog: html.includes('data-dialog-content') });
  }
  return screens;
}

/** Shows a page without loading the styles, the scripts and axe again, which would be most of this file's time. */
function swapIn(page, path, html) {
  return page.evaluate(async ([url, text, helpers]) => {
    const { document, history, DOMParser } = globalThis;
    const fresh = new DOMParser().parseFromString(text, 'text/html');
    history.replaceState(null, '', url);
    document.title = fresh.title;
    document.body.replaceChildren(...fresh.body.childNodes);
    (await import(helpers)).announceContent(document.body);
  }, [path, html, '/static/js/dom.js']);
}

async function openAsDialog(page, path) {
  await page.locator('main').evaluate((main, href) => {
    const link = Object.assign(main.ownerDocument.createElement('a'), { href });
    link.dataset.dialog = '';
    main.appendChild(link).click();
    link.remove();
  }, path);
  // A script's editor has the focus twice: in its shadow root, and as that root's host.
  await expect.soft(page.locator('dialog :focus').first(), `${path} takes the focus`).toBeAttached({ timeout: 10_000 });
}

test('every page and dialog is valid, accessible and fits a phone', async ({ page, drover }) => {
  test.setTimeout(900_000);
  await drover.signIn(page, 'operator1');
  const screens = await findScreens(page, drover);
  expect(screens.length).toBeGreaterThan(150);
  const check = (path) => (IS_THOROUGH ? inspect : inspectAsShown)(page, path.replace('/projects/marked', '').replaceAll('/', '_'));
  if (!IS_THOROUGH) await page.setViewportSize(NARROW);

  for (const { path, html } of screens.filter(({ isDialog }) => !isDialog)) {
    await (IS_THOROUGH ? page.goto(path) : swapIn(page, path, html));
    await check(path);
  }
  await page.goto('/projects/default/ssh-keys');
  for (const { path } of screens.filter(({ isDialog }) => isDialog)) {
    await openAsDialog(page, path);
    await check(path);
    await page.keyboard.press('Escape');
    await page.locator('dialog').waitFor({ state: 'detached' });
  }
});

test('all tabs fit at 1280 px, and on a phone the current one is in view', async ({ admin: page }) => {
  await page.goto('/projects/marked/clusters/marked-cluster/details');
  const last = page.getByRole('navigation', { name: 'Cluster' }).getByRole('link').last();
  await expect(last).toBeInViewport({ ratio: 1 });
  await page.setViewportSize(NARROW);
  await last.click();
  await expect(last).toHaveAttribute('aria-current', 'page');
  await expect(last).toBeInViewport({ ratio: 0.9 });
});

test('the manual is reached from the list and from a tab, is searched by keyboard, and keeps the project', async ({ admin: page }) => {
  await page.goto('/projects/other/clusters/other-cluster/volumes');
  await page.getByRole('link', { name: 'Help' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Volumes');
  await expect(page.getByRole('button', { name: 'Project other' })).toBeVisible();

  await page.getByRole('link', { name: 'Training Cluster', exact: true }).click();
  await expect(page.getByRole('region', { name: 'More about Training Clusters' }).getByRole('link')).toHaveCount(3);
  await page.getByRole('link', { name: 'Documentation' }).click();
  await page.getByRole('searchbox').fill('job stays pending');
  await page.keyboard.press('Enter');
  await page.waitForURL(/q=job/);
  await inspect(page, 'manual-search');
  await page.locator('.manual-hits a').first().press('Enter');
  await expect(page.getByRole('heading', { name: 'A job stays pending' })).toBeInViewport();
  await inspect(page, 'manual-page');
});

test.describe('in another zone', () => {
  test.use({ timezoneId: 'Asia/Tokyo' });

  test("a chart's range is typed and shown in the viewer's zone", async ({ admin: page }) => {
    await page.goto('/projects/marked/clusters/marked-cluster/monitoring?from=2026-01-01T00:00:00Z&to=2026-01-01T06:00:00Z');
    await expect(page.locator('[name="from"]')).toHaveValue('2026-01-01T09:00');
    await page.locator('[name="to"]').fill('2026-01-01T12:30');
    await page.getByRole('button', { name: 'Show' }).click();
    await page.waitForURL(({ searchParams }) => searchParams.get('to') === '2026-01-01T03:30:00');
  });
});
