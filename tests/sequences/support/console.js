// A throwaway console with one cluster, and the two ways to it: the API, and a root shell on each node.
import {execFile} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {resolve} from 'node:path';
import {promisify} from 'node:util';

import {Finding} from './finding.js';

export const CLUSTER = '/clusters/lab';
const CLUSTER_ID = '1';
const PROGRAM = process.env.DROVER_PROGRAM ?? resolve('build/drover');
const COMMAND_MS = 120_000;

async function output(program, args, options) {
    return (await promisify(execFile)(program, args, options)).stdout.trim();
}

export class Console {
    static async start() {
        const started = new Console();
        started.folder = await output('tests/support/console', [ 'new' ]);
        await output('tests/support/console', [ 'start', started.folder ]);
        started.url = readFileSync(`${started.folder}/url`, 'utf8').trim();
        started.token = await started.command('token', 'create', '--user', 'admin');
        return started;
    }

    remove() {
        return output('tests/support/console', [ 'remove', this.folder ]);
    }

    command(...args) {
        return output(PROGRAM, args,
                      {env : {...process.env, DROVER_HOME : `${this.folder}/home`}, timeout : COMMAND_MS});
    }

    // Runs a bash script as the node's root, without SSH. Rejects where it fails.
    shell(node, script, ...args) {
        return this.command(
            'local',
            'enter',
            CLUSTER_ID,
            node,
            'bash',
            '--norc',
            '-euo',
            'pipefail',
            '-c',
            script,
            'bash',
            ...args,
        );
    }

    // `how` is 'off' or 'lost'.
    fail(node, how) {
        return this.command('local', 'fail', CLUSTER_ID, node, how);
    }

    async machines() {
        const rows = (await this.command('local', 'list')).split('\n').slice(1);
        return rows.map((row) => row.split(/ +/)[1]);
    }

    // The answer's body, or `{refusal}` where the state or a field forbids the call and the answer says why.
    async call(method, path, body) {
        const answer = await fetch(`${this.url}/api/v1/projects/default${path}`, {
            method,
            headers : {Authorization : `Bearer ${this.token}`, 'Content-Type' : 'application/json'},
            body : body && JSON.stringify(body),
        });
        const text = await answer.text();
        if (answer.ok)
            return text ? JSON.parse(text) : {};
        if (![404, 409, 422].includes(answer.status))
            throw new Finding(`${method} ${path} gave ${answer.status}: ${text}`);
        const {detail, errors = []} = JSON.parse(text);
        return {refusal : [...new Set([ detail, ...errors.map((error) => error.message) ]) ].join(' ')};
    }

    // For a call that nothing should stand in the way of.
    async demand(method, path, body) {
        const answer = await this.call(method, path, body);
        if (answer.refusal)
            throw new Finding(`${method} ${path} was refused: ${answer.refusal}`);
        return answer;
    }

    get(path) {
        return this.demand('GET', path);
    }

    async list(path) {
        const page = await this.get(`${path}${path.includes('?') ? '&' : '?'}limit=500`);
        return page.items;
    }

    async newPublicKey(name) {
        await output('ssh-keygen', [ '-q', '-t', 'ed25519', '-N', '', '-C', name, '-f', `${this.folder}/${name}.key` ]);
        return this.publicKey(name);
    }

    publicKey(name) {
        return readFileSync(`${this.folder}/${name}.key.pub`, 'utf8').trim();
    }

    // Its supervisor starts another. False where the last one has yet to be replaced.
    async killRunner() {
        const [, runtime] = readFileSync(`${this.folder}/home/drover.conf`, 'utf8').match(/^runtime = (.*)/m);
        const [supervisor] = readFileSync(`${runtime}/drover.service`, 'utf8').split(' ');
        const runner = await output('pgrep', [ '--parent', supervisor, '--exact', 'drover-runner' ]).catch(() => '');
        return Boolean(runner) && process.kill(Number(runner), 'SIGKILL');
    }
}
