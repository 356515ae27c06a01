// What specs import in place of @playwright/test. The tests of a file share one console.
//
//   page    a signed-out page; paths are relative to the console
//   admin   the same page, signed in as `admin`
//   drover  the console: url, home, folder (for scratch files), password, run(), sql() and api()
//
// A test fails if a page throws, or logs an error other than that a request of its own was refused.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

import { test as base, expect } from '@playwright/test';

const CHECKOUT = fileURLToPath(new URL('../../..', import.meta.url));
const PROGRAM = process.env.DROVER_PROGRAM ?? `${CHECKOUT}build/drover`;

function output(program, args, env = {}) {
  return execFileSync(program, args, { encoding: 'utf8', env: { ...process.env, ...env } }).trim();
}

function consoleScript(...args) {
  return output(`${CHECKOUT}tests/support/console`, args);
}

class Console {
  password = 'correct horse battery staple';

  constructor(folder) {
    this.folder = folder;
    this.home = `${folder}/home`;
    this.url = readFileSync(`${folder}/url`, 'utf8').trim();
    this.token = this.run('token', 'create', '--user', 'admin');
  }

  /** Runs a `drover` command in this home, and gives its output. */
  run(...args) {
    return output(PROGRAM, args, { DROVER_HOME: this.home });
  }

  /** Gives the rows bare, columns split by "|". */
  sql(statements) {
    const [, database] = /^database = (.*)$/m.exec(readFileSync(`${this.home}/drover.conf`, 'utf8'));
    return output('psql', ['-XqAt', '--set=ON_ERROR_STOP=1', '--command', statements, database]);
  }

  /** Calls the API of the project `default` as the admin, and gives the answer's JSON. A refusal throws. */
  async api(method, path, data) {
    const response = await fetch(`${this.url}/api/v1/projects/default${path}`, {
      method,
      headers: { Authorization: `Bearer ${this.token}`, ...(data && { 'Content-Type': 'application/json' }) },
      body: data && JSON.stringify(data),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  /** Signs the page in, setting the user's password through the one-time link if there is none. */
  async signIn(page, user = 'admin') {
    const link = this.run('password-link', '--user', user, '--if-unset');
    if (link) {
      await page.goto(link);
      await submitPassword(page, this.password);
      await page.context().clearCookies();
    }
    await page.goto('/sign-in');
    await page.locator('input[name="name"]').fill(user);
    await submitPassword(page, this.password);
  }
}

async function submitPassword(page, password) {
  const start = new URL(page.url()).pathname;
  const fields = page.locator('input[type="password"]');
  for (const field of await fields.all()) await field.fill(password);
  await fields.last().press('Enter');
  await page.waitForURL((url) => url.pathname !== start);
}

// Unlike a person, a test can click or type before the page's scripts have loaded, and then gets the scriptless console.
function hideUntilScriptsHaveRun() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('body { visibility: hidden }');
  document.adoptedStyleSheets = [sheet];
  const show = () => (document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet));
  document.addEventListener('DOMContentLoaded', show);
  // A script may move the focus as it starts, and a hidden control would not take it.
  const { focus } = HTMLElement.prototype;
  HTMLElement.prototype.focus = function (options) {
    show();
    focus.call(this, options);
  };
}

export const test = base.extend({
  drover: [
    async ({}, use) => {
      const folder = consoleScript('new');
      try {
        consoleScript('start', folder);
        await use(new Console(folder));
      } finally {
        consoleScript('remove', folder);
      }
    },
    { scope: 'worker', timeout: 900_000 },
  ],

  baseURL: ({ drover }, use) => use(drover.url),

  page: async ({ page, drover, javaScriptEnabled }, use, testInfo) => {
    const faults = [];
    if (javaScriptEnabled) await page.context().addInitScript(hideUntilScriptsHaveRun);
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      const isRefusal = message.text().startsWith('Failed to load resource') && !message.location().url.includes('/static/');
      const isOffline = message.text().endsWith('ERR_INTERNET_DISCONNECTED');
      if (message.type() === 'error' && !isRefusal && !isOffline) faults.push(message.text());
    });
    await use(page);
    if (testInfo.status !== testInfo.expectedStatus) {
      await testInfo.attach('the end of the console log', { body: output('tail', ['-n', '30', `${drover.folder}/log`]) });
    }
    expect(faults).toEqual([]);
  },

  admin: async ({ page, drover }, use) => {
    await drover.signIn(page);
    await use(page);
  },
});

export { expect };
