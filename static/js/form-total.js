// Keeps a `data-follows` element in step with some fields. The server works it out, so no price is computed twice.
import { all, announceContent, on } from './dom.js';
import { fetchPage } from './request.js';

const PAUSE_MS = 120;

/** The question that each element shows, or waits for, the answer to. @type {WeakMap<HTMLElement, string>} */
const asked = new WeakMap();

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} follower
 */
async function follow(form, follower) {
  const fields = new FormData(form);
  const names = follower.dataset.follows?.split(' ') ?? [];
  const url = `${form.getAttribute('action')}?${new URLSearchParams(names.map((name) => [name, String(fields.get(name) ?? '')]))}`;
  if (asked.get(follower) === url) return;
  asked.set(follower, url);
  follower.setAttribute('aria-busy', 'true');
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  if (asked.get(follower) !== url) return;
  const answer = await fetchPage(url, 'The total could not be worked out.');
  if (asked.get(follower) !== url) return;
  const fresh = answer?.page.getElementById(follower.id);
  if (!fresh) asked.delete(follower);
  follower.replaceChildren(...(fresh?.childNodes ?? ['The total is not known. Change a field to try again.']));
  follower.removeAttribute('aria-busy');
  announceContent(follower);
}

on('input', 'form', (form, { target }) => {
  if (!(form instanceof HTMLFormElement && target instanceof HTMLInputElement)) return;
  // Any radio button may change a followed field, by hiding its choice.
  for (const follower of all(form, '[data-follows]')) {
    if (target.type === 'radio' || follower.dataset.follows?.split(' ').includes(target.name)) follow(form, follower);
  }
});
