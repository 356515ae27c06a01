// One sequence of moves on a cluster of its own, with the invariants checked after each. Prints TAP.
//
//   search.js seed-N   STEPS moves that the seed draws, on IMAGE
//   search.js sample   the short sequence of `make test`
//   search.js replay   the steps in the file REPLAY
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs';

import {check} from './invariants/all.js';
import {drawStep, moveNamed} from './moves/all.js';
import {CLOSING_MOVES} from './moves/closing.js';
import {Console} from './support/console.js';
import {Random} from './support/random.js';
import {World} from './support/world.js';

// The first is the one that Update Image can leave, and in two steps takes to the last.
const IMAGES = [ 'v2-slurm24.11-debian13', 'v1-slurm22.05-debian12', 'v3-slurm26.05-debian14' ];
const SAMPLE = {
    seed : 3,
    length : 13,
    isQuick : true,
    image : process.env.IMAGE || IMAGES[2]
};

// A plan's `stepAt` draws from the seed and the step's number alone, so a step that turns out differently in
// another run does not change the dice of those after it.
function seededPlan({seed, length, image, isQuick, favour}) {
    return {
        title : `seed ${seed}`,
        command : isQuick ? 'tests/run tests/sequences/sample'
                          : `make test-sequences SEED=${seed} STEPS=${length} IMAGE=${image}${
                                favour ? ` FAVOUR='${favour}'` : ''}`,
        image,
        length,
        stepAt : (world, number) => drawStep(world, new Random(`${seed} ${number}`), {isQuick, favour}),
    };
}

// The file has the image, and then a line for each step: the move's name and its arguments as JSON.
function recordedPlan(file) {
    const [image, ...lines] = readFileSync(file, 'utf8').trim().split('\n');
    const steps =
        lines.map((line) => line.match(/^(\S+) (.*)/)).map(([, name, json ]) => ({name, args : JSON.parse(json)}));
    return {
        title : 'replay',
        command : `make test-sequences REPLAY=${file}`,
        image,
        length : steps.length,
        stepAt : (world, number) => steps[number - 1],
    };
}

function planNamed(name) {
    const {FAVOUR, IMAGE, REPLAY, STEPS} = process.env;
    if (name === 'sample')
        return seededPlan(SAMPLE);
    if (name === 'replay')
        return recordedPlan(REPLAY);
    const seed = Number(name.replace('seed-', ''));
    return seededPlan(
        {seed, length : Number(STEPS || 50), image : IMAGE || IMAGES[seed % IMAGES.length], favour : FAVOUR});
}

const lineOf = (step) => `${step.name} ${JSON.stringify(step.args)}`;
const comment = (text) => console.log(text.replace(/^/gm, '# '));

function explain(plan, steps, error) {
    const file = `build/sequences/${plan.title.replace(' ', '-')}.steps`;
    mkdirSync('build/sequences', {recursive : true});
    writeFileSync(file, [ plan.image, ...steps.map(lineOf), '' ].join('\n'));
    comment(error.isFinding ? error.message : error.stack);
    comment(`To run it again: ${plan.command}`);
    comment(`To replay exactly the steps above: make test-sequences REPLAY=${file}`);
}

async function take(world, number, title, action) {
    const began = Date.now();
    let verdict = 'not ok';
    try {
        await action();
        await check(world);
        verdict = 'ok';
    } finally {
        console.log(`${verdict} ${number} ${title} in ${Date.now() - began} ms`);
        world.notes.splice(0).forEach((note) => comment(`  ${note}`));
    }
}

async function follow(plan, world, steps) {
    const began = Date.now();
    for (let number = 1; number <= plan.length; number++) {
        world.step = number;
        const step = plan.stepAt(world, number);
        steps.push(step);
        await take(world, number, lineOf(step), () => moveNamed(step.name).run(world, step.args));
    }
    comment(`note: ${plan.title} on ${plan.image}, ${((Date.now() - began) / plan.length / 1000).toFixed(1)} s a step`);
    for (const move of CLOSING_MOVES)
        await take(world, ++world.step, move.name, () => move.run(world));
    console.log(`1..${world.step}`);
}

const plan = planNamed(process.argv[2]);
const steps = [];
const drover = await Console.start();
try {
    comment(`${plan.title} on ${plan.image}`);
    const world = await World.create(drover, plan.image);
    await check(world);
    world.notes = [];
    await follow(plan, world, steps);
} catch (error) {
    explain(plan, steps, error);
    process.exitCode = 1;
} finally {
    if (process.env.KEEP && process.exitCode)
        comment(`The console stays, in ${drover.folder}`);
    else
        await drover.remove();
}
