// Gives a `data-draft` form back whole after Back. A browser restores only some fields, and nothing that follows from them.
import { all, announceContent } from './dom.js';
import { fetchPage } from './request.js';

/** @typedef {{ fields: [string, string][], open: boolean[] }} Draft */

const TOKENS = ':scope > [type="hidden"]';

/** @param {HTMLFormElement} form */
function draftOf(form) {
  const tokens = all(form, TOKENS).map((token) => token.getAttribute('name'));
  const fields = [...new FormData(form)].filter(
    ([name, value]) => typeof value === 'string' && !tokens.includes(name) && !/PRIVATE KEY|PuTTY-User-Key/.test(value),
  );
  return { fields, open: all(form, 'details').map((fold) => fold.hasAttribute('open')) };
}

/**
 * The server shows the draft as it would after Update Total, with today's prices and choices.
 * @param {HTMLFormElement} form
 * @param {Draft} draft
 */
async function restore(form, draft) {
  const body = new FormData();
  for (const token of all(form, TOKENS)) body.append(token.getAttribute('name') ?? '', token.getAttribute('value') ?? '');
  for (const [name, value] of [...draft.fields, ['intent', form.dataset.draft]]) body.append(name ?? '', value ?? '');
  const answer = await fetchPage(form.getAttribute('action') ?? '', 'What you had entered could not be restored.', { method: 'POST', body });
  const fresh = answer?.page.querySelector('form[data-draft]');
  if (!fresh) return false;
  for (const token of all(form, TOKENS)) token.remove();
  form.prepend(...fresh.querySelectorAll(TOKENS));
  for (const part of [...fresh.querySelectorAll(':scope > * > [id]')]) document.getElementById(part.id)?.replaceWith(part);
  all(form, 'details').forEach((fold, index) => fold.toggleAttribute('open', draft.open[index] ?? false));
  announceContent(form);
  return true;
}

/** @param {HTMLFormElement} form */
async function keep(form) {
  form.setAttribute('autocomplete', 'off');
  // This also makes the answer to a refused form a page that Back can fetch again.
  history.replaceState({ draft: history.state?.draft ?? String(Math.random()) }, '', location.href);
  // With the session's token in the key, whoever signs in next gets nobody else's draft.
  const key = `draft ${history.state.draft} ${new FormData(form).get('csrf_token')}`;
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const stored = navigation?.type === 'back_forward' && sessionStorage.getItem(key);
  let isWorthKeeping = true;
  if (stored) {
    form.inert = true;
    isWorthKeeping = await restore(form, JSON.parse(stored));
    form.inert = false;
  }
  form.addEventListener('input', () => (isWorthKeeping = true));
  addEventListener('pagehide', () => isWorthKeeping && sessionStorage.setItem(key, JSON.stringify(draftOf(form))));
}

for (const form of document.querySelectorAll('form')) if (form.dataset.draft) keep(form);
