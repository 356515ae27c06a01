// The Slurm Configuration's count of nodes and times in words, and its dialog inside the create form.
import { all, on, onContent } from './dom.js';

on('input', '.partition-nodes', (nodes) => {
  const everyNode = nodes.querySelector(':scope > .check :checked');
  const count = all(nodes, everyNode ? '.check-grid input' : '.check-grid :checked').length;
  nodes.querySelector('output')?.replaceChildren(String(count));
});

on('input', '[data-words-from]', async (input) => {
  if (!(input instanceof HTMLInputElement)) return;
  const time = input.value;
  const answer = await fetch(`${input.dataset.wordsFrom}?${new URLSearchParams({ time })}`).catch(() => null);
  const words = answer?.ok && !answer.redirected ? await answer.text() : '';
  if (input.value === time) document.getElementById(`${input.id}-hint`)?.replaceChildren(words);
});

let wasOpen = false;

// Without scripts the dialog stands in the form. Its fields belong to that form, so it is not moved.
onContent((root) => {
  const dialog = root.querySelector('dialog[data-cancel-presses]');
  if (!root.querySelector('#section-slurm')) return;
  if (wasOpen && !dialog) document.getElementById('configure-slurm')?.focus();
  wasOpen = dialog !== null;
  if (!(dialog instanceof HTMLDialogElement) || dialog.matches(':modal')) return;
  dialog.removeAttribute('open');
  dialog.showModal();
  dialog.addEventListener('cancel', (event) => {
    event.preventDefault();
    document.getElementById(dialog.dataset.cancelPresses ?? '')?.click();
  });
});
