// `data-copy` names the element whose text the button copies.
import { on } from './dom.js';
import { showToast } from './notice.js';

const CONFIRMATION_MS = 2000;

/** @param {HTMLElement} source */
async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent);
    return true;
  } catch {
    // Browsers offer the clipboard only over HTTPS and on localhost. Copying a selection works everywhere.
    getSelection()?.selectAllChildren(source);
    return document.execCommand('copy');
  }
}

on('click', '[data-copy]', async (button) => {
  const source = document.getElementById(button.dataset.copy ?? '');
  if (!source) return;
  if (!(await copy(source))) {
    showToast('The browser would not copy. The text is selected: press Ctrl+C.');
    return;
  }
  const status = Object.assign(document.createElement('span'), { className: 'visually-hidden', role: 'status' });
  button.after(status);
  status.textContent = 'Copied';
  button.toggleAttribute('data-copied', true);
  setTimeout(() => {
    status.remove();
    button.removeAttribute('data-copied');
  }, CONFIRMATION_MS);
});
