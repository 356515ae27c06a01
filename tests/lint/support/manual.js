// Refuses broken links in README.md, CHANGELOG.md and docs/, links from the console to pages or headings that the manual
// lacks, pages that the table of contents leaves out, and what the console cannot show.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const CONTENTS = 'docs/README.md';
const OPENAPI = 'docs/openapi.yaml';

const anchorOf = (title) => title.toLowerCase().replace(/&\w+;|[^\w -]/g, '').replaceAll(' ', '-');

function filesIn(folder, ending) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  return names.filter((name) => name.endsWith(ending)).map((name) => join(folder, name));
}

function report(path, line, fault) {
  console.log(`${path}:${line}: ${fault}`);
  process.exitCode = 1;
}

function read(path) {
  const xml = execFileSync('cmark-gfm', ['--to', 'xml', '--sourcepos', '--extension', 'table', path], { encoding: 'utf8' });
  const anchors = new Set();
  for (const [, heading] of xml.matchAll(/<heading [^>]*>(.*?)<\/heading>/gs)) {
    const title = [...heading.matchAll(/<(?:text|code) [^>]*>([^<]*)/g)].map(([, text]) => text).join('');
    const anchor = anchorOf(title);
    let unique = anchor;
    for (let repeat = 1; anchors.has(unique); repeat++) unique = `${anchor}-${repeat}`;
    anchors.add(unique);
  }
  const nodes = [...xml.matchAll(/<(link|image|html_block|html_inline) sourcepos="(\d+)[^"]*"(?: destination="([^"]*)")?/g)];
  return { anchors, nodes: nodes.map(([, kind, line, target]) => ({ kind, line, target })) };
}

const pages = new Map(['README.md', 'CHANGELOG.md', ...filesIn('docs', '.md')].filter(existsSync).map((path) => [path, read(path)]));

const references = new Map(pages);
if (existsSync(OPENAPI)) {
  // In the console, the reference has a heading for each tag.
  const tags = [...readFileSync(OPENAPI, 'utf8').matchAll(/^ +tags: \[(.+)\]$/gm)];
  references.set(OPENAPI, { anchors: new Set(tags.map(([, tag]) => anchorOf(tag))) });
}

function checkLink(path, line, file, anchor) {
  if (!existsSync(file)) report(path, line, `there is no ${file}`);
  else if (anchor && !references.get(file)?.anchors.has(anchor)) report(path, line, `${file} has no heading for #${anchor}`);
}

// A page's address in the console is its file's name, without the folder.
const fileOf = (name) => [...pages.keys()].find((path) => path.startsWith('docs/') && path.endsWith(`/${name}.md`)) ?? `docs/${name}.md`;

const listed = new Set(pages.get(CONTENTS)?.nodes.map(({ target }) => `docs/${target}`));
for (const [path, { nodes }] of pages) {
  const isInManual = path.startsWith('docs/');
  if (isInManual && path !== CONTENTS && !listed.has(path)) report(path, 1, `add this page to ${CONTENTS}`);
  if (isInManual && fileOf(basename(path, '.md')) !== path) report(path, 1, 'another page has this name');
  for (const { kind, line, target } of nodes) {
    if (isInManual && kind !== 'link') report(path, line, 'the console shows neither images nor raw HTML');
    if (target === undefined || /^https?:/.test(target)) continue;
    const [file, anchor] = target.split('#');
    checkLink(path, line, file ? join(dirname(path), file) : path, anchor);
  }
}

for (const path of [...filesIn('templates/console', '.cs'), ...filesIn('webapp', '.c')]) {
  readFileSync(path, 'utf8').split('\n').forEach((text, index) => {
    for (const [, name, anchor] of text.matchAll(/"\/docs\/([\w-]+)(?:#([^"]*))?"/g)) {
      checkLink(path, index + 1, name === 'api-reference' ? OPENAPI : fileOf(name), anchor);
    }
  });
}
