// Holds a screen to the console's standard. With DROVER_SCREENSHOTS naming a folder, it also saves pictures there.
import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { HtmlValidate } from 'html-validate';

const validator = new HtmlValidate({ extends: ['html-validate:standard'] });

async function expectValidHtml(page, url) {
  const report = await validator.validateString(await (await page.request.get(url)).text());
  const faults = report.results.flatMap(({ messages }) => messages.map(({ selector, message }) => `${selector}: ${message}`));
  expect.soft(faults, url).toEqual([]);
}

async function expectAccessible(page, name) {
  // Preloading copies the styles inline, which the Content-Security-Policy forbids.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ preload: false }).analyze();
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), name).toEqual([]);
}

async function photograph(page, name) {
  const folder = process.env.DROVER_SCREENSHOTS;
  if (!folder) return;
  const fullPage = (await page.locator('dialog, :popover-open').count()) === 0;
  await page.screenshot({ path: `${folder}/${name}.png`, fullPage, caret: 'initial' });
}

async function expectIconsExist(page) {
  const sprite = await (await page.request.get('/static/vendor/lucide/icons.svg')).text();
  const names = await page.locator('use').evaluateAll((uses) => uses.map((use) => use.href.baseVal.split('#')[1]));
  expect(names.filter((name) => !sprite.includes(`id="${name}"`))).toEqual([]);
}

/** Valid HTML, no fault that axe finds in light or dark, every icon there, and no sideways scrolling at 380 px. */
export async function inspect(page, name) {
  const [dialog] = await page.locator('dialog [data-source]').all();
  await expectValidHtml(page, dialog ? await dialog.getAttribute('data-source') : page.url());
  await expectIconsExist(page);
  await expectAccessible(page, name);
  await photograph(page, `${name}-light`);

  await page.emulateMedia({ colorScheme: 'dark' });
  await photograph(page, `${name}-dark`);
  const usual = page.viewportSize();
  await page.setViewportSize({ width: 380, height: 760 });
  await expectAccessible(page, `${name}, dark and narrow`);
  await photograph(page, `${name}-narrow`);
  expect.soft(await page.locator('html').evaluate((html) => html.scrollWidth), name).toBeLessThanOrEqual(380);
  await page.setViewportSize(usual);
  await page.emulateMedia({ colorScheme: 'light' });
}
