import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';

import { defineConfig } from '@playwright/test';

// The headless shell leaves out the browser's own windows, and with them a third of the processor time.
const chromium =
  process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium-headless-shell'], { encoding: 'utf8' }).trim();

export default defineConfig({
  // tests/run starts one Playwright a file, and each empties its own folder first.
  outputDir: `../../build/browser/${basename(process.env.TEST_FILE ?? 'all')}`,
  reporter: './support/tap-reporter.js',
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 300_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    viewport: { width: 1280, height: 800 },
    launchOptions: {
      executablePath: chromium,
      args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
    },
  },
});
