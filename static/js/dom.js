// Small helpers that the other modules share.

/**
 * @param {ParentNode} root
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function all(root, selector) {
  return [...root.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/**
 * Handles an event for every element that matches, also those that arrive later.
 * @template {keyof DocumentEventMap} Type
 * @param {Type} type
 * @param {string} selector
 * @param {(element: HTMLElement, event: DocumentEventMap[Type]) => unknown} handle
 */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof HTMLElement) handle(element, event);
  });
}

/**
 * Takes over a plain click on a link. One that asks for a new tab or window stays the browser's.
 * @param {string} selector
 * @param {(link: HTMLAnchorElement) => unknown} handle
 */
export function onLink(selector, handle) {
  on('click', selector, (link, event) => {
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    handle(link);
  });
}

/** @type {((root: HTMLElement) => void)[]} */
const contentHandlers = [];

/**
 * Runs on the page, and on each piece of markup that is fetched later.
 * @param {(root: HTMLElement) => void} handle
 */
export function onContent(handle) {
  contentHandlers.push(handle);
}

/** @param {HTMLElement} root */
export function announceContent(root) {
  for (const handle of contentHandlers) handle(root);
}

/**
 * Shows the element as busy during the work, and does nothing where it already is.
 * @param {HTMLElement} element
 * @param {() => Promise<unknown>} work
 */
export async function whileBusy(element, work) {
  if (element.hasAttribute('aria-busy')) return;
  element.setAttribute('aria-busy', 'true');
  try {
    await work();
  } finally {
    element.removeAttribute('aria-busy');
  }
}

/**
 * Whether any of the node's text is selected.
 * @param {Node} node
 */
export function holdsSelection(node) {
  const selection = getSelection();
  return Boolean(selection?.rangeCount && !selection.isCollapsed && selection.getRangeAt(0).intersectsNode(node));
}
