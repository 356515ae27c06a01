// Prints results as TAP, which is what tests/run counts.
import { stripVTControlCharacters } from 'node:util';

function comment(text) {
  console.log(stripVTControlCharacters(String(text)).trimEnd().replace(/^/gm, '# '));
}

export default class TapReporter {
  count = 0;

  onTestEnd(test, result) {
    const skipped = result.status === 'skipped';
    const verdict = skipped || result.status === test.expectedStatus ? 'ok' : 'not ok';
    console.log(`${verdict} ${++this.count} ${test.title} in ${result.duration}ms${skipped ? ' # skip' : ''}`);
    result.errors.forEach((error) => this.onError(error));
    for (const { name, path, body } of result.attachments) comment(`${name}: ${path ?? body}`);
  }

  onError(error) {
    comment([error.stack ?? error.message ?? error.value, error.snippet ?? ''].join('\n'));
  }

  onStdOut(chunk) {
    comment(chunk);
  }

  onStdErr(chunk) {
    comment(chunk);
  }

  printsToStdio() {
    return true;
  }
}
