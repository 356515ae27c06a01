// Fetches the console's own pages.
import { hideToast, showToast } from './notice.js';

const TIME_LIMIT_MS = 15_000;

/** @typedef {{ page: Document, url: URL, status: number, redirected: boolean }} Answer */

/**
 * Gives null, and tells the user, where the console does not answer or cannot do its work just now.
 * @param {string | URL} url
 * @param {string} consequence what that means to the user
 * @param {RequestInit} [options]
 * @returns {Promise<Answer | null>}
 */
export async function fetchPage(url, consequence, options) {
  let cause = 'The console is not answering.';
  try {
    const response = await fetch(url, { ...options, signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    const page = new DOMParser().parseFromString(await response.text(), 'text/html');
    const { status, redirected } = response;
    if (status === 413) cause = 'That is more than the console accepts at once.';
    else if (status === 429) cause = 'The console is getting too many requests.';
    else if (status >= 500) cause = errorMessage(page) ?? cause;
    else {
      hideToast();
      return { page, url: new URL(response.url), status, redirected };
    }
  } catch {
    // A refused connection and a time-out mean the same to the user.
  }
  showToast(`${cause} ${consequence}`);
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
