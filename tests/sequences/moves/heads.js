// Reboot and Replace of the controller and the login node, alive or destroyed.
import {recordId} from '../invariants/repairs.js';
import {CLUSTER} from '../support/console.js';
import {eventually} from '../support/finding.js';
import {saveSlurmState} from '../support/kill.js';
import {drawMishap} from '../support/operations.js';

const SUBMIT_LAST_JOB = 'sbatch --parsable --hold --job-name=last --chdir=/ --wrap true';

function drawKill(random) {
    const mishap = drawMishap(random);
    return mishap && {...mishap, what : 'runner'};
}

const confirm = (world, node, action, body, terms) =>
    world.operations.confirm('POST', `${CLUSTER}/nodes/${node}/${action}`, body, terms);

function onController(action) {
    return {
        name : `${action}-controller`,
        weight : 1,
        draw : (world, random) => ({mishap : drawKill(random)}),
        run : (world, {mishap}) => confirm(world, 'controller', action, {}, {mishap}),
    };
}

function onLogin(action) {
    const waitsFor = (job) => job.isInteractive;
    return {
        name : `${action}-login`,
        weight : 0.7,
        draw : (world, random) => ({when : random.pick([ 'now', 'wait' ]), mishap : drawKill(random)}),
        async run(world, {when, mishap}) {
            const now = when === 'now';
            if (!(await confirm(world, 'login', action, {when}, {now, mishap, waitsFor})) || !now)
                return;
            await world.operations.rest();
            await eventually(120, async () => {
                await world.look('queue');
                return world.liveJobs.filter(waitsFor).map(({id}) => `Job ${id} has outlived its srun or salloc`);
            });
        },
    };
}

async function awaitCopy(world) {
    await saveSlurmState(world);
    const savedAt = Date.now();
    await eventually(120, async () => {
        const {state_copy} = (await world.drover.get(`${CLUSTER}/nodes`)).controller;
        return !(Date.parse(state_copy?.current_at) > savedAt) && `The copy is not current: ${state_copy?.fault}`;
    });
}

export const HEAD_MOVES = [
    onController('reboot'),
    onController('replace'),
    onLogin('reboot'),
    onLogin('replace'),
    {
        name : 'fault-lost-controller',
        weight : (world) => (world.operations.unfinished.length ? 0 : 1),
        draw : (world, random) => ({mishap : drawKill(random)}),
        // The copy has all but the last job, whose id must not be given again.
        async run(world, {mishap}) {
            await awaitCopy(world);
            const last = await world.drover.shell('login', SUBMIT_LAST_JOB).catch(() => undefined);
            if (last)
                recordId(world, last, 'last');
            await world.drover.fail('controller', 'lost');
            const {operation} = await world.drover.demand('POST', `${CLUSTER}/nodes/controller/replace`, {});
            await world.operations.followUnpreviewed(operation, {mishap});
            await world.operations.rest();
            await world.type('scancel --name=last');
        },
    },
];
