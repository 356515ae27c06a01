// The cluster as it was last seen, and what the moves so far entitle the search to expect of it.
import {CLUSTER} from './console.js';
import {eventually} from './finding.js';
import {Operations} from './operations.js';
import {lookAtSlurm} from './slurm.js';

export const KEYS = [ 'laptop', 'desktop' ];

// Slurm would otherwise take up to a minute to start a job that can run.
export const QUICK_SCHEDULING = 'SchedulerParameters=sched_interval=1,bf_interval=1,batch_sched_delay=0';

const FILL_VOLUMES = `
  install -d -m 1777 /shared/launched
  for volume in /shared /spare; do
    mkdir -p "$volume/data/deep" && cd "$volume/data"
    head -c 100000 /dev/urandom | tee a .b deep/c >/dev/null
    sha256sum "$PWD"/{a,.b,deep/c}
  done`;

export class World {
    step = 0;
    notes = [];              // printed below the step
    submitted = new Set();   // the names of the jobs that Slurm has accepted
    jobs = new Map();        // those that must go on as they are, by key
    meddledWith = new Set(); // the keys of the jobs that somebody changed on purpose in this step
    expelled = new Set();    // the members whose jobs an admin chose to cancel
    incidents = [];          // the open ones, as of the last check
    namesById = new Map();   // of every job that was seen
    handMade = [];           // see invariants/hand-made.js

    static async create(drover, image) {
        const world = new World();
        world.drover = drover;
        world.operations = new Operations(world);
        for (const name of KEYS)
            await drover.demand('POST', '/ssh-keys', {name, public_key : await drover.newPublicKey(name)});
        await drover.demand('POST', '/volumes', {name : 'spare', site : 'local', kind : 'sfs'});
        await eventually(60, async () => {
            const {health} = await drover.get('/volumes/spare');
            return health.state !== 'healthy' && `The volume spare is ${health.state}.`;
        });
        await drover.demand('POST', '/security-groups', {name : 'extra'});
        await drover.demand('POST', '/clusters', {
            name : 'lab',
            plan : 'local-gpu8',
            image,
            workers : 3,
            ssh_keys : [ KEYS[0] ],
            security_groups : [ 'ssh' ],
            volumes : [ 'shared', 'spare' ].map((name) => ({name, mount_path : `/${name}`})),
            slurm : {extra_conf : QUICK_SCHEDULING},
        });
        await world.operations.rest();
        await world.operations.judge();
        world.digests = (await drover.shell('login', FILL_VOLUMES)).split('\n');
        return world;
    }

    note(text) {
        this.notes.push(text);
    }

    // Renews `slurm`: all of it, or its 'queue'.
    look(extent = 'all') {
        return eventually(180, async () => {
            try {
                this.slurm = {...this.slurm, ...(await lookAtSlurm(this.drover, extent))};
            } catch (error) {
                return `Slurm does not answer: ${error.stderr || error.message}`;
            }
        });
    }

    async askForSnapshots() {
        this.askedAt = Date.now();
        await this.drover.demand('POST', `${CLUSTER}/refresh`, {});
    }

    // A preview is only as good as the snapshot that it reads.
    awaitSnapshot() {
        return eventually(120, async () => {
            const {snapshot} = await this.drover.get(`${CLUSTER}/jobs?limit=1`);
            return !(Date.parse(snapshot.taken_at) >= this.askedAt) && `No snapshot has come: ${snapshot.fault}`;
        });
    }

    // Sets `api`.
    async readApi() {
        const get = (path) => this.drover.get(CLUSTER + path);
        const paths = {
            cluster : '',
            queue : '/jobs?limit=500',
            history : '/jobs?view=history&limit=500',
            nodes : '/nodes',
            overview : '/overview',
            configuration : '/configuration',
            members : '/members',
            groups : '/groups',
            mounts : '/volumes',
        };
        this.api = Object.fromEntries(
            await Promise.all(Object.entries(paths).map(async ([ name, path ]) => [name, await get(path)])),
        );
    }

    // What somebody types on the login node. False, with a note, where Slurm refuses it.
    async type(script, ...args) {
        try {
            await this.drover.shell('login', script, ...args);
            return true;
        } catch (error) {
            if (!error.stderr)
                throw error;
            this.note(`Slurm refused: ${error.stderr.trim()}`);
            return false;
        }
    }

    get workers() {
        return [...this.slurm.nodes.keys() ];
    }

    get liveJobs() {
        return this.slurm.queue.filter((job) => job.isLive && this.submitted.has(job.name));
    }

    jobsOn(worker) {
        return this.liveJobs.filter((job) => job.nodes.includes(worker));
    }

    // The parts of a heterogeneous job end, and are requeued, together.
    withItsParts(job) {
        return job.id.includes('+') ? this.liveJobs.filter((other) => other.name === job.name) : [ job ];
    }

    madeByHand(kind) {
        return this.handMade.filter((thing) => thing.kind === kind);
    }

    forget(isGone) {
        this.handMade = this.handMade.filter((thing) => !isGone(thing));
    }
}
