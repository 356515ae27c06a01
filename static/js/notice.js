// The green notice at the top of a page, and the toast that reports trouble.
import { on } from './dom.js';

const CARRIED = 'drover-notice';

/**
 * Goes to a page that was already fetched. That fetch used up the session's notice, so it is carried along.
 * @param {import('./request.js').Answer} answer
 */
export function visit({ page, url }) {
  const text = page.querySelector('#notice p')?.textContent;
  if (text) sessionStorage.setItem(CARRIED, text);
  location.assign(url);
}

function showCarriedNotice() {
  const text = sessionStorage.getItem(CARRIED);
  const notice = document.querySelector('#notice p');
  sessionStorage.removeItem(CARRIED);
  if (!text || !notice) return;
  notice.parentElement?.removeAttribute('hidden');
  notice.textContent = text;
}

/** @param {string} text */
export function showToast(text) {
  if (document.querySelector('.toast')?.textContent === text) return;
  hideToast();
  const toast = Object.assign(document.createElement('div'), {
    className: 'banner amber toast',
    popover: 'manual',
    role: 'alert',
    textContent: text,
  });
  (document.querySelector('dialog[open]') ?? document.body).append(toast);
  toast.showPopover();
}

export function hideToast() {
  document.querySelector('.toast')?.remove();
}

on('click', '[data-dismiss]', (button) => button.closest('.banner')?.setAttribute('hidden', ''));
showCarriedNotice();
