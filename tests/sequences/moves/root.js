// What the cluster's root does with scontrol and sacctmgr, of which Drover is told nothing.
import {isBeingReplaced} from '../invariants/hand-made.js';

const RESERVATION_TIMES = {
    now : [ 'StartTime=now', 'Flags=IGNORE_JOBS' ],
    future : [ 'StartTime=now+2days' ],
    maintenance : [ 'StartTime=now', 'Flags=MAINT,IGNORE_JOBS' ],
};

// The first of its kind is likely, and a third is not made.
const scarcity = (kind, weight) => (world) => weight * ([ 1, 0.15 ][world.madeByHand(kind).length] ?? 0);

// No preview can warn of what is made later, so root keeps off the workers that are on their way out.
function stayingWorkers(world) {
    const leaving =
        world.operations.unfinished.filter(({kind}) => kind === 'scale-down').flatMap(({preview}) => preview.vacated);
    const isHalfReplaced = (worker) => isBeingReplaced(world, worker) && !world.jobsOn(worker).length;
    return world.workers.filter((worker) => !leaving.includes(worker) && !isHalfReplaced(worker));
}

// `table` is where `world.slurm` has its record.
async function make(world, thing, table, ...command) {
    if (!(await world.type('"$@"', ...command)))
        return;
    await world.look();
    world.handMade.push({...thing, record : world.slurm[table].get(thing.name) ?? {}});
}

function removal(kind, key, isUsedBy) {
    return {
        name : `delete-own-${kind}`,
        weight : 0.7,
        draw(world, random) {
            const thing = random.pick(
                world.madeByHand(kind).filter(({name}) => !world.liveJobs.some((job) => isUsedBy(job, name))),
            );
            return thing && {name : thing.name};
        },
        async run(world, {name}) {
            if (await world.type('scontrol delete "$1"', `${key}=${name}`))
                world.forget((thing) => thing.name === name);
        },
    };
}

export function recordDrain(world, worker, reason) {
    forgetDrain(world, worker);
    world.handMade.push({kind : 'drain', name : worker, reason});
}

export function forgetDrain(world, worker) {
    // A job that starts on a broken worker before Drover has drained it again is turned away there.
    if (world.incidents.some(({node}) => node === worker))
        for (const job of world.liveJobs.filter(({state}) => state === 'PENDING'))
            world.meddledWith.add(job.key);
    world.forget(({kind, name}) => kind === 'drain' && name === worker);
}

export const ROOT_MOVES = [
    {
        name : 'own-partition',
        weight : scarcity('partition', 14),
        draw : (world, random) => ({
            name : `byhand${world.step}`,
            workers : random.chance(0.25) ? undefined : random.some(stayingWorkers(world)),
            options :
                random.some([ 'MaxTime=2-0', 'PriorityJobFactor=5', 'Hidden=YES', 'MaxNodes=3', 'DefaultTime=90' ]),
        }),
        run : (world, {name, workers, options}) => make(
            world,
            {kind : 'partition', name, workers},
            'partitions',
            'scontrol',
            'create',
            `PartitionName=${name}`,
            `Nodes=${workers ?? 'ALL'}`,
            ...options,
            ),
    },
    {
        name : 'own-reservation',
        weight : scarcity('reservation', 12),
        draw(world, random) {
            const taken = world.madeByHand('reservation').flatMap((thing) => thing.workers);
            const free = stayingWorkers(world).filter((worker) => !taken.includes(worker));
            // One stays unreserved, or hardly a job would run.
            const workers = random.some(free).slice(0, Math.min(2, free.length - 1));
            return (workers.length && {
                name : `window${world.step}`,
                workers,
                when : random.pick([ 'now', 'now', 'future', 'maintenance' ]),
            });
        },
        run : (world, {name, workers, when}) => make(
            world,
            {kind : 'reservation', name, workers},
            'reservations',
            'scontrol',
            'create',
            `ReservationName=${name}`,
            `Nodes=${workers}`,
            'Users=root',
            'Duration=1-0',
            ...RESERVATION_TIMES[when],
            ),
    },
    removal('partition', 'PartitionName', (job, name) => job.partitions.includes(name)),
    removal('reservation', 'ReservationName', (job, name) => job.reservation === name),
    {
        name : 'own-feature',
        weight : scarcity('feature', 3),
        draw(world, random) {
            const worker = random.pick(stayingWorkers(world));
            return worker && {name : `fast${world.step}`, worker, keepsOthers : random.chance(0.5)};
        },
        async run(world, {name, worker, keepsOthers}) {
            const own =
                world.madeByHand('feature').filter((thing) => thing.worker === worker).map((thing) => thing.name);
            const features = [...(keepsOthers ? (world.slurm.nodes.get(worker)?.features ?? []) : own), name ];
            if (await world.type(
                    'scontrol update "NodeName=$1" "AvailableFeatures=$2" "ActiveFeatures=$2"',
                    worker,
                    `${features}`,
                    ))
                world.handMade.push({kind : 'feature', name, worker});
        },
    },
    {
        name : 'own-qos',
        weight : scarcity('qos', 1.5),
        draw : (world, random) => ({name : `urgent${world.step}`, priority : random.between(1, 100)}),
        async run(world, {name, priority}) {
            await make(
                world,
                {kind : 'qos', name},
                'qos',
                'sacctmgr',
                '--immediate',
                'add',
                'qos',
                name,
                `Priority=${priority}`,
                'MaxWall=3-0',
            );
            await world.type('sacctmgr --immediate modify user where name=root set "QOS+=$1"', name);
        },
    },
    {
        name : 'own-limit',
        weight : (world) => (world.slurm.associations.size > 2 ? 4 : 0.5),
        draw(world, random) {
            const leaving = world.api.members.items.filter(({access}) => access !== 'active').map(({login}) => login);
            const isCurrent = ({User, MaxSubmit}) => !leaving.includes(User) && MaxSubmit !== '0';
            const accounts = [ 'root', 'members', ...world.api.groups.items.map(({name}) => name) ];
            const rows = [...world.slurm.associations.values() ].filter(
                (row) => accounts.includes(row.Account) && isCurrent(row),
            );
            const {User, Account} = random.pick(rows, (row) => (row.User ? 1 : 3));
            const limit = random.pick([
                [ 'GrpJobs', '50' ],
                [ 'MaxJobs', '40' ],
                [ 'MaxWall', '3-00:00:00' ],
            ]);
            return {user : User, account : Account, field : limit[0], value : limit[1]};
        },
        async run(world, {user, account, field, value}) {
            const whose = user ? [ 'user', 'where', `name=${user}`, `account=${account}` ]
                               : [ 'account', 'where', `name=${account}` ];
            if (await world.type('sacctmgr --immediate modify "$@" >&2', ...whose, 'set', `${field}=${value}`))
                world.handMade.push({kind : 'limit', name : `${user}@${account}`, field, value});
        },
    },
    {
        name : 'own-drain',
        weight : scarcity('drain', 2),
        draw(world, random) {
            const worker = random.pick(stayingWorkers(world));
            return worker && {worker, reason : `fan ${world.step} rattles`};
        },
        async run(world, {worker, reason}) {
            if (await world.type('scontrol update "NodeName=$1" State=DRAIN "Reason=$2"', worker, reason))
                recordDrain(world, worker, reason);
        },
    },
    {
        name : 'own-resume',
        weight : 2,
        draw(world, random) {
            const drain = random.pick(world.madeByHand('drain'));
            return drain && {worker : drain.name};
        },
        async run(world, {worker}) {
            if (await world.type('scontrol update "NodeName=$1" State=RESUME', worker))
                forgetDrain(world, worker);
        },
    },
];
