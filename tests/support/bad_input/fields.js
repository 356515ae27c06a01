// Sends hostile and oversized text in every text field that docs/openapi.yaml describes, one field at a time.
//
//   fields.js try    dry runs: each is refused by the field's name, unless calls.js knows the field as free text
//   fields.js store  really stores hostile text in the free fields, and lists it in CONSOLE/stored.json
import { writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

import { loadOperations } from '../operations.js';
import { ALSO_FREE, CALLS, FREE_TEXT, NAMES } from './calls.js';
import { BASE, CONSOLE, LINE, LINES, TOKEN, WORD, faults, report } from './hostile.js';

const OVERSIZED = 'a'.repeat(70_000);
const LONGEST_REFUSAL = 3000;

/** The paths to a schema's strings, as lists of keys. */
function textFields(schema, path = []) {
  // A preview's id is only ever compared.
  if (schema.readOnly || path[0] === 'preview') return [];
  const parts = [...(schema.allOf ?? []), ...(schema.oneOf ?? []), ...(schema.anyOf ?? [])];
  const isText = [schema.type].flat().includes('string') || schema.enum?.some((value) => typeof value === 'string');
  return [
    ...(isText ? [path] : []),
    ...parts.flatMap((part) => textFields(part, path)),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, each]) => textFields(each, [...path, key])),
    ...(schema.items ? textFields(schema.items, [...path, 0]) : []),
    ...(schema.additionalProperties?.type ? textFields(schema.additionalProperties, [...path, 'slurmd']) : []),
  ];
}

const nameOf = (field) => field.map((key) => (key === 0 ? '[0]' : `.${key}`)).join('').slice(1);
const valueAt = (body, field) => field.reduce((value, key) => value?.[key], body);

function withValue(body, [key, ...rest], value) {
  if (key === undefined) return value;
  return key === 0 ? [withValue(body?.[0], rest, value)] : { ...body, [key]: withValue(body?.[key], rest, value) };
}

async function send(call, body, query = '') {
  const names = { ...NAMES, ...call.names };
  const path = call.path.replace(/([^/]+)\/\{\w+\}/g, (_, segment) => `${segment}/${names[segment]}`);
  const headers = { Authorization: `Bearer ${TOKEN}` };
  const response = await fetch(BASE + path + query, { method: call.method, headers, body: JSON.stringify(body) });
  return { status: response.status, ok: response.ok, text: await response.text() };
}

async function make(call, body) {
  const { ok, text } = await send(call, body);
  if (!ok) throw new Error(`${call.name} failed: ${text}`);
  const { operation, id } = JSON.parse(text);
  NAMES[call.path.split('/').at(-1)] ??= id;
  const look = { method: 'GET', path: `/api/v1/projects/default/operations/${operation}` };
  for (let state = operation ? 'queued' : 'succeeded'; state !== 'succeeded'; await setTimeout(operation ? 100 : 0)) {
    const answer = await send(look);
    ({ state } = JSON.parse(answer.text));
    if (state === 'failed') throw new Error(`${call.name} failed: ${answer.text}`);
  }
}

function judge(call, field, value, { status, ok, text }) {
  const name = nameOf(field);
  if (ok) {
    if (value.length >= OVERSIZED.length) return 'has no limit';
    return FREE_TEXT[call.name]?.includes(name) || ALSO_FREE.test(`${call.name} ${name}`) ? undefined : 'takes hostile text';
  }
  if (text.length > LONGEST_REFUSAL) return `is repeated at length in a ${status}`;
  if (status === call.refusedWith) return undefined;
  const key = field.findLast((each) => each !== 0 && each !== 'slurmd');
  const isNamed = status === 422 && JSON.parse(text).errors.some((error) => error.field.includes(key));
  return isNamed ? undefined : `is not refused by name: ${text.slice(0, 300)}`;
}

async function tryCall(call) {
  const plain = await send(call, call.body, '?dry_run=true');
  if (!plain.ok && plain.status !== call.refusedWith) faults.push(`${call.name} refuses its example: ${plain.text}`);
  for (const field of call.fields) {
    const example = valueAt(call.body, field) ?? '';
    for (const value of [example + WORD, `${example} ${LINE}`, `${example}\n${LINES}`, example + OVERSIZED]) {
      const fault = judge(call, field, value, await send(call, withValue(call.body, field, value), '?dry_run=true'));
      if (fault) faults.push(`${call.name} ${nameOf(field)} ${fault}`);
    }
  }
}

/** Each field gets a number of its own, and a script further lines. */
async function store(call, stored) {
  let { body } = call;
  for (const field of call.fields.filter((each) => FREE_TEXT[call.name].includes(nameOf(each)))) {
    const example = valueAt(body, field) ?? 'Text';
    const text = example.includes('\n') ? `\n${stored.length}${LINES}` : ` ${stored.length}${example.startsWith('ssh-') || example.endsWith('#') ? LINE : WORD}`;
    body = withValue(body, field, example + text);
    stored.push({ field: `${call.name} ${nameOf(field)}`, text: text.trim() });
  }
  await make(call, body);
}

const calls = new Map();
for (const { method, path, requestBody } of await loadOperations()) {
  const name = `${method} ${path.slice('/api/v1'.length).replace(/^\/projects\/\{project\}/, '~').replace('~/clusters/{cluster}', '^')}`;
  const fields = textFields(requestBody?.content['application/json']?.schema ?? {});
  if (fields.length && !CALLS[name]) faults.push(`${name} takes text, and needs an example in calls.js`);
  else if (fields.length && !CALLS[name].skip) calls.set(name, { name, method, path, fields, ...CALLS[name] });
}

if (process.argv[2] === 'try') {
  for (const [name, { body, made }] of Object.entries(CALLS)) if (made) await make(calls.get(name), { ...body, ...made });
  for (const call of calls.values()) await tryCall(call);
  report(`${[...calls.values()].flatMap((call) => call.fields).length} fields of ${calls.size} calls`);
} else {
  const stored = [];
  for (const name of Object.keys(FREE_TEXT)) await store(calls.get(name), stored);
  writeFileSync(`${CONSOLE}/stored.json`, JSON.stringify(stored));
  report(`${stored.length} fields stored`);
}
