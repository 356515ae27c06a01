// Choosing a volume's writers and filling a dataset. The runner is held, and the rows say what a login node found.
import { addKey, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect, NARROW } from '../support/inspect.js';

const PROJECT = '/projects/default';

test.beforeAll(async ({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'lab');
  await drover.api('POST', '/volumes', { name: 'corpus', site: 'local', kind: 'dataset' });
  drover.sql(`update operations set state = 'succeeded', finished_at = now(); update volumes set health = 'healthy';
    update clusters set status = 'running', members_wanted = 1, ssh_host = '127.64.0.9', ssh_port = 2222;
    insert into cluster_volumes select c.id, v.id, v.name, '/fill/old', true from clusters c, volumes v where v.name = 'corpus';
    insert into unix_ids select 20000 + n, project_id, (array['vision', 'speech'])[n], true from clusters, generate_series(1, 2) n;
    insert into member_groups (cluster_id, name, gid) select c.id, u.name, u.id from clusters c, unix_ids u`);
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled'; update clusters set status = 'terminated'");
  signalRunner(drover, 'SIGCONT');
});

test('on a phone the Volumes table keeps its actions', async ({ admin: page }) => {
  await page.setViewportSize(NARROW);
  await page.goto(`${PROJECT}/volumes`);
  await expect(page.getByRole('link', { name: 'Delete corpus' })).toBeInViewport({ ratio: 1 });
  await inspect(page, 'volumes');
});

test('a volume where a squashed root cannot write is not called healthy', async ({ admin: page, drover }) => {
  drover.sql("update volumes set root_rights = 'shut-out' where name = 'shared'");
  await page.goto(`${PROJECT}/volumes`);
  await expect(page.getByRole('row', { name: /^shared/ })).toContainText(/Root cannot write.*chown nobody/s);
  await expect(page.getByRole('row', { name: /^corpus/ })).toContainText('Healthy');
  await inspect(page, 'volumes-squashed');
  drover.sql('update volumes set root_rights = null');
});

test('the tab shows who can write until a new choice has reached the cluster', async ({ admin: page, drover }) => {
  drover.sql(`insert into volume_folders select c.id, v.id, f.*, 1, now() from clusters c, volumes v, (values
    (0, '', 'members', null, null), (20001, 'groups/vision', 'group', 20001, null),
    (20002, 'groups/speech', null, null, 'Root cannot make /shared/groups/speech')) f where v.name = 'shared'`);
  await page.goto(`${PROJECT}/clusters/lab/volumes?kind=sfs`);
  await expect(page.locator('#mounts')).toContainText('Root cannot make');
  await inspect(page, 'volumes-tab');
  await page.getByRole('link', { name: 'Writers /shared' }).click();
  await expect(page.getByLabel('Group', { exact: true })).toBeHidden();
  await page.getByRole('radio', { name: 'One group' }).check();
  await page.getByRole('combobox').selectOption('vision');
  await inspect(page, 'volume-writers');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.locator('#mounts')).toContainText(/\/shared Every member.*Applying/s);
  expect((await drover.api('GET', '/volumes/shared')).access).toEqual({ writers: 'group', group: 'vision', group_folders: true });
  await page.goto(`${PROJECT}/volumes/shared/details`);
  await inspect(page, 'volume');
});

test("a dataset's page leads to a writable mount", async ({ admin: page, drover }) => {
  await page.goto(`${PROJECT}/volumes/corpus/details`);
  await expect(page.locator('#volume')).toContainText('LOGIN@127.64.0.9:/fill/old/');
  await inspect(page, 'dataset');
  await page.getByRole('link', { name: 'Mount for Filling on lab' }).click();
  await inspect(page, 'dataset-mount');
  await page.getByRole('button', { name: 'Mount', exact: true }).click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  expect((await drover.api('GET', '/clusters/lab/volumes')).items[0]).toMatchObject({ mount_path: '/fill/corpus', read_only: false });
});
