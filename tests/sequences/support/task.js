import { CLUSTER } from './console.js';
import { eventually, Finding } from './finding.js';

// Makes a call that is answered with a task, and waits for that. False, with a note, where it is refused.
export async function runTask(world, path, body) {
  const answer = await world.operations.confirm('POST', path, body);
  if (!answer) return false;
  let { task } = answer;
  await eventually(90, async () => {
    task = await world.drover.get(`${CLUSTER}/tasks/${task.id ?? task}`);
    return !task.finished_at && `The task for ${path} is ${task.state}`;
  });
  if (task.state === 'succeeded') return true;
  // An operation that had waited may have taken the controller away just then.
  if (!world.operations.unfinished.length) throw new Finding(`${path} failed: ${task.error}`);
  world.note(`The task failed: ${task.error}`);
  return false;
}
