// A row of tabs that is wider than the screen starts with the current one in view.
import { all } from './dom.js';

for (const tab of all(document, '.tabs > [aria-current]')) {
  const row = /** @type {HTMLElement} */ (tab.parentElement);
  row.scrollLeft = tab.offsetLeft - row.offsetLeft - (row.clientWidth - tab.offsetWidth) / 2;
}
