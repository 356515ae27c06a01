// Checks a `data-validate` form as it is filled in. The server has the last word: this only spares a round trip.
import { all, on, onContent } from './dom.js';

/** @param {HTMLElement} field */
function controlsOf(field) {
  const controls = [...field.querySelectorAll('input'), ...field.querySelectorAll('select'), ...field.querySelectorAll('textarea')];
  return controls.filter((control) => control.closest('[data-field]') === field && !control.matches(':disabled'));
}

/**
 * Whether text in another field does in place of a choice in this one.
 * @param {HTMLElement} field
 */
function isMetElsewhere(field) {
  const other = document.getElementById(field.parentElement?.dataset.metBy ?? '');
  return other instanceof HTMLTextAreaElement && other.value.trim() !== '';
}

/**
 * @param {HTMLElement} field
 * @returns {string} empty where there is none
 */
function faultOf(field) {
  if (field.closest('fieldset:disabled')) return '';
  const controls = controlsOf(field);
  const filled = controls.find((control) =>
    control.matches('[type="radio"], [type="checkbox"]') ? control.matches(':checked') : control.value.trim(),
  );
  if (!filled) return isMetElsewhere(field) ? '' : (field.dataset.missing ?? '');
  const { validity, dataset, validationMessage } = filled;
  if (validity.patternMismatch) return dataset.mismatch ?? validationMessage;
  if (validity.rangeUnderflow) return dataset.tooLow ?? validationMessage;
  if (validity.rangeOverflow) return `Choose at most ${filled.getAttribute('max')}`;
  return validationMessage;
}

/** @param {HTMLElement} field */
function showFault(field) {
  const fault = faultOf(field);
  const message = field.querySelector(':scope > .field-error');
  if (message) message.textContent = fault;
  if (field.matches('fieldset')) return;
  for (const control of controlsOf(field)) control.ariaInvalid = fault ? 'true' : null;
}

/** @param {HTMLElement} form */
function review(form) {
  const faults = [...new Set(all(form, '[data-field]').map(faultOf).filter(Boolean))];
  for (const button of all(form, '[data-when-valid]')) button.toggleAttribute('disabled', faults.length > 0);
  const items = faults.map((fault) => Object.assign(document.createElement('li'), { textContent: fault }));
  form.querySelector('[data-outstanding]')?.replaceChildren(...items);
}

/** @param {HTMLElement} field */
function goTo(field) {
  for (const fold of all(document, 'details')) if (fold.contains(field)) fold.setAttribute('open', '');
  field.scrollIntoView({ block: 'nearest' });
  controlsOf(field)[0]?.focus();
}

onContent((root) => {
  for (const form of [root, ...all(root, 'form')]) if (form.matches('[data-validate]')) review(form);
  const refused = root === document.body && root.querySelector('.field-error:not(:empty)')?.parentElement;
  if (refused) goTo(refused);
});

on('input', 'form[data-validate]', (form, event) => {
  const edited = event.target instanceof Element && event.target.closest('[data-field]');
  if (edited instanceof HTMLElement) showFault(edited);
  // A choice can move another field's maximum.
  if (edited instanceof HTMLFieldSetElement) all(form, '[data-field]:has([data-max-from])').forEach(showFault);
  all(form, '[data-met-by] > [data-field]').filter(isMetElsewhere).forEach(showFault);
  review(form);
});

// Enter can submit while the button still waits.
on('submit', 'main form[data-validate]', (form, event) => {
  const faulty = all(form, '[data-field]').filter(faultOf);
  if (!faulty[0]) return;
  event.preventDefault();
  faulty.forEach(showFault);
  goTo(faulty[0]);
});
