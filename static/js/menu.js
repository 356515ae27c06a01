// Menus are popovers. This adds arrow keys, and fetches the menu of a `data-menu` link when it is asked for.
import { all, on, onLink, whileBusy } from './dom.js';
import { fetchPage } from './request.js';

/** @type {HTMLElement | undefined} */
let closedByThisClick;

/**
 * @param {HTMLAnchorElement} link
 * @param {Element} content
 */
function showMenu(link, content) {
  const menu = Object.assign(document.createElement('div'), { className: 'menu', popover: 'auto' });
  menu.append(...content.childNodes);
  // Outside any live region, so that a refresh leaves it open.
  link.closest('main')?.append(menu);
  menu.addEventListener('toggle', () => {
    const open = menu.matches(':popover-open');
    link.setAttribute('aria-expanded', String(open));
    if (!open) menu.remove();
  });
  link.focus();
  Reflect.apply(menu.showPopover, menu, [{ source: link }]);
}

// A click outside a popover closes it before the click arrives, which must not open it again.
on('pointerdown', 'a[data-menu]', (link) => {
  closedByThisClick = link.getAttribute('aria-expanded') === 'true' ? link : undefined;
});

onLink('a[data-menu]', (link) =>
  whileBusy(link, async () => {
    const wasOpen = closedByThisClick === link;
    closedByThisClick = undefined;
    const answer = !wasOpen && (await fetchPage(link.href, 'Try again in a moment.'));
    if (!answer) return;
    const content = answer.page.querySelector('[data-menu-content]');
    if (content) showMenu(link, content);
    else location.assign(link.href);
  }),
);

on('keydown', 'body', (body, event) => {
  const menu = body.querySelector('.menu:popover-open');
  if (!menu) return;
  const items = all(menu, 'a, button');
  const at = items.findIndex((item) => item === document.activeElement);
  /** @type {Record<string, number | undefined>} */
  const places = { ArrowDown: (at + 1) % items.length, ArrowUp: Math.max(at, 0) - 1, Home: 0, End: -1 };
  const place = places[event.key];
  if (place === undefined) return;
  event.preventDefault();
  items.at(place)?.focus();
});
