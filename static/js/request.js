// Fetches the console's own pages.
import { hideToast, showToast } from './notice.js';

const TIME_LIMIT_MS = 15_000;

/** @typedef {{ page: Document, url: URL, status: number, redirected: boolean }} Answer */

export const NOT_ANSWERING = 'The console is not answering.';

/**
 * Gives the cause, as a sentence, where the console does not answer or cannot do its work just now.
 * @param {string | URL} url
 * @param {RequestInit} [options]
 * @returns {Promise<Answer | string>}
 */
export async function requestPage(url, options) {
  try {
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    const page = new DOMParser().parseFromString(await response.text(), 'text/html');
    const { status, redirected } = response;
    if (status === 413) return 'That is more than the console accepts at once.';
    if (status === 429) return 'The console is getting too many requests.';
    if (status >= 500) return errorMessage(page) ?? NOT_ANSWERING;
    return { page, url: new URL(response.url), status, redirected };
  } catch {
    // A refused connection and a time-out mean the same to the user.
    return NOT_ANSWERING;
  }
}

/**
 * The same, but it tells the user the cause and gives null.
 * @param {string | URL} url
 * @param {string} consequence what that means to the user
 * @param {RequestInit} [options]
 */
export async function fetchPage(url, consequence, options) {
  const answer = await requestPage(url, options);
  if (typeof answer !== 'string') {
    hideToast();
    return answer;
  }
  showToast(`${answer} ${consequence}`);
  return null;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
export function postForm(form, submitter) {
  const fields = new FormData(form, submitter);
  const multipart = form.enctype === 'multipart/form-data';
  const body = multipart ? fields : new URLSearchParams([...fields].map(([name, value]) => [name, String(value)]));
  const url = form.getAttribute('action') ?? location.href;
  return fetchPage(url, 'What you entered is still here; try again.', { method: 'POST', body });
}

/**
 * What an error page says; undefined for any other page.
 * @param {Document} page
 */
export function errorMessage(page) {
  return page.querySelector('[data-error-message]')?.textContent;
}
