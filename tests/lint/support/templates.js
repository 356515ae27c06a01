// Refuses what would let text reach a page unescaped, or what the Content-Security-Policy would block.
import { readFileSync } from 'node:fs';

// A list of what is safe: ClearSilver has many ways to raw output (uvar, alt, name, lvar, evar, linclude, escape).
const SAFE_COMMANDS = new Set(['var', 'if', 'elif', 'elseif', 'else', 'each', 'loop', 'with', 'def', 'call']);
const DIRECTIVE = /<\?cs\s+([\s\S]*?)\?>/gi;
const TAG = /<[a-z][\w-]*(?:"[^"]*"|'[^']*'|[^'">])*>/gi;
const PRINTED = '\u0001';

/** Each rule sees a tag with its double-quoted values emptied. */
const TAG_RULES = [
  [/=\s*[^"\s]/, 'an attribute value without double quotes'],
  [new RegExp(PRINTED), 'a variable in a tag, outside a quoted value'],
  [/\son[a-z]+\s*=/i, 'an inline event handler'],
  [/\sstyle\s*=|^<style\b/i, 'an inline style'],
  [/^<script\b(?![^>]*\ssrc=)/i, 'an inline script'],
];

function directiveFault(directive) {
  const [, command, mark] = /^\/?(#|\w*)(.?)/s.exec(directive);
  if (command === '#') return undefined;
  if (command === 'include') {
    return /^include!\s*"[^"]+"\s*$/.test(directive) ? undefined : 'write include! with a quoted path: include is silent';
  }
  if (command === 'set') return 'a view is read-only: set the value in the handler';
  if (!SAFE_COMMANDS.has(command)) return `"${command}${mark.trim()}" is not one of the commands that escape their output`;
  const expression = directive.replace(/"[^"]*"/g, '""');
  if (/(_escape|_validate|html_strip|text_html)\s*\(/.test(expression)) return 'an escape function turns escaping off';
  return undefined;
}

function* faultsIn(source) {
  for (const match of source.matchAll(DIRECTIVE)) {
    const fault = directiveFault(match[1]);
    if (fault) yield [match.index, fault];
  }
  // Directives are blanked to their own length, so that offsets still name the right line.
  const html = source.replace(DIRECTIVE, (whole, directive) =>
    (/^var\b/.test(directive) ? PRINTED : '').padEnd(whole.length),
  );
  for (const match of html.matchAll(new RegExp(`</?${PRINTED}`, 'g'))) yield [match.index, 'a variable as a tag name'];
  for (const match of html.matchAll(TAG)) {
    const bare = match[0].replace(/"[^"]*"/g, '""');
    for (const [pattern, fault] of TAG_RULES) {
      if (pattern.test(bare)) yield [match.index, fault];
    }
  }
}

for (const path of process.argv.slice(2)) {
  const source = readFileSync(path, 'utf8');
  for (const [offset, fault] of faultsIn(source)) {
    console.log(`${path}:${source.slice(0, offset).split('\n').length}: ${fault}`);
    process.exitCode = 1;
  }
}
