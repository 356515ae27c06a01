// Makes an element match fresh markup by changing only what differs, so that focus, a selection, an open menu and a
// scroll position all survive. Elements are matched by id or href, or else by their order.

// These belong to the user or to a script, not to the server.
const KEPT_ATTRIBUTES = new Set(['open', 'aria-busy', 'aria-expanded', 'data-copied']);

/** @param {Node} node */
function keyOf(node) {
  return `${node.nodeName}#${node instanceof Element ? (node.getAttribute('id') ?? node.getAttribute('href')) : ''}`;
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
  const openMenu = node instanceof Element && node.querySelector('[aria-expanded="true"], :popover-open');
  return Boolean(openMenu) || node.contains(document.activeElement);
}

/**
 * Moving a node takes its focus away, so the others move round the one that has it.
 * @param {Element} parent
 * @param {ChildNode[]} children
 */
function arrange(parent, children) {
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next || isInUse(child)) next = child.nextSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * @param {Element} shown
 * @param {Element} fresh
 */
export function morph(shown, fresh) {
  morphAttributes(shown, fresh);
  const unused = [...shown.childNodes];
  const children = [...fresh.childNodes].map((wanted) => {
    const key = keyOf(wanted);
    const index = unused.findIndex((node) => keyOf(node) === key);
    const [match] = index < 0 ? [] : unused.splice(index, 1);
    if (match instanceof Element && wanted instanceof Element) morph(match, wanted);
    else if (match && match.nodeValue !== wanted.nodeValue) match.nodeValue = wanted.nodeValue;
    return match ?? wanted;
  });
  for (const node of unused) node.remove();
  arrange(shown, children);
}
