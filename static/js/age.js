// Counts up each `data-age`, which is in milliseconds as of when its markup arrived. Only the time since then is taken
// from this machine's clock, so one that is set wrongly does no harm.
import { all, onContent } from './dom.js';
import { morphText } from './morph.js';

const TICK_MS = 1000;

/** @type {[string, number][]} */
const UNITS = [['d', 86_400], ['h', 3600], ['min', 60], ['s', 1]];

/**
 * In the words of web/kit/age.c: the largest unit, and the next if it has any.
 * @param {number} milliseconds
 */
function inWords(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  const first = UNITS.findIndex(([, size]) => seconds >= size);
  if (first < 0) return 'under 1 s';
  const [[name, size], next] = UNITS.slice(first);
  const rest = next && Math.floor((seconds % size) / next[1]);
  return `${Math.floor(seconds / size)} ${name}${rest ? ` ${rest} ${next[0]}` : ''}`;
}

function tick() {
  if (document.hidden) return;
  for (const { firstChild, dataset } of all(document, '[data-since]')) {
    if (firstChild instanceof Text) morphText(firstChild, inWords(Date.now() - Number(dataset.since)));
  }
}

onContent((root) => {
  for (const { dataset } of all(root, '[data-age]')) dataset.since = String(Date.now() - Number(dataset.age));
});

setInterval(tick, TICK_MS);
document.addEventListener('visibilitychange', tick);
