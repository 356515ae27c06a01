// Refresh on a page of snapshots: asks for fresh ones, then updates the page, which polls until they have come.
import { all, onLink, whileBusy } from './dom.js';

const TIME_LIMIT_MS = 5000;

onLink('[data-ask-refresh]', (link) =>
  whileBusy(link, async () => {
    // If the console is away, the update says so.
    await fetch(link.href, { redirect: 'manual', signal: AbortSignal.timeout(TIME_LIMIT_MS) }).catch(() => null);
    all(document, '[data-refresh]')[0]?.click();
  }),
);
