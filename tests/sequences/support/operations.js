// Drover's operations as the search follows them: previewed, confirmed, interrupted, waited for and judged.
import {setTimeout as sleep} from 'node:timers/promises';

import {CLUSTER} from './console.js';
import {eventually, Finding} from './finding.js';
import {killService} from './kill.js';

const PATIENCE_SECONDS = 300;
// An operation stops, and says so, where it finds more to lose than there was at its preview.
const UNNAMED_LOSS = 'which the preview did not name';
const ENDED = [ 'succeeded', 'failed', 'cancelled' ];

// The dry runs of the actions, of Reboot Node and of Configure each have their own shape.
function previewIn(answer) {
    const {jobs = answer.leaving?.jobs ?? [], warnings = [], vacated = [], job_count} =
        answer.preview?.id ? answer.preview : answer;
    return {jobs : jobs.map((job) => job.id), warnings, vacated, isCutShort : job_count > jobs.length};
}

function describe(operation) {
    const outputs = operation.steps.flatMap((step) => step.outputs).filter((output) => output.exit_code);
    const lines = outputs.map(({node, output}) => `${node}: ${output.trim().split('\n').slice(-8).join('\n')}`);
    return [ `"${operation.title}" failed: ${operation.error}`, ...lines ].join('\n');
}

// Something to happen in the course of an operation: once the share `at` of its steps are done, and `ms` later.
export function drawMishap(random) {
    const what = random.pick([ 'cancel', 'cancel', 'cancel', 'runner', 'runner', 'slurmdbd', 'mariadb' ]);
    return random.chance(0.3) ? {what, at : random.between(0, 9) / 10, ms : random.between(0, 400)} : undefined;
}

export class Operations {
    // One for each operation that was asked for: its `terms` (see `confirm`), `id`, `state` and `preview`. `isOpen`
    // holds until the check after its end, and `isStruck` once a process was killed under it.
    all = [];

    constructor(world) {
        this.world = world;
        this.drover = world.drover;
    }

    get open() {
        return this.all.filter((operation) => operation.isOpen);
    }

    get unfinished() {
        return this.all.filter((operation) => !ENDED.includes(operation.state));
    }

    get retryable() {
        return this.all.filter((operation) => operation.state === 'cancelled' && !operation.isRetried);
    }

    // Takes the dry run, and then makes the call. Gives the answer, or undefined where it is refused. The terms:
    //   mishap      from drawMishap
    //   now         the jobs that the preview names may end
    //   waitsFor    (job, preview) => the operation may wait while this job is there
    //   replaces    the worker that is missing from Slurm until it has succeeded
    //   deletes     the partition that queued jobs may lose
    //   refusal     it must fail, with an error that matches
    async confirm(method, path, body, terms = {}) {
        const dryRun = await this.dryRun(method, path, body, terms);
        const preview = previewIn(dryRun);
        if (terms.now && preview.isCutShort)
            return this.world.note('Not confirmed: the preview names only some of the jobs');
        const answer = dryRun.refusal ? dryRun : await this.drover.call(method, path, body);
        if (answer.refusal)
            return this.world.note(`Refused: ${answer.refusal}`);
        if (terms.now)
            this.world.note(`The preview names ${preview.jobs.join(' ') || 'no job'}`);
        if (answer.operation)
            await this.follow({id : answer.operation, terms, preview}, terms.mishap);
        return answer;
    }

    // A job that starts while the preview is on its way cannot be in it. So where one might, and does, it is taken
    // again.
    async dryRun(method, path, body, {now}) {
        const {world} = this;
        const runningJobs = () => `${world.liveJobs.filter((job) => job.holdsNodes).map((job) => job.id)}`;
        const mightStart = now && world.liveJobs.some((job) => job.state === 'PENDING' && !job.isHeld);
        for (;;) {
            const before = runningJobs();
            if (mightStart)
                await world.askForSnapshots();
            await world.awaitSnapshot();
            const answer = await this.drover.call(method, `${path}?dry_run=true`, body);
            if (mightStart)
                await world.look('queue');
            if (runningJobs() === before)
                return answer;
        }
    }

    async follow(operation, mishap) {
        this.all = this.all.filter((other) => other.id !== operation.id);
        this.all.push(Object.assign(operation, {state : 'queued', isOpen : true}));
        if (mishap)
            await this.interrupt(operation, mishap);
    }

    followUnpreviewed(id, terms) {
        return this.follow({id, terms, preview : previewIn({})}, terms.mishap);
    }

    async interrupt(operation, {what, at, ms}) {
        await eventually(PATIENCE_SECONDS, async () => {
            const {state, steps, title} = await this.drover.get(`/operations/${operation.id}`);
            const done = steps.filter((step) => step.finished_at).length;
            const isEarly = state === 'queued' || (state === 'running' && done < Math.floor(at * steps.length));
            return isEarly && `"${title}" does not get on`;
        });
        await sleep(ms);
        if (what === 'cancel')
            return this.cancel(operation);
        this.expectTrouble();
        if (what === 'runner')
            await this.drover.killRunner();
        else
            await killService(this.world, 'controller', what);
    }

    expectTrouble() {
        for (const operation of this.unfinished)
            operation.isStruck = true;
    }

    async cancel(operation) {
        const {refusal} = await this.drover.call('POST', `/operations/${operation.id}/cancel`, {});
        if (refusal)
            this.world.note(`Cancel was refused: ${refusal}`);
        else
            operation.isCancelling = true;
    }

    // Gives the refusal, if any. The first preview holds.
    async retry(operation) {
        const path = `/operations/${operation.id}/retry`;
        const dryRun = await this.dryRun('POST', path, {}, operation.terms);
        const answer = dryRun.refusal ? dryRun : await this.drover.call('POST', path, {});
        operation.isRetried = true;
        if (answer.refusal)
            return answer.refusal;
        await this.follow({id : answer.operation, terms : operation.terms, preview : operation.preview});
    }

    // Also takes in the operations that Drover has started by itself, or for a call that does not name them.
    async update() {
        for (const {id, kind, title, state} of (await this.drover.list(`${CLUSTER}/operations`)).reverse()) {
            const replaces = title.match(/^Replace (\S+) to repair it/)?.[1];
            if (!this.all.some((known) => known.id === id))
                await this.followUnpreviewed(id, {replaces});
            const operation = this.all.find((known) => known.id === id);
            if (ENDED.includes(state) && state !== operation.state)
                this.world.note(`"${title}" ${state}`);
            Object.assign(operation, {kind, title, state});
        }
    }

    hasReasonToWait({state, terms, preview, isCancelling}) {
        return state === 'waiting' && !isCancelling &&
               this.world.liveJobs.some((job) => terms.waitsFor?.(job, preview));
    }

    // Returns once every operation has ended, or waits for a job that is really there.
    rest() {
        return eventually(PATIENCE_SECONDS, async () => {
            await this.update();
            if (this.unfinished.length && this.unfinished.every(({state}) => state === 'waiting'))
                await this.world.look('queue');
            const restless = this.unfinished.filter((operation) => !this.hasReasonToWait(operation));
            return restless.map(({title, state}) => `"${title}" is ${state}, and no job is in its way`);
        });
    }

    // A failure needs a cause, and Retry must then lead on. True where it has retried.
    async judge() {
        for (const operation of this.open.filter(({isJudged, state}) => !isJudged && ENDED.includes(state))) {
            const {state, terms, title, isStruck} = operation;
            operation.isJudged = true;
            if (state === 'succeeded' && terms.refusal)
                throw new Finding(`"${title}" should have been refused`);
            if (state === 'cancelled' && !operation.isCancelling)
                this.world.note(`Drover itself cancelled "${title}"`);
            if (state !== 'failed')
                continue;
            const failure = describe(await this.drover.get(`/operations/${operation.id}`));
            if (terms.refusal?.test(failure))
                continue;
            if (failure.includes(UNNAMED_LOSS)) {
                this.world.note(failure);
                continue;
            }
            if (!isStruck)
                throw new Finding(`No process was killed under it, but ${failure}`);
            this.world.note(failure);
            await this.world.look();
            const refusal = await this.retry(operation);
            const isTakenOver = this.all.some(({id, kind}) => kind === operation.kind && id > operation.id);
            if (refusal && !isTakenOver)
                throw new Finding(`Retry of "${title}" was refused: ${refusal}`);
            return true;
        }
        return false;
    }

    // After a check: what these were allowed to do, they have done.
    closeEnded() {
        for (const operation of this.open)
            operation.isOpen = !operation.isJudged;
    }
}
