// Signing in, SSH keys and the create form. The runner is held, so no node starts.
import { addKey, makeKey, signalRunner, statusPill } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

const FORM = '/projects/default/create-cluster';

function submitButton(page) {
  return page.getByRole('button', { name: 'Create Training Cluster' });
}

function fault(page, field) {
  return page.locator(`[id="${field}-error"]`);
}

async function addKeyInForm(page, name, text) {
  if (!(await page.getByLabel('Key Name').isVisible())) await page.getByText('Add a new key').click();
  await page.getByLabel('Key Name').fill(name);
  await page.getByLabel('Public Key').fill(text);
  await page.getByRole('button', { name: 'Add Key' }).click();
}

test.beforeAll(({ drover }) => signalRunner(drover, 'SIGSTOP'));

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled'");
  signalRunner(drover, 'SIGCONT');
});

test('signing in leads back to the page that was asked for, and only on this site', async ({ page, drover }) => {
  await page.goto(drover.run('password-link', '--user', 'admin', '--if-unset'));
  await inspect(page, 'set-password');
  await drover.signIn(page);
  await inspect(page, 'list-empty');
  const signOut = async () => {
    await page.getByRole('button', { name: 'admin' }).click();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await expect(page).toHaveURL('/sign-in');
  };
  const signIn = async (password) => {
    await page.getByLabel('User name').fill('admin');
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button', { name: 'Sign in' }).click();
  };
  await signOut();
  await page.goto('/projects/default/ssh-keys');
  await signIn('not the password');
  await expect(fault(page, 'password')).toHaveText('Wrong user name or password');
  await inspect(page, 'sign-in');
  await signIn(drover.password);
  await expect(page).toHaveURL('/projects/default/ssh-keys');

  await signOut();
  await page.goto(`/sign-in?next=${drover.url.replace('http:', '')}/healthz`);
  await signIn(drover.password);
  await expect(page).toHaveURL('/projects/default/clusters');
});

test('keys are added and deleted in dialogs, and a private key never comes back', async ({ admin: page, drover }) => {
  const key = makeKey(drover, 'desktop');
  const name = '<b>desk</b> & "top"';
  await page.goto('/projects/default/ssh-keys');
  await page.getByRole('link', { name: 'Add SSH Key' }).click();
  await expect(page.getByLabel('Key Name')).toBeFocused();
  await addKeyInForm(page, key.privateText, key.privateText);
  await expect(fault(page, 'public_key')).toContainText('private key');
  expect(await page.content()).not.toContain(key.privateText.split('\n')[2]);
  await inspect(page, 'key-add');

  await addKeyInForm(page, name, key.publicText);
  await expect(page.getByRole('rowheader')).toHaveText([name]);
  await inspect(page, 'keys');
  await page.getByRole('link', { name: `Delete ${name}` }).click();
  await page.getByRole('dialog').getByRole('link', { name: 'Cancel' }).click();
  await expect(page.getByRole('link', { name: `Delete ${name}` })).toBeFocused();
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('No SSH keys yet')).toBeVisible();
});

test('the form checks as it is filled in, and its button waits', async ({ admin: page, drover }) => {
  await page.goto(FORM);
  await expect(page.getByLabel('Cluster Name')).toHaveValue(/^training-cluster-\d+$/);
  await expect(submitButton(page)).toBeDisabled();
  await page.getByLabel('Cluster Name').press('Enter');
  await expect(fault(page, 'plan')).toHaveText('Please select a plan configuration');
  await expect(fault(page, 'ssh_keys')).toHaveText('Please select at least one SSH key');
  await page.getByRole('radio', { name: 'local-gpu8' }).check();
  await inspect(page, 'create');

  await page.getByLabel('Cluster Name').fill('kept');
  await addKeyInForm(page, 'first', 'not a key');
  await expect(fault(page, 'new_key_text')).not.toBeEmpty();
  await addKeyInForm(page, 'first', makeKey(drover, 'first').publicText);
  await expect(page.getByRole('checkbox', { name: 'first' })).toBeChecked();
  await expect(page.getByText('Consider a second key')).toBeVisible();
  await expect(page.getByLabel('Cluster Name')).toHaveValue('kept');

  for (const [field, text, message] of [
    ['name', '', 'Cluster name is required'],
    ['name', 'Ends-', 'Invalid name format'],
    ['name', 'a'.repeat(51), 'Invalid name format'],
    ['workers', '0', 'Node count cannot be less than 1'],
    ['workers', '129', 'Choose at most 128'],
    ['mount_path.shared', '', 'Mount path is required'],
    ['mount_path.shared', '/data/', 'no trailing slash'],
  ]) {
    const input = page.locator(`input[name="${field}"]`);
    const valid = await input.inputValue();
    await input.fill(text);
    await expect(fault(page, field)).toContainText(message);
    await expect(submitButton(page)).toBeDisabled();
    await input.fill(valid);
    await expect(submitButton(page)).toBeEnabled();
  }
  await page.getByText('Advanced Settings').click();
  await page.locator('[name="security_groups"]').uncheck();
  await expect(fault(page, 'security_groups')).toHaveText('Please select a Security Group');
  await page.locator('[name="volumes"]').uncheck();
  await expect(fault(page, 'volumes')).toHaveText('Please select at least one storage (PFS, SFS, or Dataset)');
});

test('what cannot be chosen says why, and a refresh finds new images', async ({ admin: page, drover }) => {
  drover.sql(`update plans set node_limit = 0 where name = 'local-cpu';
    insert into security_groups (project_id, name) select id, 'closed' from projects`);
  await page.goto(FORM);
  await expect(page.getByRole('radio', { name: 'Inventory not available' })).toBeDisabled();
  await page.getByText('Advanced Settings').click();
  await expect(page.getByRole('checkbox', { name: 'Port 22 disabled' })).toBeDisabled();

  drover.sql(`insert into image_families (name, title, description) values ('jax', 'JAX', 'With JAX.');
    insert into images (family_id, name, position, release, slurm_version, packages)
    select id, 'v1-jax', 1, 'trixie', '24.11', '{}' from image_families where name = 'jax'`);
  await page.getByRole('button', { name: 'Refresh images' }).click();
  await page.getByRole('radio', { name: 'JAX' }).check();
  await expect(page.getByLabel('Version', { exact: true })).toHaveValue('v1-jax');
  await inspect(page, 'create-unavailable');
});

test('a key that was pasted but not added goes to the cluster', async ({ admin: page, drover }) => {
  await addKey(drover, 'chosen');
  await page.goto(FORM);
  await page.getByRole('radio', { name: 'local-gpu8' }).check();
  await page.getByRole('checkbox', { name: 'chosen' }).check();
  await page.getByText('Add a new key').click();
  await page.getByLabel('Key Name').fill('pasted');
  await page.getByLabel('Public Key').fill(makeKey(drover, 'pasted').publicText);
  await page.getByLabel('Mount Path').fill('/etc');
  await submitButton(page).click();
  await expect(fault(page, 'mount_path.shared')).toContainText('system folder');
  await expect(page.getByLabel('Mount Path')).toBeFocused();
  await page.getByLabel('Mount Path').fill('/data');
  await submitButton(page).click();
  await expect(page.locator('#cluster-tab .chip')).toContainText(['chosen', 'pasted']);
});

test.describe('without JavaScript', () => {
  test.use({ javaScriptEnabled: false });

  test('a refused form keeps everything, and dialogs are pages', async ({ admin: page, drover }) => {
    await page.goto(FORM);
    await page.getByLabel('Cluster Name').fill('Not Valid');
    await page.getByLabel('Version', { exact: true }).selectOption('v1-slurm22.05-debian12');
    await page.getByRole('spinbutton').fill('3');
    await page.getByLabel('Mount Path').fill('/shared/../etc');
    await submitButton(page).click();
    await expect(fault(page, 'name')).toContainText('Invalid name format');
    await expect(fault(page, 'plan')).toHaveText('Please select a plan configuration');
    await expect(fault(page, 'ssh_keys')).toHaveText('Please select at least one SSH key');
    await expect(fault(page, 'mount_path.shared')).not.toBeEmpty();
    await expect(page.getByLabel('Mount Path')).toHaveValue('/shared/../etc');

    await page.getByLabel('Cluster Name').fill('plain');
    await page.getByLabel('Mount Path').fill('/mnt/data');
    await page.getByRole('radio', { name: 'local-gpu8' }).check();
    await addKeyInForm(page, 'plain-key', makeKey(drover, 'plain-key').publicText);
    await expect(page.getByRole('checkbox', { name: 'plain-key' })).toBeChecked();
    await page.getByLabel('Cluster Name').press('Enter');
    await expect(statusPill(page)).toHaveText('Creating');
    for (const text of ['v1-slurm22.05-debian12', '3 Workers', 'plain-key', 'shared at /mnt/data']) {
      await expect(page.locator('#cluster-tab')).toContainText(text);
    }

    await page.getByRole('button', { name: 'Actions' }).click();
    await page.getByRole('link', { name: 'Delete Cluster' }).click();
    const csrf_token = await page.locator('[name="csrf_token"]').first().inputValue();
    const unticked = await page.request.post(page.url(), { form: { csrf_token } });
    expect([unticked.status(), (await drover.api('GET', '/clusters/plain')).status]).toEqual([422, 'Creating']);
    await page.getByRole('checkbox').check();
    await page.getByRole('button', { name: 'Delete' }).click();
    await expect(statusPill(page.getByRole('row', { name: 'plain' }))).toHaveText('Deleting');
  });
});
