// Lays the page behind a `data-dialog` link over this one, and submits its forms in place.
import { all, announceContent, on, onLink, whileBusy } from './dom.js';
import { showToast, visit } from './notice.js';
import { errorMessage, fetchPage, postForm } from './request.js';

const FIELDS = '.field :is(input, select, textarea):enabled';

function openDialog() {
  const open = document.querySelector('dialog');
  if (open) return open;
  // Closing the menu first hands focus back to its button, which is where it returns after the dialog.
  for (const menu of all(document, '.menu:popover-open')) menu.hidePopover();
  const dialog = document.createElement('dialog');
  dialog.setAttribute('aria-labelledby', 'dialog-title');
  dialog.addEventListener('close', () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * False where the answer is not a dialog.
 * @param {import('./request.js').Answer} answer
 */
function show({ page, url }) {
  const [content] = all(page, '[data-dialog-content]');
  if (!content) return false;
  content.dataset.source = url.href;
  openDialog().replaceChildren(content);
  announceContent(content);
  const [title] = all(content, 'h1');
  title?.setAttribute('tabindex', '-1');
  const fields = [...all(content, '[data-added]').slice(-1), content].flatMap((part) => all(part, FIELDS));
  const first = [...all(content, '[aria-invalid]'), ...fields, title].find((element) => element?.checkVisibility());
  // In a group of radio buttons, the chosen one takes the focus.
  const group = first?.matches('[type="radio"]') ? first.closest('.field') : undefined;
  const [chosen] = group ? all(group, ':checked') : [];
  (chosen ?? first)?.focus();
  // A refusal that belongs to no field stands at the top, and the focus may have scrolled it away.
  if (!first?.matches('[aria-invalid]')) all(content, '[role="alert"]')[0]?.scrollIntoView({ block: 'nearest' });
  return true;
}

onLink('a[data-dialog], [data-dialog] a', (link) =>
  whileBusy(link, async () => {
    // A dialog that was opened as a page leads on to pages.
    if (link.closest('main [data-dialog-content]')) return location.assign(link.href);
    const url = new URL(link.href);
    url.searchParams.set('back', location.pathname + location.search);
    const answer = await fetchPage(url, 'Try again in a moment.');
    if (answer && !show(answer)) location.assign(link.href);
  }),
);

onLink('dialog [data-close]', (link) => link.closest('dialog')?.close());

// A click beside a dialog closes it, unless that would lose what was typed.
on('click', 'dialog', (dialog, event) => {
  if (event.target === dialog && dialog instanceof HTMLDialogElement && !dialog.querySelector('[data-field]')) dialog.close();
});

on('submit', 'dialog form', (form, event) => {
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  return whileBusy(form, async () => {
    const answer = await postForm(form, event.submitter);
    if (answer?.redirected) visit(answer);
    else if (answer && !show(answer)) showToast(errorMessage(answer.page) ?? 'The console refused that.');
  });
});
