// Fields that hold a script: the editor, fetched when one comes into view, and the checks that need no server.
import { on, onContent } from './dom.js';

const FIELD = 'textarea[data-script-kib]';

// Saved as UTF-32 with Windows line ends, a script can be eight times its size.
const LARGEST_GROWTH = 8;

/** @param {number} kib */
function tooLarge(kib) {
  return `A script may have at most ${kib} KiB. Keep the rest on a volume, and call it`;
}

/** @param {HTMLTextAreaElement} area */
function faultOf({ value, dataset }) {
  const kib = Number(dataset.scriptKib);
  if (new Blob([value]).size > kib * 1024) return tooLarge(kib);
  if (/PRIVATE KEY ?--/.test(value)) return 'This script holds a private key. Keep secrets out of scripts';
  if (/^[\s\u200b\u200e\u2060]*(#!|$)/.test(value)) return '';
  return /^\s*#! ?\//m.test(value)
    ? 'Line 1 must be the shebang, with no comment above it'
    : 'Line 1 must be a shebang, such as #!/bin/bash or #!/usr/bin/env python3';
}

// Where the editor cannot be fetched, the text area goes on serving.
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (!isIntersecting || !(target instanceof HTMLTextAreaElement)) continue;
    watcher.unobserve(target);
    import('./form-editor.js').then(({ mountEditor }) => mountEditor(target)).catch(console.warn);
  }
});

/** @type {WeakSet<Element>} */
const watched = new WeakSet();

onContent((root) => {
  for (const area of root.querySelectorAll(FIELD)) {
    if (!watched.has(area)) watcher.observe(area);
    watched.add(area);
  }
});

// In the capture phase, so that the form's validation finds the verdict.
document.addEventListener(
  'input',
  ({ target }) => target instanceof HTMLTextAreaElement && target.matches(FIELD) && target.setCustomValidity(faultOf(target)),
  true,
);

on('change', '[data-change-presses]', (input) => {
  if (!(input instanceof HTMLInputElement) || !input.files?.[0]) return;
  const { name, size } = input.files[0];
  const kib = Number(input.form?.querySelector(FIELD)?.getAttribute('data-script-kib'));
  const sizeFault = size > kib * 1024 * LARGEST_GROWTH ? tooLarge(kib) : '';
  const fault = /\.(sh|py)$/i.test(name) ? sizeFault : 'Please upload a valid .sh or .py file';
  if (!fault) return document.getElementById(input.dataset.changePresses ?? '')?.click();
  input.value = '';
  document.getElementById(`${input.id}-error`)?.replaceChildren(fault);
});
