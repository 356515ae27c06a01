// Refuses modules that include each other, directly or through others, and folders that have outgrown a glance.
// A module is a .c file with its header.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

const MODULE_LIMIT = 30;

function report(fault) {
  console.log(fault);
  process.exitCode = 1;
}

const includes = new Map();
for (const path of readdirSync('webapp', { recursive: true }).filter((name) => /\.[ch]$/.test(name))) {
  const name = path.slice(0, -2);
  const found = [...readFileSync(`webapp/${path}`, 'utf8').matchAll(/^#include "(.*)\.h"/gm)].map(([, each]) => each);
  includes.set(name, [...(includes.get(name) ?? []), ...found.filter((each) => each !== name)]);
}

const finished = new Set();
function follow(name, trail) {
  if (trail.includes(name)) return report(`a circle of includes: ${[...trail.slice(trail.indexOf(name)), name].join(' > ')}`);
  if (finished.has(name)) return;
  for (const next of includes.get(name) ?? []) follow(next, [...trail, name]);
  finished.add(name);
}

const counts = new Map();
for (const name of includes.keys()) {
  follow(name, []);
  counts.set(dirname(name), (counts.get(dirname(name)) ?? 0) + 1);
}
for (const [folder, count] of counts) {
  if (count > MODULE_LIMIT) report(`webapp/${folder} has ${count} modules; split it at ${MODULE_LIMIT}`);
}
