// Brings `data-live` regions up to date from the URL that rendered them: on `data-refresh`, as a search is typed, and
// for as long as the page or dialog has an element with `data-poll` (milliseconds).
import { all, announceContent, on, onContent, onLink, whileBusy } from './dom.js';
import { morph } from './morph.js';
import { fetchPage } from './request.js';

const TYPING_PAUSE_MS = 250;

/** @type {WeakMap<HTMLElement, number>} */
const timers = new WeakMap();

/** @type {WeakMap<HTMLElement, symbol>} */
const newestRequests = new WeakMap();

/** The page's content, and the open dialog's. */
function scopes() {
  return all(document, 'main, dialog [data-dialog-content]');
}

/**
 * @param {HTMLElement} scope
 * @param {number} [delay]
 */
function schedule(scope, delay = Number(scope.querySelector('[data-poll]')?.getAttribute('data-poll'))) {
  clearTimeout(timers.get(scope));
  if (!delay || !scope.isConnected || document.hidden) return;
  // While a form is being sent, a refresh could use up the notice that is meant for the next page.
  const tick = () => (document.querySelector('form[aria-busy]') ? schedule(scope) : refresh(scope));
  timers.set(scope, setTimeout(tick, delay));
}

/**
 * @param {HTMLElement} scope
 * @param {Document} page
 */
function update(scope, page) {
  announceContent(page.body);
  for (const region of all(scope, '[data-live]')) {
    const fresh = page.getElementById(region.id);
    if (fresh) morph(region, fresh);
  }
}

/** @param {HTMLElement} scope */
async function refresh(scope) {
  const request = Symbol();
  newestRequests.set(scope, request);
  const url = new URL(scope.dataset.source ?? location.href);
  const answer = await fetchPage(url, 'What you see may be out of date.');
  if (newestRequests.get(scope) !== request || !scope.isConnected) return;
  // The session or the thing itself is gone: the server's own page says which.
  if (answer && (answer.status !== 200 || answer.url.pathname !== url.pathname)) {
    location.reload();
    return;
  }
  if (answer) update(scope, answer.page);
  schedule(scope);
}

onContent((root) => {
  if (root.ownerDocument === document) scopes().forEach((scope) => schedule(scope));
});

document.addEventListener('visibilitychange', () => {
  for (const scope of scopes()) if (scope.querySelector('[data-poll]')) schedule(scope, 1);
});

onLink('[data-refresh]', (link) => whileBusy(link, () => Promise.all(scopes().map(refresh))));

on('input', 'form[data-search]', (form) => {
  const scope = form.closest('main');
  if (!(form instanceof HTMLFormElement) || !scope) return;
  const fields = [...new FormData(form)].filter(([, value]) => value).map(([name, value]) => [name, String(value)]);
  const url = new URL(form.action);
  url.search = new URLSearchParams(fields).toString();
  history.replaceState(null, '', url);
  newestRequests.delete(scope);
  schedule(scope, TYPING_PAUSE_MS);
});
