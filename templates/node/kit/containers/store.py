"""A folder of unpacked images, each made once, however many tasks on however many nodes ask for it at the same time.

Not every shared file system has locks that hold between nodes, so a claim is a folder. Its holder touches it, and one
that stands still is taken over. An image appears by one rename, so it is whole even if two should make it.
"""
import contextlib
import glob
import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time

from .files import KIT, PLAIN, read_text, say, write_text

STALE_SECONDS = 30
BEAT_SECONDS = 1


class Failure(Exception):
    pass


def key_of(*parts):
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def remove(*paths):
    if paths:
        subprocess.call(['bash', '-c', f'cd {KIT}/.. && . kit/containers/cache.sh && for path; do cache_remove "$path"; done',
                         'remove', *paths], env=PLAIN, stderr=subprocess.DEVNULL)


def discard(path):
    """Takes it out of sight at once. Removing it may take longer than a cancelled job has."""
    with contextlib.suppress(FileNotFoundError):
        os.rename(path, f'{os.path.dirname(path)}/.trash-{os.urandom(8).hex()}')


def empty_trash(folder):
    remove(*glob.glob(f'{glob.escape(folder)}/.trash-*'))


def pulse_of(claim):
    """Opening makes NFS ask its server."""
    with contextlib.suppress(OSError):
        descriptor = os.open(claim, os.O_RDONLY)
        status = os.fstat(descriptor)
        os.close(descriptor)
        return status.st_ino, status.st_mtime_ns
    return None


def cause_in(output):
    """skopeo and umoci wrap their last words in a log line."""
    line = output.strip().rpartition('\n')[2]
    found = re.search(r'msg="(.*)"', line)
    cause = re.sub(r'^Error parsing image name "[^"]*": ', '', found[1].replace('\\"', '"') if found else line.strip())
    return 'The registry has no such image, or no such tag' if re.search('(manifest|name) unknown', cause) else cause


class Claim:
    def __init__(self, path):
        self.path = path
        self.work = tempfile.mkdtemp(dir=path)

    def is_held(self):
        return os.path.isdir(self.work)

    def run(self, command, seconds=None, **options):
        """Keeps the claim alive meanwhile, and gives what the program printed."""
        began = time.monotonic()
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              process_group=0, **{'env': PLAIN, **options}) as process:
            try:
                while not seconds or time.monotonic() - began < seconds:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        output, errors = process.communicate(timeout=BEAT_SECONDS)
                        if process.returncode:
                            raise Failure(cause_in(errors.decode(errors='replace')) or f'{command[0]} was killed')
                        return output
                    os.utime(self.path)
                raise Failure(f'There was no answer within {seconds} s')
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)


def await_claim(claim, is_done, message):
    """False if another has done the work meanwhile."""
    pulse, since = None, time.monotonic()
    began = since
    while not is_done():
        with contextlib.suppress(FileExistsError):
            os.mkdir(claim, 0o700)
            return True
        now, seen = time.monotonic(), pulse_of(claim)
        if seen != pulse:
            pulse, since = seen, now
        elif now - since > STALE_SECONDS:
            discard(claim)
        if message and now - began > STALE_SECONDS:
            say(message)
            message = None
        time.sleep(0.02 if now - began < 2 else 0.5)
    return False


def make_once(path, make, attempt=None, message=None):
    """Has make(claim) make the path, unless it is there. Those with the same `attempt` share one failure."""
    folder, name = os.path.split(path)
    claim_path, failure = f'{folder}/.claim-{name}', f'{folder}/.failed-{name}-{attempt}'

    def is_done():
        if attempt and (cause := read_text(failure, '')):
            raise Failure(cause)
        return os.path.lexists(path)

    while await_claim(claim_path, is_done, message):
        claim = Claim(claim_path)
        earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        try:
            if not is_done():
                make(claim)
        except (Failure, OSError) as error:
            # A job that was suspended may have lost its claim.
            if claim.is_held():
                with contextlib.suppress(OSError):
                    attempt and write_text(failure, str(error))
                raise Failure(str(error)) from error
        finally:
            if claim.is_held():
                discard(claim_path)
            signal.signal(signal.SIGTERM, earlier)
            if not isinstance(sys.exception(), (SystemExit, KeyboardInterrupt)):
                empty_trash(folder)
    return path


def unpack(claim, source, path, is_shared, environment=None):
    """Has unpack.sh make an image's folder at the path."""
    claim.run(['bash', f'{KIT}/containers/unpack.sh', source, claim.work, 'shared' if is_shared else 'own'],
              env={**PLAIN, **(environment or {})})
    os.rename(f'{claim.work}/bundle', path)
