// Reads docs/openapi.yaml, and fails unless it is valid OpenAPI.
//
//   openapi.js routes           prints "METHOD PATH" for each operation
//   openapi.js answers FILE...  checks recorded answers: lines of method, path, status and body, split by tabs
import { readFileSync } from 'node:fs';

import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

import { loadOperations } from './operations.js';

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
