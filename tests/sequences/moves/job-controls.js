// The controls on a job's page.
import { CLUSTER } from '../support/console.js';
import { runTask } from '../support/task.js';
import { hasEnded, isSimple, moveOnJob } from './jobs.js';

function control(name, row) {
  const act = (world, { id }, { whole_array, time_limit }) =>
    runTask(world, `${CLUSTER}/jobs/${encodeURIComponent(id)}/${name}`, { whole_array, time_limit });
  return moveOnJob({ name: `job-${name}`, act, ...row });
}

export const JOB_CONTROL_MOVES = [
  control('cancel', {
    weight: 1.5,
    fits: () => true,
    drawMore: (job, random) => (job.id.includes('_') && random.chance(0.3) ? { whole_array: true } : {}),
    isDone: hasEnded,
  }),
  control('hold', {
    weight: 1,
    fits: (job) => job.state === 'PENDING' && !job.isHeld,
    isDone: (now) => now?.isHeld || now?.holdsNodes,
  }),
  control('release', { weight: 1.5, fits: (job) => job.isHeld, isDone: (now) => now?.isLive && !now.isHeld }),
  control('requeue', {
    weight: 1,
    fits: (job) => job.state === 'RUNNING' && job.isRequeueable && isSimple(job),
    isDone: (now, before) => now?.restarts > before.restarts,
  }),
  control('time-limit', {
    weight: 0.5,
    fits: isSimple,
    drawMore: (job, random) => ({ time_limit: `${random.between(400, 599)}` }),
    isDone: (now) => now?.isLive,
  }),
];
