// Follows every link of the console as one signed-in browser, and fails on markup that came from a field or a node.
//
//   pages.js read BROWSER FILE [ONLY]  saves all that it was shown, with entities resolved; ONLY is a pattern for paths
//   pages.js fill BROWSER FILE         also sends hostile text in every form, query and path that takes any, and
//                                      looks for each text of CONSOLE/stored.json
import { readFileSync, writeFileSync } from 'node:fs';

import { loadOperations } from '../operations.js';
import { BASE, CONSOLE, LINE, LINES, faults, hasLiveMarkup, report, unescaped } from './hostile.js';

const [mode, browser, file, only = ''] = process.argv.slice(2);
const jar = readFileSync(`${CONSOLE}/${browser}.cookies`, 'utf8').split('\n').map((line) => line.split('\t'));
const headers = { Cookie: jar.filter((cells) => cells[6]).map((cells) => `${cells[5]}=${cells[6]}`).join('; ') };
const shown = [];

async function visit(path, body) {
  const response = await fetch(BASE + path, { headers, body, method: body ? 'POST' : 'GET', redirect: 'manual' });
  const text = await response.text();
  const isHtml = response.headers.get('content-type')?.includes('html');
  const what = `${body ? 'POST' : 'GET'} ${path.slice(0, 200)}`;
  if (response.status >= 500) faults.push(`${what} gave ${response.status}`);
  if (isHtml && hasLiveMarkup(text)) faults.push(`${what} has live markup: ${text.match(/.*drover-x( a="b")?>.*/)?.[0]}`);
  return { status: response.status, html: isHtml ? text : '', text: isHtml ? unescaped(text) : text, location: response.headers.get('location') };
}

const attribute = (tag, name) => unescaped(tag.match(new RegExp(`\\s${name}="([^"]*)"`))?.[1] ?? '');

function linksOf({ html, location }) {
  const links = [...html.matchAll(/\shref="(\/[^"#]*)/g)].map(([, link]) => unescaped(link));
  return [...links, location ?? ''].filter((link) => /^\/(?!static\/|docs)/.test(link) && link.match(only));
}

/** Pages that differ only in how they are sorted or filtered count as one. */
function kindOf(link) {
  const { pathname, searchParams } = new URL(link, BASE);
  return [pathname, ...['view', 'by', 'log'].map((name) => searchParams.get(name))].join(' ');
}

function formsOf(html) {
  return [...html.matchAll(/(<form[^>]*method="post"[^>]*>)(.*?)<\/form>/gs)].map(([, tag, content]) => {
    const controls = [...content.matchAll(/<(input|textarea|select)\s[^>]*>/g)].map(([control, element]) => ({
      name: attribute(control, 'name'),
      value: attribute(control, 'value'),
      type: element === 'input' ? attribute(control, 'type') || 'text' : element,
    }));
    return { action: attribute(tag, 'action'), controls };
  });
}

/** Only forms with a typed field are sent: the others would do what their button says. */
async function fillForm({ action, controls }) {
  if (!controls.some(({ type }) => ['text', 'textarea', 'url', 'email'].includes(type))) return 0;
  const isKept = ({ name, type }) => type === 'hidden' || name.endsWith('_token');
  const fields = controls.filter(({ type }) => type !== 'file').map((control) => [control.name, isKept(control) ? control.value : LINES]);
  const { status } = await visit(action, new URLSearchParams(fields));
  if (status < 400) faults.push(`POST ${action} took hostile text in every field, with ${status}`);
  return 1;
}

async function tryAddresses(paths) {
  const names = (await loadOperations()).flatMap(({ parameters }) => parameters).filter((each) => each.in === 'query').map(({ name }) => name);
  const everything = new URLSearchParams([...new Set([...names, 'next'])].map((name) => [name, LINE]));
  const filters = new URLSearchParams(['q', 'user', 'partition', 'node', 'actor', 'action'].map((name) => [name, LINE]));
  for (const path of paths) {
    await visit(`${path}?${everything}`);
    await visit(`${path}?${filters}`);
    await visit(path.replace(/[^/]*$/, encodeURIComponent(LINE).replaceAll('$', '%24')));
  }
}

const queue = ['/', '/projects/default/clusters'];
const seen = new Set(queue.map(kindOf));
const forms = new Map();
const shapeOf = (path) => path.replace(/\?.*/, '').replace(/\d+/g, '0');
for (const path of queue) {
  const page = await visit(path);
  shown.push(page.text);
  for (const form of formsOf(page.html)) forms.set(shapeOf(form.action), form);
  for (const link of linksOf(page)) if (seen.size < seen.add(kindOf(link)).size) queue.push(link);
}
const everything = shown.join('\n');
writeFileSync(file, everything);

let filled = 0;
if (mode === 'fill') {
  // Of a project's key, pages show only the fingerprint.
  for (const { field, text } of JSON.parse(readFileSync(`${CONSOLE}/stored.json`, 'utf8')))
    if (!field.endsWith(' public_key') && !everything.includes(text)) faults.push(`no page shows what was stored by ${field}`);
  for (const form of forms.values()) filled += await fillForm(form);
  await tryAddresses(new Map(queue.map((path) => [shapeOf(path), path.replace(/\?.*/, '')])).values());
}
report(`${queue.length} pages read, ${filled} forms filled`);
