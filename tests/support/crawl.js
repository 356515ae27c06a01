// Follows the console's links from the front page, as one signed-in person. Prints each page that it has seen, and fails
// with a list of the links that gave an error.
//
//   crawl.js COOKIE_JAR   with URL
import { readFileSync } from 'node:fs';

const BASE = new URL(process.env.URL);
const AT_ONCE = 2;
const [, name, value] = /\t(drover_session\S*)\t(\S+)/.exec(readFileSync(process.argv[2], 'utf8'));
const met = new Set();
const waiting = [];
const faults = [];

// Sorts, filters and pages combine without end. So a link is followed if its path, or one of its parameters on that
// path, is new. A parameter that holds a moment is another at every view, and counts once.
function follow(target, from) {
  const url = new URL(target.replaceAll('&amp;', '&').replaceAll('&#39;', "'"), from);
  if (url.origin !== BASE.origin) return;
  const parameters = [...url.searchParams].map(([key, text]) => `?${key}=${/^(from|to|since|back)$/.test(key) ? '' : text}`);
  const parts = ['', ...parameters].map((parameter) => url.pathname + parameter);
  if (parts.every((part) => met.has(part))) return;
  parts.forEach((part) => met.add(part));
  waiting.push({ url, from });
}

async function visit({ url, from }) {
  const response = await fetch(url, { headers: { Cookie: `${name}=${value}` }, redirect: 'manual' });
  const text = await response.text();
  const onward = response.headers.get('location');
  console.log(`${response.status} ${url.pathname}${url.search}`);
  if (response.status >= 400 || onward?.includes('/sign-in')) faults.push(`${from} links to ${url}, which gave ${response.status}`);
  else if (onward) follow(onward, url);
  // The manual has a crawler of its own, which checks anchors too.
  else if (response.headers.get('content-type').startsWith('text/html') && !url.pathname.startsWith('/docs'))
    for (const [, target] of text.matchAll(/<\w+ (?:[^>]*? )?(?:href|src)="([^"#][^"]*)"/g)) follow(target, url);
}

follow('/', BASE);
while (waiting.length) await Promise.all(waiting.splice(0, AT_ONCE).map(visit));
faults.forEach((fault) => console.error(fault));
process.exitCode = faults.length ? 1 : 0;
