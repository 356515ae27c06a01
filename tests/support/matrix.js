// Tries every route of `drover routes` on the rows of matrix.sql. Prints each fault, and fails if there is one.
//
//   matrix.js CHECK   with URL, DATABASE, and the files `routes` and `things` in CONSOLE
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

import { fillPattern } from './things.js';

const { URL: BASE, CONSOLE, DATABASE } = process.env;
const LEVELS = ['public', 'signed-in', 'viewer', 'researcher', 'admin', 'operator'];
const USERS = { viewer: 'marked-viewer', researcher: 'marked-researcher', admin: 'marked-admin', operator: 'operator1' };
const COOKIE = `drover_session_${createHash('sha256').update(BASE).digest('hex').slice(0, 8)}`;

// Looking at a cluster is noted, to pace its collector, and a job's page queues a task that reads its output. A notice
// and a remembered answer change nothing either.
const DIGESTS = `select tablename, query_to_xml(format('select md5(string_agg(t::text, '''' order by t::text)) from %s t',
  case tablename when 'sessions' then '(select id, expires_at from sessions)'
  when 'tasks' then '(select * from tasks where changes)' else tablename end), true, true, '')
  from pg_tables where schemaname = current_schema and tablename not in ('cluster_viewers', 'submissions')`;

const things = JSON.parse(readFileSync(`${CONSOLE}/things`, 'utf8'));
const routes = readFileSync(`${CONSOLE}/routes`, 'utf8').trim().split('\n').map((line) => {
  const [method, pattern, access] = line.split(' ');
  const parameters = pattern.split('{').length - 1;
  return { method, pattern, level: LEVELS.indexOf(access), parameters, isApi: /^\/(api\/|metrics$)/.test(pattern) };
});
const guarded = routes.filter(({ level }) => level > 0);
const inProject = (route) => route.pattern.includes('{project}');
const isPersonal = (route) => route.pattern.includes('/account/tokens/{');
const faults = [];
let requests = 0;

function digests() {
  const rows = execFileSync('psql', ['-XqAt0', '--command', DIGESTS, DATABASE], { encoding: 'utf8' });
  return new Map(rows.split('\0').filter(Boolean).map((row) => row.split('|')));
}

const changedSince = (before) => [...digests()].filter(([table, digest]) => before.get(table) !== digest).map(([table]) => table);

const fill = ({ pattern }, own) => fillPattern(pattern, things, own);

async function send(route, user, path) {
  const headers = route.isApi ? { Authorization: `Bearer secret-${user}` } : { Cookie: `${COOKIE}=secret-${user}` };
  const form = route.isApi ? '{}' : new URLSearchParams({ csrf_token: 'csrf', acknowledge: 'yes' });
  const body = route.method === 'GET' ? undefined : form;
  const response = await fetch(BASE + path, { method: route.method, headers: user ? headers : {}, body, redirect: 'manual' });
  requests++;
  return { status: response.status, text: `${response.headers.get('location')} ${await response.text()}` };
}

/** An answer may repeat what its request's path said, and no other marker. */
async function expectAnswer(route, user, { own, accepts, hides, query = '' }) {
  const { path, values } = fill(route, own);
  const { status, text } = await send(route, user, path + query);
  const what = `${route.method} ${path} as ${user ?? 'nobody'}`;
  if (!accepts(status)) faults.push(`${what} gave ${status}`);
  const said = new Set(values);
  const leak = text.match(/\b(marked|restricted)-[a-z]+/g)?.find((word) => hides.test(word) && !said.has(word));
  if (leak) faults.push(`${what} shows ${leak}`);
}

const only = (expected) => (status) => status === expected;
const works = (status) => status < 500 && status !== 401 && status !== 429;
const ALL = /./;
const RESTRICTED = /^restricted/;

async function tryAsRole(role, route) {
  const isOperator = role === 'operator';
  const hides = isOperator ? /^$/ : RESTRICTED;
  if (route.level > LEVELS.indexOf(role)) return expectAnswer(route, USERS[role], { accepts: only(403), hides });
  if (isPersonal(route) && !isOperator) return expectAnswer(route, USERS[role], { accepts: only(404), hides });
  // That an operator finds everything shows that the others' refusals are not owed to a wrong address.
  const accepts = (status) => works(status) && !(isOperator && status === 404);
  if (route.method === 'GET') return expectAnswer(route, USERS[role], { accepts, hides });
  if (route.isApi) return expectAnswer(route, USERS[role], { accepts, hides, query: '?dry_run=true' });
}

async function tryAsOutsider(route) {
  const expect = (own, accepts) => expectAnswer(route, 'other-admin', { own, accepts, hides: ALL });
  const forOperators = LEVELS[route.level] === 'operator';
  if (inProject(route) || isPersonal(route)) await expect(0, only(404));
  else if (forOperators) await expect(0, only(403));
  // Their own project, cluster or group, with somebody else's things below it.
  for (let own = 1; inProject(route) && own < route.parameters; own++) await expect(own, only(forOperators ? 403 : 404));
  if (route.method === 'GET' && !forOperators) await expect(route.parameters, works);
}

function tryAsNobody(route) {
  const refusal = !route.isApi && route.method === 'GET' ? 303 : 401;
  return expectAnswer(route, undefined, { accepts: route.level > 0 ? only(refusal) : (status) => status < 500, hides: ALL });
}

async function expectNoChange(list, attempt) {
  const before = digests();
  for (const route of list) await attempt(route);
  const changed = changedSince(before);
  if (changed.length) faults.push(`these tables changed: ${changed.join(', ')}`);
}

// The requests are empty, so this reaches the changes that need no fields. What ends things goes last.
async function expectChangesAudited() {
  const rank = ({ method, pattern }) => (pattern === '/sign-out' ? 2 : Number(method === 'DELETE' || /delete|remove/.test(pattern)));
  let before = digests();
  let changes = 0;
  for (const route of guarded.filter(({ method }) => method !== 'GET').sort((a, b) => rank(a) - rank(b))) {
    const { status } = await send(route, USERS.operator, fill(route).path);
    if (status >= 500) faults.push(`${route.method} ${route.pattern} gave ${status}`);
    if (status >= 400) continue;
    const changed = changedSince(before);
    // Asking for a volume's health is a look, though it is queued in the volume's row. So is closing one's own banner.
    const isLook = /volumes\/[^/]+\/check$|\/dismiss$/.test(route.pattern);
    if (changed.length && !isLook && !changed.includes('audit_log')) faults.push(`${route.method} ${route.pattern} changed ${changed} unrecorded`);
    changes += Number(changed.length > 0);
    before = digests();
  }
  if (!changes) faults.push('no request changed anything, so the digests prove nothing');
}

const [check] = process.argv.slice(2);
if (check === 'nobody') await expectNoChange(routes, tryAsNobody);
else if (check === 'outsider') await expectNoChange(guarded, tryAsOutsider);
else if (check === 'audit') await expectChangesAudited();
else await expectNoChange(guarded, (route) => tryAsRole(check, route));

console.log([...faults, `${requests} requests to ${routes.length} routes`].join('\n'));
process.exitCode = faults.length || !requests ? 1 : 0;
