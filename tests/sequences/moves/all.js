// The repertoire. A move is a row in one of these tables:
//
//   name     one word
//   weight   how likely it is, beside the others: a number, or (world) => number
//   draw     (world, random) => its arguments as plain data, or nothing where it does not apply just now
//   run      (world, arguments) => does it, and records in `world` what may or must follow
//
// A replay gives `run` the recorded arguments, also where the job or the worker that they name is no longer there.
import {CONFIGURATION_MOVES} from './configuration.js';
import {FAULT_MOVES} from './faults.js';
import {HEAD_MOVES} from './heads.js';
import {JOB_CONTROL_MOVES} from './job-controls.js';
import {JOB_MOVES} from './jobs.js';
import {MEMBER_MOVES} from './members.js';
import {REPAIR_MOVES} from './repairs.js';
import {ROOT_MOVES} from './root.js';
import {UPKEEP_MOVES} from './upkeep.js';
import {WORKER_MOVES} from './workers.js';

const PEOPLES_MOVES = [...JOB_MOVES, ...ROOT_MOVES ];
const SLOW_MOVES = [...REPAIR_MOVES, ...HEAD_MOVES ];
const CHANGES = [
    ...WORKER_MOVES,
    ...CONFIGURATION_MOVES,
    ...UPKEEP_MOVES,
    ...MEMBER_MOVES,
    ...JOB_CONTROL_MOVES,
    ...FAULT_MOVES,
    ...SLOW_MOVES,
];
const MOVES = [...PEOPLES_MOVES, ...CHANGES ];
const FAVOUR_FACTOR = 15;

// A change proves little on a cluster that has nothing to lose.
function weightOf(move, world) {
    const weight = typeof move.weight === 'function' ? move.weight(world) : move.weight;
    const isBare = !world.liveJobs.some((job) => job.holdsNodes) || !world.handMade.length;
    return isBare && CHANGES.includes(move) ? weight / 5 : weight;
}

export function drawStep(world, random, {isQuick, favour}) {
    const biasOf = (move) => {
        if (isQuick && SLOW_MOVES.includes(move))
            return 0;
        return favour && new RegExp(favour).test(move.name) ? FAVOUR_FACTOR : 1;
    };
    for (;;) {
        const move = random.pick(MOVES, (candidate) => weightOf(candidate, world) * biasOf(candidate));
        const args = move.draw(world, random);
        if (args)
            return {name : move.name, args};
    }
}

export function moveNamed(name) {
    const move = MOVES.find((candidate) => candidate.name === name);
    if (!move)
        throw new Error(`There is no move named ${name}`);
    return move;
}
