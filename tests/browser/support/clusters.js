// Keys and clusters for specs, and ways to hold a creation still.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** A fresh key pair in the console's scratch folder. */
export function makeKey(drover, name) {
  const path = `${drover.folder}/${name}.key`;
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', name, '-f', path]);
  return { path, publicText: readFileSync(`${path}.pub`, 'utf8'), privateText: readFileSync(path, 'utf8') };
}

export function addKey(drover, name) {
  return drover.api('POST', '/ssh-keys', { name, public_key: makeKey(drover, name).publicText });
}

/** The project needs the key `laptop`. */
export function submitCluster(drover, name, changes = {}) {
  const volumes = [{ name: 'shared', mount_path: '/shared' }];
  const usual = { plan: 'local-gpu8', workers: 2, ssh_keys: ['laptop'], volumes, security_groups: ['ssh'] };
  return drover.api('POST', '/clusters', { name, ...usual, ...changes });
}

export function runnerPid(drover) {
  const [, runtime] = /^runtime = (.*)$/m.exec(readFileSync(`${drover.home}/drover.conf`, 'utf8'));
  const [supervisor] = readFileSync(`${runtime}/drover.service`, 'utf8').split(' ');
  return Number(execFileSync('pgrep', ['-P', supervisor, '-x', 'drover-runner'], { encoding: 'utf8' }));
}

/** Sends the signal to this console's runner: after SIGSTOP, operations stay queued until SIGCONT. */
export function signalRunner(drover, signal) {
  process.kill(runnerPid(drover), signal);
}

/** For rows that describe no real node. */
export function holdRunnerAndChores(drover) {
  signalRunner(drover, 'SIGSTOP');
  execFileSync('pkill', ['-KILL', '--parent', String(runnerPid(drover))]);
}

/** Ends that, and leaves the runner nothing to do. */
export function releaseRunner(drover) {
  drover.sql("update operations set state = 'cancelled'; update clusters set status = 'terminated'");
  signalRunner(drover, 'SIGCONT');
}

/** From now on operations wait before the step of this name, and no longer before any other. Null lets them all go. */
export function holdBeforeStep(drover, step) {
  if (!drover.sql("select to_regclass('held_step')")) drover.sql(readFileSync(new URL('hold.sql', import.meta.url), 'utf8'));
  drover.sql(`update held_step set name = '${step ?? ''}'`);
}

export function statusPill(place) {
  return place.locator('[data-status]');
}
