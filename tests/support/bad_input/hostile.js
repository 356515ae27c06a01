// The text that is put in every field, and how to tell that it stayed text.
export const { URL: BASE, TOKEN, CONSOLE, CANARY } = process.env;

const MARKUP = `'"><drover-x a="b">&amp;`;
/** Without spaces, which many fields refuse whatever else they take. */
export const WORD = `'"><drover-x>$(touch\${IFS}${CANARY})`;
export const LINE = `${MARKUP}';\`touch ${CANARY}\`;$(touch ${CANARY}) %s\\`;
export const LINES = `${LINE}\ntouch ${CANARY}\n=1+1`;

const ENTITIES = { '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#39;': "'", '&amp;': '&' };
export const unescaped = (html) => html.replace(/&(lt|gt|quot|#39|amp);/g, (entity) => ENTITIES[entity]);
export const hasLiveMarkup = (html) => /<drover-x|drover-x( a="b")?>|a="b/.test(html);

export const faults = [];

export function report(summary) {
  console.log([...new Set(faults), summary].join('\n'));
  process.exitCode = faults.length ? 1 : 0;
}
