// Reads docs/openapi.yaml, and fails unless it is valid OpenAPI.
//
//   openapi.js routes           prints "METHOD PATH" for each operation
//   openapi.js answers FILE...  checks recorded answers: lines of method, path, status and body, split by tabs
import { readFileSync } from 'node:fs';

import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

import { loadOperations } from './operations.js';

/** The schema, refusing keys that it does not describe. What is joined by allOf is closed only as a whole. */
function closed(schema, isPart = false) {
  const copy = { ...schema };
  if (schema.allOf) copy.allOf = schema.allOf.map((part) => closed(part, true));
  if (schema.items) copy.items = closed(schema.items);
  if (schema.properties) {
    copy.properties = Object.fromEntries(Object.entries(schema.properties).map(([key, each]) => [key, closed(each)]));
  }
  const isObject = schema.allOf || [schema.type].flat().includes('object');
  return isObject && !isPart && !schema.additionalProperties ? { ...copy, unevaluatedProperties: false } : copy;
}

const validators = new Map();

function answerFault(ajv, operations, line) {
  const [method, path, status, body] = line.split('\t');
  const operation = operations.find((each) => each.method === method && each.pattern.test(path));
  if (!operation) return ['404', '405'].includes(status) ? undefined : 'the call is not described';
  const { responses } = operation;
  const response = responses[status] ?? responses[`${status[0]}XX`] ?? (status >= 400 && responses.default);
  if (!response) return 'the status is not described';
  const [content] = Object.values(response.content ?? {});
  if (!content) return body ? 'the body is not described' : undefined;
  if (!validators.has(content)) validators.set(content, ajv.compile(closed(content.schema)));
  const validate = validators.get(content);
  if (validate(JSON.parse(body))) return undefined;
  return validate.errors.map(({ instancePath, message, params }) => `${instancePath} ${message} ${JSON.stringify(params)}`).join(', ');
}

function checkAnswers(operations, files) {
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
  const lines = files.flatMap((file) => readFileSync(file, 'utf8').split('\n'));
  for (const line of new Set(lines.filter(Boolean))) {
    const fault = answerFault(ajv, operations, line);
    if (!fault) continue;
    console.log(`${fault}: ${line.slice(0, 600)}`);
    process.exitCode = 1;
  }
}

const [command, ...files] = process.argv.slice(2);
const operations = await loadOperations();
if (command === 'answers') checkAnswers(operations, files);
else for (const { method, path } of operations) console.log(method, path);
