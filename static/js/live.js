// Brings `data-live` regions up to date from the URL that rendered them: on `data-refresh`, as a search is typed, and
// for as long as the page or dialog is visible and has an element with `data-poll` (milliseconds).
import { all, announceContent, holdsSelection, on, onContent, onLink, whileBusy } from './dom.js';
import { morph } from './morph.js';
import { hideToast, showToast } from './notice.js';
import { NOT_ANSWERING, errorMessage, requestPage } from './request.js';

const TYPING_PAUSE_MS = 250;
const PATIENCE_MS = 5000; // a refresh that takes longer shows as no answer until it comes
const RETRY_MS = 2000;
const LONGEST_PRESS_MS = 3000;

/** @type {WeakMap<HTMLElement, number>} */
const timers = new WeakMap();

/** @type {WeakMap<HTMLElement, symbol>} */
const newestRequests = new WeakMap();

/**
 * Why each of them could not be refreshed.
 * @type {Map<HTMLElement, string>}
 */
const troubles = new Map();

let pressedUntil = 0;

/** The page's content, and the open dialog's. */
function scopes() {
  return all(document, 'main, dialog [data-dialog-content]');
}

/**
 * Zero where it does not poll.
 * @param {HTMLElement} scope
 */
function intervalOf(scope) {
  if (troubles.has(scope)) return RETRY_MS;
  const intervals = all(scope, '[data-poll]').map(({ dataset }) => Number(dataset.poll));
  return intervals.length && Math.min(...intervals);
}

/**
 * @param {HTMLElement} scope
 * @param {number} [delay]
 */
function schedule(scope, delay = intervalOf(scope)) {
  clearTimeout(timers.get(scope));
  if (!delay || !scope.isConnected || document.hidden) return;
  // A form that is being sent may remove what the page shows, and then leads on by itself.
  const tick = () => (document.querySelector('form[aria-busy]') ? schedule(scope) : refresh(scope, false));
  timers.set(scope, setTimeout(tick, delay));
}

/**
 * @param {HTMLElement} scope
 * @param {string} [cause] none where it is up to date
 */
function noteTrouble(scope, cause) {
  const [before] = troubles.values();
  if (cause) troubles.set(scope, cause);
  for (const other of troubles.keys()) if (!other.isConnected || (other === scope && !cause)) troubles.delete(other);
  scope.toggleAttribute('data-stale', Boolean(cause));
  const [now] = troubles.values();
  // A toast about something that the user has tried since then stays.
  if (now && (now !== before || !document.querySelector('.toast'))) showToast(`${now} What you see may be out of date.`);
  else if (!now && before) hideToast();
}

/**
 * A `data-tail` stands still while it is being read: scrolled away from its end, or with text selected.
 * @param {Element} shown
 * @param {Element} fresh
 */
function isBeingRead(shown, fresh) {
  if (!shown.hasAttribute('data-tail') || (Math.abs(shown.scrollTop) < 1 && !holdsSelection(shown))) return false;
  shown.toggleAttribute('data-behind', shown.textContent !== fresh.textContent);
  return true;
}

/**
 * @param {HTMLElement} scope
 * @param {Document} page
 * @param {boolean} asked by the user
 */
function update(scope, page, asked) {
  /** @type {(shown: Element, fresh: Element) => boolean} */
  const isHeld = (shown, fresh) => !asked && (shown.hasAttribute('data-still') || isBeingRead(shown, fresh));
  announceContent(page.body);
  for (const region of all(scope, '[data-live]')) {
    const fresh = page.getElementById(region.id);
    if (fresh) morph(region, fresh, isHeld);
  }
}

/** A change under a pressed pointer would spoil the click, the drag or the selection that is being made. */
async function pointerIsReleased() {
  while (Date.now() < pressedUntil) await new Promise((resolve) => setTimeout(resolve, 50));
}

/**
 * The session or the thing itself is gone, and the server's own page says which. A form that is open is not thrown
 * away for that.
 * @param {HTMLElement} scope
 * @param {import('./request.js').Answer} answer
 */
function leave(scope, { page, url }) {
  if (!document.querySelector('dialog [data-field]')) return location.reload();
  noteTrouble(scope, url.pathname === '/sign-in' ? 'You are signed out.' : (errorMessage(page) ?? 'This page has moved.'));
  schedule(scope);
}

/**
 * @param {HTMLElement} scope
 * @param {boolean} asked by the user
 */
async function refresh(scope, asked) {
  const request = Symbol();
  newestRequests.set(scope, request);
  const isNewest = () => newestRequests.get(scope) === request && scope.isConnected;
  const url = new URL(scope.dataset.source ?? location.href);
  const impatience = setTimeout(() => isNewest() && noteTrouble(scope, NOT_ANSWERING), PATIENCE_MS);
  const answer = await requestPage(url, { headers: { 'Drover-Refresh': '1' } });
  clearTimeout(impatience);
  await pointerIsReleased();
  if (!isNewest()) return;
  if (typeof answer === 'string') {
    noteTrouble(scope, answer);
  } else if (answer.url.pathname !== url.pathname || errorMessage(answer.page)) {
    return leave(scope, answer);
  } else {
    noteTrouble(scope);
    update(scope, answer.page, asked);
  }
  schedule(scope);
}

function catchUp() {
  for (const scope of scopes()) if (intervalOf(scope)) schedule(scope, 1);
}

onContent((root) => {
  if (root.ownerDocument === document) scopes().forEach((scope) => schedule(scope));
});

document.addEventListener('visibilitychange', catchUp);
document.addEventListener('pointerdown', () => (pressedUntil = Date.now() + LONGEST_PRESS_MS));
for (const type of ['pointerup', 'pointercancel']) document.addEventListener(type, () => (pressedUntil = 0));

onLink('[data-refresh]', (link) => whileBusy(link, () => Promise.all(scopes().map((scope) => refresh(scope, true)))));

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
