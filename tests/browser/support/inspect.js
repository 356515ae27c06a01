// Holds a screen to the console's standard. With DROVER_SCREENSHOTS naming a folder, it also saves pictures there.
import { readFileSync } from 'node:fs';

import { expect } from '@playwright/test';
import { HtmlValidate } from 'html-validate';

export const NARROW = { width: 380, height: 760 };
const AXE_SCRIPT = readFileSync(new URL(import.meta.resolve('axe-core/axe.min.js')), 'utf8');
const SPRITE = readFileSync(new URL('../../../static/vendor/lucide/icons.svg', import.meta.url), 'utf8');
const validator = new HtmlValidate({ extends: ['html-validate:standard'] });

async function expectValidHtml(page, url) {
  const report = await validator.validateString(await (await page.request.get(url)).text());
  const faults = report.results.flatMap(({ messages }) => messages.map(({ selector, message }) => `${selector}: ${message}`));
  expect.soft(faults, url).toEqual([]);
}

async function expectAccessible(page, name) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(AXE_SCRIPT);
  const faults = await page.evaluate(async () => {
    // Preloading copies the styles inline, which the Content-Security-Policy forbids.
    const { violations } = await globalThis.axe.run({ preload: false, resultTypes: ['violations'] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  });
  expect.soft(faults, name).toEqual([]);
}

async function photograph(page, name) {
  const folder = process.env.DROVER_SCREENSHOTS;
  if (!folder) return;
  const fullPage = (await page.locator('dialog, :popover-open').count()) === 0;
  await page.screenshot({ path: `${folder}/${name}.png`, fullPage, caret: 'initial' });
}

async function expectIconsExist(page) {
  const names = await page.locator('use').evaluateAll((uses) => uses.map((use) => use.href.baseVal.split('#')[1]));
  expect(names.filter((name) => !SPRITE.includes(`id="${name}"`))).toEqual([]);
}

async function expectNoSidewaysScrolling(page, name) {
  const excess = await page.locator('html, dialog .dialog-body').evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
  expect.soft(Math.max(...excess), `${name} scrolls sideways`).toBeLessThanOrEqual(0);
}

async function expectActionsInView(page, name) {
  const lost = await page.locator('.table-scroll tbody tr:first-child > :last-child .button').evaluateAll((buttons) =>
    buttons
      .filter((button) => button.checkVisibility() && button.getBoundingClientRect().right > button.closest('.table-scroll').getBoundingClientRect().right + 1)
      .map((button) => button.ariaLabel ?? button.textContent.trim()),
  );
  expect.soft(lost, `${name} has actions beyond its table's edge`).toEqual([]);
}

async function expectWholeTables(page, name) {
  const faults = await page.evaluate(() => {
    const widthOf = (row) => [...row.cells].reduce((sum, cell) => sum + cell.colSpan, 0);
    const ragged = [...document.querySelectorAll('table:not(:has([rowspan]))')].filter((table) => new Set([...table.rows].map(widthOf)).size > 1);
    return ragged.map((table) => `rows of unequal length: ${table.outerHTML.slice(0, 200)}`);
  });
  expect.soft(faults, name).toEqual([]);
}

/** Valid HTML, whole tables, every icon there, no fault that axe finds and no sideways scrolling, in the present size and colours. */
export async function inspectAsShown(page, name) {
  // A check of text passes on a page that is still loading, which fixtures.js keeps hidden.
  await expect(page.locator('body')).toBeVisible();
  const [dialog] = await page.locator('dialog [data-source]').all();
  await expectValidHtml(page, dialog ? await dialog.getAttribute('data-source') : page.url());
  await expectWholeTables(page, name);
  await expectIconsExist(page);
  await expectAccessible(page, name);
  await expectNoSidewaysScrolling(page, name);
  await expectActionsInView(page, name);
}

/** The same in light, and then in dark at 380 px. */
export async function inspect(page, name) {
  await inspectAsShown(page, name);
  await photograph(page, `${name}-light`);

  await page.emulateMedia({ colorScheme: 'dark' });
  await photograph(page, `${name}-dark`);
  const usual = page.viewportSize();
  await page.setViewportSize(NARROW);
  await expectAccessible(page, `${name}, dark and narrow`);
  await photograph(page, `${name}-narrow`);
  await expectNoSidewaysScrolling(page, `${name}, narrow,`);
  await page.setViewportSize(usual);
  await page.emulateMedia({ colorScheme: 'light' });
}
