// The dialogs that end a person's access. The cluster is only a record, with no nodes.
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test('the dialog lists what each role would end, and a last root key needs an answer', async ({ admin: page, drover }) => {
  drover.sql(`insert into users (name) values ('person1');
    insert into project_roles (project_id, user_id, role) select 1, id, 'admin' from users where name = 'person1';
    insert into ssh_keys (project_id, owner_id, name, public_key, fingerprint)
      select 1, user_id, 'laptop', 'ssh-ed25519 AAAA', 'SHA256:AAAA' from project_roles;
    insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)
      select 1, 'team', 'failed', (select min(id) from plans), (select min(id) from images), 1, 1, now();
    insert into cluster_ssh_keys (cluster_id, key_id, name) select c.id, k.id, k.name from clusters c, ssh_keys k;
    insert into unix_ids (id, project_id, name, is_group) values (20000, 1, 'researcher1', false);
    insert into members (cluster_id, login, uid, home, user_id, created_at)
      select c.id, 'researcher1', 20000, '/shared/home/researcher1', user_id, now() from clusters c, project_roles`);
  const dialog = page.getByRole('dialog');
  const [rootKey, member] = [dialog.getByLabel('The key laptop for root on team'), dialog.getByLabel('The member researcher1 on team')];
  const choose = async (action) => {
    await page.getByRole('button', { name: 'Actions for person1' }).click();
    await page.getByRole('link', { name: action }).click();
  };
  await page.goto('/projects/default/ssh-keys');
  await expect(page.getByRole('row', { name: 'laptop' })).toContainText('team/researcher1');
  await inspect(page, 'ssh-keys-opens');

  await page.goto('/projects/default/settings');
  await choose('Change Role');
  await dialog.getByRole('radio', { name: /^researcher/i }).check();
  await expect(rootKey).toBeVisible();
  await expect(member).toBeHidden();
  await dialog.getByRole('radio', { name: /^viewer/i }).check();
  await expect(member).toBeVisible();
  await inspect(page, 'change-role');
  await dialog.getByRole('link', { name: 'Cancel' }).click();

  await choose('Remove from Project');
  await member.check();
  await dialog.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(dialog).toContainText('team would be left without a root key');
  await expect(member).toBeChecked();
  await inspect(page, 'remove-person');
  await dialog.getByLabel('Leave team without a root key').check();
  await dialog.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.locator('#ways-in')).toContainText('person1: The member researcher1 on team');
  await inspect(page, 'outliving-access');
  expect(drover.sql('select count(*) from cluster_ssh_keys')).toBe('0');

  await page.getByRole('link', { name: 'End Access' }).click();
  await dialog.getByRole('button', { name: 'End Access' }).click();
  await expect(page.locator('#ways-in')).toBeHidden();
  expect(drover.sql('select access from members')).toBe('disabled');
});
