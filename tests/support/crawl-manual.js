// Follows every link below /docs. Prints each fault, and fails if there is one.
//
//   crawl-manual.js COOKIE_JAR   with URL, and the file `routes` in CONSOLE
import { readdirSync, readFileSync } from 'node:fs';

const { URL: BASE, CONSOLE } = process.env;
const [, name, value] = /\t(drover_session\S*)\t(\S+)/.exec(readFileSync(process.argv[2], 'utf8'));
const pages = new Map();
const links = [{ from: 'the start', url: new URL('/docs', BASE) }];
const faults = [];

for (const { from, url } of links) {
  if (!pages.has(url.pathname)) {
    const response = await fetch(url, { headers: { Cookie: `${name}=${value}` }, redirect: 'manual' });
    const text = await response.text();
    pages.set(url.pathname, text);
    if (response.status !== 200) faults.push(`${from} links to ${url.pathname}, which gave ${response.status}`);
    const targets = [...text.matchAll(/<a [^>]*href="((?:\/docs|#)[^"]*)"/g)];
    links.push(...targets.map(([, target]) => ({ from: url.pathname, url: new URL(target, url) })));
  }
  if (url.hash && !pages.get(url.pathname).includes(` id="${url.hash.slice(1)}"`)) faults.push(`${from}: no ${url.pathname}${url.hash}`);
}

for (const file of readdirSync(new URL('../../docs', import.meta.url), { recursive: true })) {
  const isPage = /\.md$|^examples\/|\.yaml$/.test(file) && file !== 'README.md';
  if (isPage && !pages.has(`/docs/${file.replace(/^\w+\/(.*)\.md$/, '$1')}`)) faults.push(`no link leads to docs/${file}`);
}

for (const [call] of readFileSync(`${CONSOLE}/routes`, 'utf8').matchAll(/^\w+ \/api\/\S+/gm)) {
  if (!pages.get('/docs/api-reference').includes(`<code>${call}</code>`)) faults.push(`the reference lacks ${call}`);
}

console.log([...faults, `${links.length} links on ${pages.size} pages`].join('\n'));
process.exitCode = faults.length ? 1 : 0;
