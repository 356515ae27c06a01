// What researchers do. Every job runs until somebody ends it.
import {eventually} from '../support/finding.js';
import {hostnames} from '../support/slurm.js';

// A preview names at most ten jobs.
const ROOM = 10;
const START_MS = 2500;
// A task that finds its lock taken has met an earlier run of itself.
const PROGRAM = `exec 9>/shared/launched/lock.$SLURM_JOB_ID.\${SLURM_PROCID:-0}
  flock --nonblock 9 || touch /shared/launched/twice.$SLURM_JOB_ID
  trap 'kill $!; exit' USR1; sleep infinity &
  touch /shared/launched/$SLURM_JOB_ID.\${SLURM_RESTART_COUNT:-0}; wait`;

const SUBMIT_BATCH = 'cd / && runuser -u "$1" -- sbatch --output=/dev/null "${@:2}"';
const SUBMIT_INTERACTIVE = `
  cd /
  setsid "\${@:2}" </dev/null &>"/tmp/$1.log" &
  until [[ $(squeue --all --noheader --name="$1") ]]; do
    [[ -d /proc/$! ]] || { echo "$2 has ended: $(<"/tmp/$1.log")" >&2 && exit 1; }
    sleep 0.1
  done`;

const whileThereIsRoom = (weight) => (world) => (world.liveJobs.length < ROOM ? weight : 0);

// Mostly a partition that somebody made, since those are the ones that can go.
function drawPartition(world, random) {
    const isUnused = (name) => !world.liveJobs.some((job) => job.partitions.includes(name));
    return random.pick(
        [...world.slurm.partitions.keys() ].sort(),
        (name) => name === 'main'  ? 1
                  : isUnused(name) ? 6
                                   : 2,
    );
}

function drawOptions(world, random) {
    const reservation = random.pick(world.madeByHand('reservation'));
    const qos = random.pick(world.madeByHand('qos'));
    const feature = random.pick(world.madeByHand('feature'));
    return [
        reservation && random.chance(0.4) ? `--reservation=${reservation.name}`
                                          : `--partition=${drawPartition(world, random)}`,
        random.chance(0.4) && '--gres=gpu:1',
        random.chance(0.15) && '--nodes=2',
        qos && random.chance(0.3) && `--qos=${qos.name}`,
        feature && random.chance(0.15) && `--constraint=${feature.name}`,
    ].filter(Boolean);
}

// `extra` gives further options, or nothing where the move does not apply.
function batchMove(name, weight, extra) {
    const draw = (world, random) => {
        const options = extra(world, random);
        return options && {name : `j${world.step}`, options};
    };
    return {name, weight : whileThereIsRoom(weight), draw, run : submitBatch};
}

// Slurm starts what it can within a second or two, and does not always say why it cannot.
async function awaitStart(world, name) {
    const giveUpAt = Date.now() + START_MS;
    world.submitted.add(name);
    await eventually(60, async () => {
        await world.look('queue');
        const jobs = world.slurm.queue.filter((job) => job.name === name);
        for (const job of jobs)
            world.jobs.set(job.key, job);
        const isUndecided = jobs.some((job) => job.state === 'PENDING' && job.reason === 'None');
        return (!jobs.length || (isUndecided && Date.now() < giveUpAt)) && `${name} is not in the queue`;
    });
    const jobs = world.slurm.queue.filter((job) => job.name === name);
    world.note(jobs.map((job) => `${job.id} ${job.state} ${job.holdsNodes ? job.nodes : job.reason}`).join(', '));
}

// ":" parts the options of a heterogeneous job.
async function submitBatch(world, {name, options, user = 'root'}) {
    const common = [ `--job-name=${name}`, '--time=600' ];
    const words = [...common, ...options.flatMap((option) => (option === ':' ? [ ':', ...common ] : option)) ];
    if (await world.type(SUBMIT_BATCH, user, ...words, `--wrap=${PROGRAM}`))
        await awaitStart(world, name);
}

function interactiveMove(command) {
    return {
        name : command,
        weight : whileThereIsRoom(1.5),
        draw : (world, random) => ({name : `j${world.step}`, options : drawOptions(world, random)}),
        async run(world, {name, options}) {
            const words = [ command, `--job-name=${name}`, '--time=600', ...options, 'sh', '-c', PROGRAM ];
            if (await world.type(SUBMIT_INTERACTIVE, name, ...words))
                await awaitStart(world, name);
        },
    };
}

function workersWithRoom({slurm}, partition) {
    const reserved = [...slurm.reservations.values() ]
                         .filter(({State}) => State === 'ACTIVE')
                         .flatMap(({Nodes}) => hostnames(Nodes));
    const hasRoom = (node) => node && !node.reason && !reserved.includes(node.name) && node.gpusInUse <= 3;
    return hostnames(slurm.partitions.get(partition).Nodes).filter((worker) => hasRoom(slurm.nodes.get(worker)));
}

// One task a worker. Its last task to start has the array's own number, so mostly there is room for them all.
function drawArray(world, random) {
    const drawn = drawPartition(world, random);
    const partition = workersWithRoom(world, drawn).length < 2 && random.chance(0.6) ? 'main' : drawn;
    const free = workersWithRoom(world, partition);
    const options = [ `--partition=${partition}`, ...(random.chance(0.25) ? [ '--no-requeue' ] : []) ];
    if (free.length < 2)
        return [ '--array=1-2', ...options ];
    return [ `--array=1-${free.length + (random.chance(0.2) ? 2 : 0)}`, '--gres=gpu:5', ...options ];
}

function needOfAnArray({liveJobs}) {
    const tasks = liveJobs.filter((job) => job.id.includes('_'));
    if (!tasks.length)
        return 16;
    return tasks.some((task) => task.holdsNodes) || liveJobs.length >= ROOM ? 0.5 : 4;
}

function drawSeveralPartitions(world, random) {
    const names = [...world.slurm.partitions.keys() ].sort();
    const first = drawPartition(world, random);
    const second = random.pick(names.filter((name) => name !== first));
    return second && [ `--partition=${first},${second}`, ...(random.chance(0.6) ? [ '--hold' ] : []) ];
}

// A move on one job, for which `fits` holds. `act` does it, and `isDone` tells from the job as it then is.
export function moveOnJob({name, weight, fits, drawMore = () => ({}), act, isDone}) {
    return {
        name,
        weight,
        draw(world, random) {
            const job = random.pick(world.liveJobs.filter(fits));
            return job && {job : job.key, ...drawMore(job, random)};
        },
        async run(world, args) {
            const job = world.liveJobs.find(({key}) => key === args.job);
            if (!job || !(await act(world, job, args)))
                return;
            const targets =
                args.whole_array ? world.liveJobs.filter((other) => other.name === job.name) : world.withItsParts(job);
            for (const {key} of targets)
                world.meddledWith.add(key);
            await eventually(90, async () => {
                await world.look('queue');
                const now = world.slurm.queue.find(({key}) => key === job.key);
                return !isDone(now, job) && `${name} has had no effect on job ${job.id}, which is ${now?.state}`;
            });
        },
    };
}

export const hasEnded = (now) => !now?.isLive;
export const isSimple = (job) => !job.id.includes('+');
const crowding = (world) => (world.liveJobs.length >= ROOM ? 10 : 1.5);

// Lets an operation that waits go on.
const clearTheWay = {
    name : 'clear-the-way',
    weight : (world) => 8 * world.operations.unfinished.length,
    draw(world, random) {
        const {terms, preview} = random.pick(world.operations.unfinished);
        return {jobs : world.liveJobs.filter((job) => terms.waitsFor?.(job, preview)).map((job) => job.key)};
    },
    run : (world, {jobs}) => cancelJobs(
        world,
        world.liveJobs.filter(({key}) => jobs.includes(key)),
        ),
};

export async function cancelJobs(world, jobs) {
    const keys = jobs.flatMap((job) => world.withItsParts(job)).map((job) => job.key);
    for (const key of keys)
        world.meddledWith.add(key);
    await eventually(90, async () => {
        await world.look('queue');
        const left = world.liveJobs.filter(({key}) => keys.includes(key)).map((job) => job.id.replace(/\+\d+/, ''));
        if (left.length)
            await world.type('scancel "$@"', ...new Set(left));
        return left.length && `scancel has had no effect on ${left}`;
    });
}

export const JOB_MOVES = [
    batchMove('sbatch', 5, drawOptions),
    batchMove('sbatch-no-requeue', 2, (world, random) => ['--no-requeue', ...drawOptions(world, random)]),
    batchMove('sbatch-held', 1, (world, random) => ['--hold', ...drawOptions(world, random)]),
    batchMove('sbatch-in-several-partitions', 2.5, drawSeveralPartitions),
    batchMove('sbatch-heterogeneous', 2,
              (world, random) => [`--partition=${drawPartition(world, random)}`,
                                  ':',
                                  '--gres=gpu:1',
]),
    {...batchMove('sbatch-array', 0, drawArray), weight : needOfAnArray},
    {
        name : 'sbatch-as-member',
        weight : whileThereIsRoom(4),
        draw(world, random) {
            const member = random.pick(world.api.members.items.filter(({state}) => state === 'ready'));
            return (member && {
                name : `j${world.step}`,
                user : member.login,
                options : [ `--partition=${drawPartition(world, random)}` ],
            });
        },
        run : submitBatch,
    },
    interactiveMove('srun'),
    interactiveMove('salloc'),
    moveOnJob({
        name : 'finish-job',
        weight : crowding,
        fits : (job) => job.state === 'RUNNING' && !job.isInteractive && isSimple(job),
        // Slurm 24.11 may signal an array's task twice, and then fails because it has ended.
        act : (world, job) => world.type('scancel --batch --signal=USR1 "$1" || true', job.id),
        isDone : hasEnded,
    }),
    moveOnJob({
        name : 'scancel',
        weight : crowding,
        fits : () => true,
        act : (world, job) => world.type('scancel "$1"', job.id.replace(/\+\d+/, '')),
        isDone : hasEnded,
    }),
    moveOnJob({
        name : 'suspend-job',
        weight : 1.5,
        fits : (job) => job.state === 'RUNNING' && isSimple(job),
        act : (world, job) => world.type('scontrol suspend "$1"', job.id),
        isDone : (now) => now?.state === 'SUSPENDED',
    }),
    moveOnJob({
        name : 'resume-job',
        weight : 1,
        fits : (job) => job.state === 'SUSPENDED',
        act : (world, job) => world.type('scontrol resume "$1"', job.id),
        isDone : (now) => now?.state === 'RUNNING',
    }),
    clearTheWay,
];
