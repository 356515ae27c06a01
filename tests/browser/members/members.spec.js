// Login User Management. The runner is held, so the cluster has no nodes, and the test supplies what became of members.
import { addKey, makeKey, signalRunner, submitCluster } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test.beforeAll(async ({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  await addKey(drover, 'laptop');
  await submitCluster(drover, 'team');
  drover.sql("update clusters set status = 'running'; update operations set state = 'succeeded'");
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled'; update clusters set status = 'terminated'");
  signalRunner(drover, 'SIGCONT');
});

test('a group and members are created, imported and removed', async ({ admin, drover }) => {
  const key = makeKey(drover, 'member').publicText.trim();
  const dialog = admin.getByRole('dialog');
  await admin.goto('/projects/default/clusters/team/users/groups');
  await admin.getByRole('link', { name: 'Create Group' }).click();
  await dialog.getByLabel('Group Name').fill('vision');
  await dialog.getByLabel('Time Limit').fill('2-12');
  await dialog.getByRole('button', { name: 'Create Group' }).click();
  await expect(admin.getByRole('row', { name: 'vision' })).toContainText('60 hours');
  await inspect(admin, 'members-groups');

  await admin.getByRole('link', { name: 'Members', exact: true }).click();
  await admin.getByRole('link', { name: 'Create Member' }).click();
  await dialog.getByLabel('Login Name').fill('slurm');
  await dialog.getByLabel('Public Keys').fill(key);
  await dialog.getByLabel('Mail Address').fill('one@example.org, two@example.org');
  await dialog.getByLabel('vision').check();
  await dialog.getByRole('button', { name: 'Create Member' }).click();
  await expect(dialog.locator('#login-error')).toContainText('slurm is a system name');
  await expect(dialog.locator('#mail-error')).toContainText('Give one bare mail address');
  await inspect(admin, 'members-create');
  await dialog.getByLabel('Mail Address').fill('one@example.org');
  await dialog.getByLabel('Login Name').fill('researcher1');
  await dialog.getByRole('button', { name: 'Create Member' }).click();
  await expect(admin.getByRole('row', { name: 'researcher1' })).toContainText(/Applying\s+vision/);

  await admin.getByRole('link', { name: 'Import from CSV' }).click();
  const buffer = Buffer.from(`\ufeffLogin\tKey\tSudo\r\nresearcher2\t${key}\tyes\r\nresearcher3\t${key}\t\r\n`, 'utf16le');
  await admin.getByLabel('CSV File').setInputFiles({ name: 'team.csv', mimeType: 'text/csv', buffer });
  await admin.getByRole('button', { name: 'Preview' }).click();
  await admin.getByRole('button', { name: 'Create 2 Members' }).click();
  await expect(admin.getByRole('row', { name: 'researcher2' })).toContainText('sudo');
  drover.sql(`update members set applied = wanted, fault = case login when 'researcher3' then 'On login: <no home>' end;
    update members set mail_fault = 'The mail server answered 550' where mail is not null;
    update operations set state = 'succeeded'; update nodes set members_applied = 3`);
  await expect(admin.getByRole('row', { name: 'researcher3' })).toContainText('On login: <no home>');
  await expect(admin.getByRole('row', { name: 'researcher1' })).toContainText('Mail to one@example.org failed. The mail server answered 550');
  await inspect(admin, 'members-list');

  await admin.getByRole('button', { name: 'Actions for researcher2' }).click();
  await admin.getByRole('link', { name: 'Remove Member' }).click();
  await dialog.getByLabel('Let them finish').check();
  await inspect(admin, 'members-remove');
  await dialog.getByRole('button', { name: 'Remove Member' }).click();
  await expect(admin.getByRole('row', { name: 'researcher2' })).toContainText('Applying');
  expect(drover.sql("select access || cancel_jobs from members where login = 'researcher2'")).toBe('removingfalse');
});
