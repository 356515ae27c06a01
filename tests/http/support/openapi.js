// Reads docs/openapi.yaml, and fails unless it is valid OpenAPI.
//
//   openapi.js routes        prints "METHOD PATH" for each operation
//   openapi.js answers FILE  checks recorded answers: lines of method, path, status and body, split by tabs
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

const METHODS = ['get', 'put', 'post', 'patch', 'delete'];

async function loadOperations() {
  const validator = new Validator();
  const { valid, errors } = await validator.validate(fileURLToPath(new URL('../../../docs/openapi.yaml', import.meta.url)));
  if (!valid) throw new Error(`docs/openapi.yaml is not valid: ${JSON.stringify(errors, null, 2)}`);
  const { paths, servers } = validator.resolveRefs();
  const prefix = new URL(servers?.[0].url ?? '/', 'http://localhost').pathname.replace(/\/$/, '');
  return Object.entries(paths).flatMap(([path, item]) =>
    METHODS.filter((method) => item[method]).map((method) => ({
      method: method.toUpperCase(),
      path: prefix + path,
      pattern: new RegExp(`^${prefix}${path.replace(/\{[^}]+\}/g, '[^/]+')}(\\?|$)`),
      responses: item[method].responses,
    })),
  );
}

function answerFault(ajv, operations, line) {
  const [method, path, status, body] = line.split('\t');
  const operation = operations.find((each) => each.method === method && each.pattern.test(path));
  if (!operation) return ['404', '405'].includes(status) ? undefined : 'the call is not described';
  const { responses } = operation;
  const response = responses[status] ?? responses[`${status[0]}XX`] ?? (status >= 400 && responses.default);
  if (!response) return 'the status is not described';
  const [content] = Object.values(response.content ?? {});
  if (!content) return body ? 'the body is not described' : undefined;
  return ajv.validate(content.schema, JSON.parse(body)) ? undefined : ajv.errorsText();
}

function checkAnswers(operations, file) {
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true }));
  for (const line of new Set(readFileSync(file, 'utf8').split('\n').filter(Boolean))) {
    const fault = answerFault(ajv, operations, line);
    if (!fault) continue;
    console.log(`${fault}: ${line.slice(0, 600)}`);
    process.exitCode = 1;
  }
}

const [command, file] = process.argv.slice(2);
const operations = await loadOperations();
if (command === 'answers') checkAnswers(operations, file);
else for (const { method, path } of operations) console.log(method, path);
