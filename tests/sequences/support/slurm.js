// What Slurm says of itself. Nothing here shares code with Drover, so that the two can judge each other.
import {readFileSync} from 'node:fs';

const LOOK = readFileSync(new URL('look.sh', import.meta.url), 'utf8');
const OWN_PARTITIONS = [ 'drover-test', 'drover-check' ]; // hidden, for Drover's own jobs
const HOLDING = [ 'RUNNING', 'SUSPENDED', 'CONFIGURING', 'STOPPED', 'SIGNALING' ];

const present = (text) => ([ '(null)', 'N/A', '', undefined ].includes(text) ? undefined : text);

// "worker-[1-2,4]" as a list.
export function hostnames(hostlist) {
    return [...(present(hostlist) ?? '').matchAll(/([^,[]+)(?:\[([^\]]+)\])?/g) ].flatMap(
        ([, stem, ranges ]) => ranges ? numbersIn(ranges).map((number) => stem + number) : [ stem ],
    );
}

function numbersIn(ranges) {
    return ranges.split(',').flatMap((range) => {
        const [first, last = first] = range.split('-').map(Number);
        return Array.from({length : last - first + 1}, (_, index) => first + index);
    });
}

// Lines parted by "|", below a heading. Slurm's commands leave that out where they have had no answer.
function table([ heading, ...rows ]) {
    if (!heading?.includes('|'))
        throw new Error('Slurm gave no answer');
    const columns = heading.split('|');
    return rows.map((row) => Object.fromEntries(row.split('|').map((cell, index) => [columns[index], cell])));
}

// Lines of Key=Value, as a map by the first value.
function records(lines) {
    const pairsIn = (line) => line.split(/ +(?=[\w:/]+=)/).map((pair) => pair.trim().split(/=(.*)/).slice(0, 2));
    const all = lines.filter((line) => line.includes('=')).map(pairsIn);
    return new Map(all.map((pairs) => [pairs[0][1], Object.fromEntries(pairs)]));
}

// `key` is the job's name with its place in an array or a heterogeneous job, such as j7_2. A replay may give other ids.
function jobOf(row, launched) {
    const [id, name, state, restarts, nodes, partitions, user, batch, reason, reservation, number, requeue] =
        row.split('|');
    const isLaterPart = /\+[1-9]/.test(id);
    return {
        id,
        name,
        number,
        key : name + id.replace(/^\d+/, ''),
        state,
        restarts : Number(restarts),
        nodes : state === 'PENDING' ? [] : hostnames(nodes),
        partitions : partitions.split(',').sort(),
        user,
        reason,
        reservation : present(reservation),
        isInteractive : batch === '0',
        isRequeueable : batch !== '0' && requeue === '1',
        isHeld : state === 'PENDING' && reason.startsWith('JobHeld'),
        isLaunched : isLaterPart || launched.includes(`${number}.${restarts}`),
        holdsNodes : HOLDING.includes(state),
        isLive : state === 'PENDING' || HOLDING.includes(state),
    };
}

function nodeOf(record) {
    const [state, ...flags] = record.State.split('+');
    return {
        name : record.NodeName,
        state,
        flags,
        reason : record.Reason?.replace(/ \[[^\]]*\]$/, ''),
        features : present(record.AvailableFeatures)?.split(',') ?? [],
        activeFeatures : present(record.ActiveFeatures)?.split(',') ?? [],
        gpusInUse : Number(record.GresUsed?.match(/^gpu:(?:\w+:)?(\d+)/)?.[1] ?? 0),
        isRegistered : record.SlurmdStartTime !== 'None' && !flags.includes('NOT_RESPONDING'),
    };
}

// `extent` is as in look.sh. Rejects while the controller or accounting does not answer.
export async function lookAtSlurm(drover, extent) {
    const sections = (await drover.shell('login', LOOK, extent)).split(/^== /m).slice(1);
    const lines = sections.map((section) => section.split('\n').filter(Boolean));
    const parts = Object.fromEntries(lines.map(([ name, ...rest ]) => [name, rest]));
    const queue = table(parts.jobs).map((_, index) => jobOf(parts.jobs[index + 1], parts.launched));
    queue.sort((one, other) => one.key.localeCompare(other.key, 'en', {numeric : true}));
    if (extent === 'queue')
        return {queue};
    const nodes = [...records(parts.nodes) ].filter(([, record ]) => !record.State.startsWith('FUTURE'));
    return {
        queue,
        ranTwice : parts.launched.flatMap((file) => file.match(/^twice\.(\d+)/)?.[1] ?? []),
        nodes : new Map(nodes.sort().map(([ name, record ]) => [name, nodeOf(record)])),
        partitions : new Map([...records(parts.partitions) ].filter(([ name ]) => !OWN_PARTITIONS.includes(name))),
        reservations : records(parts.reservations),
        settings : new Map(parts.settings.map((line) => line.split(/ += /))),
        qos : new Map(table(parts.qos).map((row) => [row.Name, row])),
        associations : new Map(table(parts.associations).map((row) => [`${row.User}@${row.Account}`, row])),
        runs : table(parts.runs),
    };
}
