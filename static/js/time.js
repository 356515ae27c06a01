// Shows times in the viewer's zone.
import { all, onContent } from './dom.js';

const SHORT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'long' });

onContent((root) => {
  for (const element of all(root, 'time[datetime]')) {
    const time = new Date(element.getAttribute('datetime') ?? '');
    element.textContent = SHORT.format(time);
    element.title = FULL.format(time);
  }
});
