// 5. A repair gets on unless a job or a person is in its way, no job runs twice at once, and no id is given twice.
import {CLUSTER} from '../support/console.js';
import {eventually} from '../support/finding.js';

const PATIENCE_SECONDS = 300;

export const awaitsPerson = ({state}) => ['asking', 'attention'].includes(state);

export async function approve(world, {id, node, note}) {
    const {refusal} = await world.drover.call('POST', `${CLUSTER}/incidents/${id}/approve`, {});
    world.note(refusal ? `Refused: ${refusal}` : `Approved for ${node}: ${note}`);
}

function hasReasonToWait(world, incident) {
    const {flags, reason} = world.slurm.nodes.get(incident.node) ?? {flags : []};
    if (incident.state === 'attention')
        return /three days|in a day/.test(incident.note);
    if (incident.state === 'asking')
        return flags.includes('MAINTENANCE') || (reason && !reason.startsWith('Drover: '));
    const isBlocked = world.jobsOn(incident.node).length || world.operations.unfinished.length;
    return incident.state === 'repairing' && flags.includes('DRAIN') && incident.note?.startsWith('It waits') &&
           isBlocked;
}

// Returns once every repair has ended or waits with reason, and sets `world.incidents` to the latter.
export function restRepairs(world) {
    return eventually(PATIENCE_SECONDS, async () => {
        const before = world.incidents;
        world.incidents = await world.drover.list(`${CLUSTER}/incidents?state=open`);
        for (const {id} of before.filter(({id}) => !world.incidents.some((open) => open.id === id))) {
            const {node, outcome} = await world.drover.get(`${CLUSTER}/incidents/${id}`);
            world.note(`${node} was ${outcome}`);
        }
        if (!world.incidents.length)
            return [];
        await world.operations.update();
        await world.look();
        return world.incidents.filter((incident) => !hasReasonToWait(world, incident))
            .map(({node, state, note}) => `The incident of ${node} is ${state}, and nothing is in its way: ${note}`);
    });
}

export function recordId(world, number, name) {
    const first = world.namesById.get(number) ?? name;
    world.namesById.set(number, first);
    return first !== name && `The id ${number} was given to ${first}, and again to ${name}`;
}

export function doubledJobs(world) {
    return [
        ...world.slurm.ranTwice.map((number) => `Job ${number} has run twice at once`),
        ...world.slurm.queue.map(({number, name}) => recordId(world, number, name)),
    ].filter(Boolean);
}
