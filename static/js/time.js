// Shows times in the viewer's zone: with the year only where it is another, and with seconds inside `data-seconds`.
// The server fills and reads a datetime-local field in UTC.
import { all, on, onContent } from './dom.js';

const MINUTE_MS = 60_000;
const FULL = new Intl.DateTimeFormat(undefined, { dateStyle: 'full', timeStyle: 'long' });
const [THIS_YEAR, ANY_YEAR] = /** @type {const} */ ([undefined, 'numeric']).map((year) =>
  /** @type {const} */ ([undefined, '2-digit']).map(
    (second) => new Intl.DateTimeFormat(undefined, { year, month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit', second }),
  ),
);

/** @param {number} milliseconds */
const fieldValueOf = (milliseconds) => new Date(milliseconds).toISOString().slice(0, 19);

onContent((root) => {
  const year = new Date().getFullYear();
  for (const element of all(root, 'time[datetime]')) {
    const time = new Date(element.getAttribute('datetime') ?? '');
    const [minutes, seconds] = time.getFullYear() === year ? THIS_YEAR : ANY_YEAR;
    element.textContent = (element.closest('[data-seconds]') ? seconds : minutes).format(time);
    element.title = FULL.format(time);
  }
  for (const field of all(root, 'input[type="datetime-local"]')) {
    const time = new Date(`${field.getAttribute('value')}Z`);
    if (time.getTime()) field.setAttribute('value', fieldValueOf(time.getTime() - time.getTimezoneOffset() * MINUTE_MS));
  }
});

on('formdata', 'form', (form, { formData }) => {
  for (const field of form.querySelectorAll('input')) {
    if (field.type === 'datetime-local' && field.value) formData.set(field.name, fieldValueOf(Date.parse(field.value)));
  }
});
