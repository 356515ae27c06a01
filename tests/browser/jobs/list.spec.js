// The Jobs tab, on a queue that is written straight into the database. The runner is held, so no node starts.
import { addKey, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test.beforeAll(async ({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'demo');
  drover.sql(`update clusters set status = 'running'; update operations set state = 'succeeded';
    insert into snapshots select id, 'controller', now() + interval '1 hour', now() from clusters;
    insert into node_readings (node_id, fault) select id, 'No answer' from nodes where name = 'worker-2';
    insert into live_jobs (cluster_id, id, number, part, name, user_name, partition, state, reason, gpus, node_list, nodes,
        submitted_at, started_at)
      select c.id, job, number, part, job_name, 'researcher1', 'main', state, reason, 8, node, array_remove(array[node], null),
        now(), case when node is not null then now() end
      from clusters c, (
        select '7_' || n, 7, n, 'sweep', 'PENDING', 'Resources', null from generate_series(2, 20) n union all
        values ('7_1', 7, 1, 'sweep', 'RUNNING', null, 'worker-2'), ('6', 6, 0, 'pretrain', 'RUNNING', null, 'worker-1'),
          ('8', 8, 0, 'evaluate', 'RESV_DEL_HOLD', null, null), ('9_1', 9, 1, 'ablate', 'PENDING', 'JobHeldUser', null),
          ('9_2', 9, 2, 'ablate', 'PENDING', 'JobHeldUser', null)
      ) jobs (job, number, part, job_name, state, reason, node)`);
});

test.afterAll(({ drover }) => signalRunner(drover, 'SIGCONT'));

test('an array is one row, which shows the trouble of its tasks and opens', async ({ admin }) => {
  await admin.goto('/projects/default/clusters/demo/jobs');
  await expect(admin.getByRole('rowheader')).toHaveText(['6', '7 array', '8', '9 array']);
  await expect(admin.getByRole('row', { name: /sweep/ })).toContainText(/1 Running\s+19 Pending\s+worker-2 does not answer/);
  await expect(admin.getByRole('row', { name: /evaluate/ })).toContainText('Held: reservation deleted');
  await inspect(admin, 'jobs-folded');

  await admin.getByRole('link', { name: 'Show 20 tasks' }).click();
  await expect(admin.getByRole('rowheader')).toHaveCount(20);
  await inspect(admin, 'jobs-array');
  await admin.getByRole('link', { name: '7_1', exact: true }).click();
  await expect(admin.getByText('worker-2 does not answer.')).toBeVisible();
  await inspect(admin, 'job-silent');

  await admin.goBack();
  await admin.getByRole('link', { name: 'Array: 7' }).click();
  await expect(admin.getByRole('rowheader')).toHaveCount(4);
});
