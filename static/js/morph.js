// Makes an element match fresh markup by changing only what differs, so that focus, a selection, an open menu and a
// scroll position all survive.
import { holdsSelection } from './dom.js';

// These belong to the user or to a script, not to the server.
const KEPT_ATTRIBUTES = new Set(['open', 'aria-busy', 'aria-expanded', 'data-copied']);
const NAMING_ATTRIBUTES = ['id', 'href', 'name', 'aria-labelledby'];

/** @type {Set<Element>} */
const scrolled = new Set();
document.addEventListener('scroll', ({ target }) => target instanceof Element && scrolled.add(target), { capture: true });

/**
 * What tells a node from its siblings: an attribute that names it, the heading of a row or a fact, or else its first
 * class. Nodes with the same key are matched in order.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  const naming = NAMING_ATTRIBUTES.find((name) => node.hasAttribute(name));
  if (naming) return `${node.nodeName} ${naming} ${node.getAttribute(naming)}`;
  const heading = node.firstElementChild?.matches('th[scope="row"], dt') ? node.firstElementChild : undefined;
  return `${node.nodeName} ${(heading?.querySelector('a') ?? heading)?.textContent ?? node.classList[0]}`;
}

/**
 * Replaces only the stretch that differs, since a selection ends where its text is replaced.
 * @param {CharacterData} node
 * @param {string} text
 */
export function morphText(node, text) {
  const old = node.data;
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  node.replaceData(head, old.length - head - tail, text.slice(head, text.length - tail));
}

/**
 * @param {Element} shown
 * @param {Element} fresh
 */
function morphAttributes(shown, fresh) {
  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (KEPT_ATTRIBUTES.has(name) || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
}

/** @param {Node} node */
function isInUse(node) {
  if (node instanceof Element && (node.matches(':popover-open') || node.querySelector('[aria-expanded="true"], :popover-open'))) return true;
  for (const element of scrolled) if (!element.isConnected) scrolled.delete(element);
  return holdsSelection(node) || [document.activeElement, ...scrolled].some((element) => node.contains(element));
}

/**
 * Moving a node takes away its focus, selection and scroll position, so the others move round one that has any.
 * @param {Element} parent
 * @param {ChildNode[]} children
 */
function arrange(parent, children) {
  let next = parent.firstChild;
  for (const child of children) {
    const comesLater = () => child.parentNode === parent && (next?.compareDocumentPosition(child) ?? 0) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (child === next || (comesLater() && isInUse(child))) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * @param {Element} shown
 * @param {Element} fresh
 * @param {(shown: Element, fresh: Element) => boolean} isHeld whether a part is to stay as it is
 */
export function morph(shown, fresh, isHeld = () => false) {
  if (isHeld(shown, fresh)) return;
  morphAttributes(shown, fresh);
  /** @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (const node of shown.childNodes) {
    const key = keyOf(node);
    if (!unused.get(key)?.push(node)) unused.set(key, [node]);
  }
  const children = [...fresh.childNodes].map((wanted) => {
    const match = unused.get(keyOf(wanted))?.shift();
    if (match instanceof Element && wanted instanceof Element) morph(match, wanted, isHeld);
    else if (match instanceof CharacterData) morphText(match, wanted.nodeValue ?? '');
    return match ?? wanted;
  });
  for (const node of [...unused.values()].flat()) node.remove();
  arrange(shown, children);
}
