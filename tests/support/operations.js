// The operations of docs/openapi.yaml, with references resolved. It throws unless the file is valid OpenAPI.
import { fileURLToPath } from 'node:url';

import { Validator } from '@seriousme/openapi-schema-validator';

const METHODS = ['get', 'put', 'post', 'patch', 'delete'];

export async function loadOperations() {
  const validator = new Validator();
  const { valid, errors } = await validator.validate(fileURLToPath(new URL('../../docs/openapi.yaml', import.meta.url)));
  if (!valid) throw new Error(`docs/openapi.yaml is not valid: ${JSON.stringify(errors, null, 2)}`);
  const { paths, servers } = validator.resolveRefs();
  const prefix = new URL(servers?.[0].url ?? '/', 'http://localhost').pathname.replace(/\/$/, '');
  return Object.entries(paths).flatMap(([path, item]) =>
    METHODS.filter((method) => item[method]).map((method) => ({
      method: method.toUpperCase(),
      path: prefix + path,
      pattern: new RegExp(`^${prefix}${path.replace(/\{[^}]+\}/g, '[^/]+')}(\\?|$)`),
      responses: item[method].responses,
      requestBody: item[method].requestBody,
      parameters: [...(item.parameters ?? []), ...(item[method].parameters ?? [])],
    })),
  );
}
