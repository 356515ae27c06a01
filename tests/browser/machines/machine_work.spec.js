import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test('an operator power-cycles a machine and reads what the command said', async ({ admin, drover }) => {
  await admin.request.post('/api/v1/sites', {
    headers: { Authorization: `Bearer ${drover.token}` },
    data: { name: 'lab', title: 'Lab', provider: 'pool', power_cycle_command: 'echo "no BMC for $MACHINE_NAME"; exit 3' },
  });
  drover.sql(`
    insert into machines (name, site_id, address, port, ssh_user, allow_console_host, created_at)
      select 'gpu1', id, '127.0.0.1', ${new URL(drover.url).port}, 'root', false, now() from sites where name = 'lab'`);
  await admin.goto('/machines/gpu1');
  await expect(admin.locator('a[href="/machines/gpu1/power-cycle"]')).toHaveCount(1);
  await expect(admin.locator('a[href="/machines/gpu1/reimage"]')).toHaveCount(0);
  await inspect(admin, 'machine-with-work');

  await admin.goto('/machines/gpu1/power-cycle');
  await inspect(admin, 'machine-power-cycle');
  await admin.getByRole('button', { name: 'Power-cycle' }).click();
  await expect(admin.getByText('no BMC for gpu1')).toBeVisible();
  await expect(admin.getByText('exit code 3')).toBeVisible();
  await inspect(admin, 'machine-work');
});

test('a used machine says whom it is kept for, until it is marked as reimaged', async ({ admin, drover }) => {
  drover.sql(`
    insert into projects (name) values ('rival');
    insert into sites (name, title, provider) values ('racks', 'Racks', 'pool');
    insert into plans (site_id, name, title, cpus, memory_mib, gpus, simulated)
      select id, 'big', 'Big', 64, 512000, 0, false from sites where name = 'racks';
    insert into machines (name, site_id, plan_id, address, port, ssh_user, allow_console_host, passed, used_by, created_at)
      select 'big' || n, site_id, id, '127.0.0.' || n + 1, 1, 'root', false, true,
        array(select id from projects where name = 'rival' and n = 1), now()
      from plans, generate_series(1, 2) n where name = 'big'`);
  await admin.goto('/projects/default/create-cluster');
  await expect(admin.locator('.plan-card', { hasText: 'big' })).toContainText('1 node available. Other projects have used 1');
  await inspect(admin, 'plan-withheld');
  await admin.goto('/machines');
  await expect(admin.locator('#machine-big1')).toContainText('Only the project rival gets it');
  await inspect(admin, 'machines-kept');

  await admin.goto('/machines/big1');
  await inspect(admin, 'machine-kept');
  await admin.getByRole('button', { name: 'Actions' }).click();
  await admin.getByText('Mark as Reimaged').click();
  await admin.getByRole('button', { name: 'Mark as Reimaged' }).click();
  await expect(admin.getByText('big1 is marked as reimaged')).toBeVisible();
  await expect(admin.getByText('Only the project rival')).toHaveCount(0);
});
