// Lays CodeMirror over a script's text area, which stays the field that is submitted. The editor lives in a shadow
// root, where its styles need no inline style sheet. Tab is left to the browser, so the keyboard is never trapped.

/** @type {string} */
const LIBRARY = '/static/vendor/codemirror/codemirror.js';

const THEME = {
  '&': { border: '1px solid var(--line-strong)', borderRadius: 'var(--radius)', background: 'var(--surface)', overflow: 'hidden' },
  '&.cm-focused': { outline: '2px solid var(--accent)', outlineOffset: '-1px' },
  '.cm-scroller': { height: 'var(--editor-height, 16rem)', resize: 'vertical', fontFamily: 'var(--font-mono)', fontSize: 'var(--text-table)' },
  '.cm-content': { caretColor: 'var(--text)' },
  '.cm-gutters': { borderColor: 'var(--line)', background: 'var(--surface-sunken)', color: 'var(--text-muted)' },
  '.cm-placeholder, .tok-comment, .tok-meta': { color: 'var(--text-muted)' },
  '.tok-keyword': { color: 'var(--accent)' },
  '.tok-string, .tok-string2': { color: 'var(--green)' },
  '.tok-number, .tok-atom, .tok-definition': { color: 'var(--amber)' },
};

/** @param {HTMLTextAreaElement} area */
export async function mountEditor(area) {
  const cm = await import(LIBRARY);
  const modes = { shell: cm.StreamLanguage.define(cm.shell), python: cm.StreamLanguage.define(cm.python) };
  const wantedMode = () => (/^\s*#!.*python/.test(area.value) ? modes.python : modes.shell);
  const language = new cm.Compartment();
  const copyToField = () => {
    area.value = editor.state.doc.toString();
    area.dispatchEvent(new Event('input', { bubbles: true }));
    if (language.get(editor.state) !== wantedMode()) editor.dispatch({ effects: language.reconfigure(wantedMode()) });
  };

  // Left to itself, a browser that types over coloured text makes inline styles, which the page's policy forbids.
  const typeOverSelection = (/** @type {InputEvent} */ { inputType, data }) => {
    if (inputType !== 'insertText' || data === null || editor.state.selection.main.empty) return false;
    editor.dispatch(editor.state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  };

  const host = document.createElement('div');
  area.after(host);
  const root = host.attachShadow({ mode: 'open' });
  const editor = new cm.EditorView({
    root,
    parent: root,
    doc: area.value,
    // Someone may be typing in the text area as the editor arrives.
    selection: { anchor: area.selectionStart, head: area.selectionEnd },
    extensions: [
      cm.lineNumbers(),
      cm.history(),
      cm.bracketMatching(),
      cm.highlightSpecialChars(),
      cm.placeholder(area.placeholder),
      cm.indentUnit.of('    '),
      cm.keymap.of([...cm.defaultKeymap, ...cm.historyKeymap]),
      cm.syntaxHighlighting(cm.classHighlighter),
      language.of(wantedMode()),
      cm.EditorView.lineWrapping,
      cm.EditorView.theme(THEME),
      cm.EditorView.contentAttributes.of({ 'aria-label': area.labels[0]?.textContent ?? '', tabindex: '0' }),
      cm.EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
      cm.EditorView.updateListener.of((/** @type {{ docChanged: boolean }} */ update) => update.docChanged && copyToField()),
    ],
  });

  // Its label and the form's validation still send the focus to the text area.
  area.addEventListener('focus', () => editor.focus());
  if (document.activeElement === area) editor.focus();
  area.classList.add('visually-hidden');
  Object.assign(area, { tabIndex: -1, ariaHidden: 'true' });
}
