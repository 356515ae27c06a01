import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test('an operator power-cycles a machine and reads what the command said', async ({ admin, drover }) => {
  drover.sql(`
    insert into sites (name, title, provider, power_cycle_command)
      values ('lab', 'Lab', 'pool', 'echo "no BMC for $MACHINE_NAME"; exit 3');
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
