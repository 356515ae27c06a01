// The Machines pages. The runner is held, so no machine is reached, and the test supplies what a check would find.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

import { signalRunner } from '../support/clusters.js';
import { expect, test } from '../support/fixtures.js';
import { inspect } from '../support/inspect.js';

test.beforeAll(({ drover }) => {
  signalRunner(drover, 'SIGSTOP');
  drover.sql("insert into sites (name, title, provider) values ('lab', 'Lab', 'pool')");
});

test.afterAll(({ drover }) => {
  drover.sql("update operations set state = 'cancelled'");
  signalRunner(drover, 'SIGCONT');
});

test('a CSV is corrected, previewed and registered', async ({ admin }) => {
  await admin.goto('/register-machines/csv');
  const buffer = Buffer.from('\ufeffHost\tIP\tPort\r\nhead1\t127.0.2.1\t1\r\nhead2\t127.0.2.2\t1\r\n', 'utf16le');
  await admin.getByLabel('CSV File').setInputFiles({ name: 'rack.csv', mimeType: 'text/csv', buffer });
  await admin.getByRole('button', { name: 'Preview' }).click();
  await expect(admin.locator('#file-error')).toContainText('Line 3, plan');
  await admin.locator('select[name=site]').selectOption('lab');
  await admin.locator('select[name=plan]').selectOption('service');
  await admin.getByRole('button', { name: 'Preview' }).click();
  await inspect(admin, 'machines-csv');
  await admin.getByRole('button', { name: 'Register 2 Machines' }).click();
  await expect(admin.getByRole('row', { name: 'head2' })).toContainText('Not checked yet');
});

test('one machine is registered, its key accepted, and it is edited and removed', async ({ admin, drover }) => {
  await admin.goto('/register-machines');
  await admin.getByLabel('SSH Address').fill('127.0.2.3:1');
  await admin.locator('select[name=plan]').selectOption('service');
  await inspect(admin, 'machines-register');
  await admin.getByRole('button', { name: 'Register', exact: true }).click();
  await expect(admin.getByRole('heading', { level: 1 })).toHaveText('127.0.2.3-1');

  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', `${drover.folder}/host`]);
  drover.sql(`update machines set offered_key = '${readFileSync(`${drover.folder}/host.pub`, 'utf8').trim()}' where name <> 'head2'`);
  await admin.goto('/machines');
  await inspect(admin, 'machines-list');
  await admin.getByRole('link', { name: 'Review Host Keys' }).click();
  await admin.getByRole('checkbox', { name: 'head1' }).uncheck();
  await inspect(admin, 'machines-keys');
  await admin.getByRole('button', { name: 'Accept' }).click();
  await expect(admin.getByRole('row', { name: '127.0.2.3-1' })).toContainText('Not checked yet');
  await expect(admin.getByRole('row', { name: 'head1' })).toContainText('Key to accept');

  await admin.getByRole('link', { name: '127.0.2.3-1' }).click();
  const findings = [{ check: 'os', is_error: true, fault: 'It runs <b>another</b> system.', fix: 'Install Debian.' }];
  drover.sql(`update machines set check_id = null, passed = false, checked_at = now(), cpus = 64, memory_mib = 515000,
    confines_jobs = true, rdma_devices = '{mlx5_0}', gpu_direct = 'DMA-BUF',
    findings = '${JSON.stringify(findings)}' where host_key is not null`);
  await expect(admin.getByRole('alert')).toContainText('<b>another</b>');
  await expect(admin.getByRole('main')).toContainText(/GPUDirect RDMA\s*DMA-BUF/);
  await inspect(admin, 'machines-details');

  await admin.getByRole('button', { name: 'Actions' }).click();
  await admin.getByRole('link', { name: 'Edit' }).click();
  await admin.getByLabel('Name', { exact: true }).fill('head3');
  await admin.getByRole('button', { name: 'Save' }).click();
  await expect(admin).toHaveURL('/machines/head3');
  await admin.goto('/machines/head3/remove');
  await admin.getByRole('button', { name: 'Remove' }).click();
  await expect(admin.getByRole('row')).toHaveCount(3);
});
