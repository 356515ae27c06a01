// Controls that depend on others, steppers, and buttons that update one section of a form.
import { all, announceContent, on, onContent, whileBusy } from './dom.js';
import { showToast } from './notice.js';
import { errorMessage, postForm } from './request.js';

/**
 * @param {HTMLFormElement} form
 * @param {string | undefined} name
 */
function valuesOf(form, name) {
  return new FormData(form).getAll(name ?? '').map(String);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} group a fieldset, an optgroup, an option or a note
 */
function showOrHide(form, group) {
  const { shownBy, shownFor = '' } = group.dataset;
  const values = valuesOf(form, shownBy);
  const undecided = values.length === 0 && form.querySelector(`[type="radio"][name="${shownBy}"]`);
  group.hidden = !undecided && !values.some((value) => shownFor.split(' ').includes(value));
  group.toggleAttribute('disabled', group.hidden);
}

/**
 * Moves each choice that is now hidden to the first that is not. True if any moved.
 * @param {HTMLFormElement} form
 */
function moveHiddenChoices(form) {
  let moved = false;
  for (const group of all(form, '[data-keeps-choice]:not(:has(:checked:enabled))')) {
    const first = group.querySelector(':enabled[type="radio"]');
    if (first instanceof HTMLInputElement) moved = first.checked = true;
  }
  // One kind at a time, since a radio button may decide which options there are.
  if (moved) return true;
  for (const select of form.querySelectorAll('select')) {
    const shown = [...select.options].filter((option) => !option.closest('[hidden]'));
    if (shown[0] && !shown.some((option) => option.selected)) moved = shown[0].selected = true;
  }
  return moved;
}

/**
 * @param {HTMLFormElement} form
 * @param {string | undefined} name
 */
function labelsOf(form, name) {
  const [labelled] = all(form, `[name="${name}"][data-label]:checked:enabled`);
  return labelled?.dataset.label ?? valuesOf(form, name).join(', ');
}

/** @param {HTMLFormElement} form */
function syncDependents(form) {
  // The plan's tab comes after the image that depends on it, so the first pass may have read a choice that it then hid.
  const showOrHideAll = () => all(form, '[data-shown-by]').forEach((group) => showOrHide(form, group));
  showOrHideAll();
  do showOrHideAll();
  while (moveHiddenChoices(form));
  for (const input of all(form, '[data-max-from]')) {
    const most = form.querySelector(`[name="${input.dataset.maxFrom}"]:checked:enabled`)?.getAttribute('data-max');
    if (most) input.setAttribute('max', most);
    else input.removeAttribute('max');
  }
  for (const hint of all(form, '[data-shown-when-single]')) {
    hint.hidden = valuesOf(form, hint.dataset.shownWhenSingle).length !== 1;
  }
  for (const mirror of all(form, '[data-mirror]')) {
    const standIn = valuesOf(form, mirror.dataset.metBy).join('').trim() && mirror.dataset.label;
    mirror.textContent = [labelsOf(form, mirror.dataset.mirror), standIn].filter(Boolean).join(', ') || '—';
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} button
 */
async function updateSection(form, button) {
  const answer = await postForm(form, button);
  if (!answer) return;
  const id = button.dataset.updates ?? '';
  const section = answer.page.getElementById(id);
  if (!section) {
    showToast(errorMessage(answer.page) ?? 'You are signed out. Sign in again in another tab, then reload this page.');
    return;
  }
  // The token that was just sent is used up.
  const token = answer.page.querySelector('[name="submit_token"]');
  if (token) form.querySelector('[name="submit_token"]')?.replaceWith(token);
  document.getElementById(id)?.replaceWith(section);
  announceContent(form);
  const places = ['[aria-invalid]', `#${button.id}`, 'summary'].flatMap((selector) => all(section, selector));
  places.find((place) => place.checkVisibility())?.focus();
}

onContent((root) => {
  for (const form of [root, ...all(root, 'form')]) if (form instanceof HTMLFormElement) syncDependents(form);
});

on('input', 'form', (form) => form instanceof HTMLFormElement && syncDependents(form));

on('click', '[data-step]', (button) => {
  const input = button.parentElement?.querySelector('input');
  input?.stepUp(Number(button.dataset.step));
  input?.dispatchEvent(new Event('input', { bubbles: true }));
});

on('click', '[data-updates]', (button, event) => {
  const form = button.closest('form');
  event.preventDefault();
  return form && whileBusy(button, () => updateSection(form, button));
});

on('keydown', '[data-enter-presses]', (group, event) => {
  if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  document.getElementById(group.dataset.enterPresses ?? '')?.click();
});
