"""Images from registries. Root fetches into the shared cache, with the project's credentials or none. What that cannot
reach, a member fetches into their home, with their own.

A tag may move. So the registry is asked once for each job, and a pin holds the answer for all its steps and nodes.
"""
import contextlib
import functools
import glob
import hashlib
import os
import pwd
import re
import socket
import subprocess
import sys
import tempfile
import time

from . import logins, node, store
from .files import PLAIN, STATE, is_within, read_text, say, write_json, write_text
from .options import parse_reference

FETCHED = '.fetched'
DAY = 24 * 3600
IDLE_SECONDS = 14 * DAY
# Whether another cluster's job still runs cannot be asked.
FOREIGN_SECONDS = 90 * DAY
ASK_SECONDS = 60
ASK_SECONDS_WITH_COPY = 5
REQUEST_LIMIT = 1024
PRIVATE_ADVICE = ('Check its name. A private image needs credentials: under Registries in the console, or your own in '
                  '~/.config/enroot/.credentials')
PROXY_VARIABLES = ('http_proxy', 'https_proxy', 'no_proxy', 'HTTP_PROXY', 'HTTPS_PROXY', 'NO_PROXY')


def is_members(folder):
    """On an open volume a member may have made `containers`, and must not choose what others run."""
    owner = os.stat(folder).st_uid
    return owner != 0 and any(user.pw_uid == owner and is_within(user.pw_dir, node.volumes()) for user in pwd.getpwall())


def cached_images(name='*'):
    """Those that admins have cached."""
    folders = [f'{volume}/containers' for volume in node.volumes()]
    return [os.path.dirname(config) for folder in folders if os.path.isdir(folder) and not is_members(folder)
            for config in sorted(glob.glob(f'{glob.escape(folder)}/{name}/config.json'))]


def cluster_name():
    return re.search(r'^ClusterName=(\w+)', read_text('/run/slurm/conf/slurm.conf'), re.M)[1]


def ask_slurm(*command):
    return subprocess.run(command, env=PLAIN, stdout=subprocess.PIPE, errors='replace', check=True, timeout=ASK_SECONDS).stdout


class Cache:
    """`job` is the id of the job, or of its array, and `step` is JOB.STEP.RESTARTS. `environment()` tells skopeo where its
    credentials are."""

    def __init__(self, folder, is_shared, environment, job, step):
        self.folder, self.is_shared, self.environment = folder, is_shared, environment
        self.job, self.step = job, step

    @functools.cached_property
    def holder(self):
        """A requeued job goes on with its image. A scrontab entry is one job too, but each of its runs is new work."""
        restarts = self.step.rpartition('.')[2]
        is_entry = restarts != '0' and re.search(r'^ +CronJob=Yes', ask_slurm('scontrol', 'show', 'job', self.job), re.M)
        return f'{cluster_name()}-{self.job}' + (f'+{restarts}' if is_entry else '')

    def pins_of(self, reference):
        return f'{self.folder}/pins/{store.key_of(str(reference))}'

    def path_of(self, digest):
        cached = [image for image in cached_images() if read_text(f'{image}/origin', '').strip() == digest]
        return cached[0] if cached else f'{self.folder}/{digest.replace(":", "-")}'

    def last_copy(self, reference):
        """The image that the reference last stood for, if it is still there."""
        pins = glob.glob(f'{glob.escape(self.pins_of(reference))}/*')
        with contextlib.suppress(FileNotFoundError):
            pins.sort(key=lambda pin: os.lstat(pin).st_mtime, reverse=True)
        candidates = [os.path.realpath(pin) for pin in pins[:10]]
        candidates += [image for image in cached_images()
                       if parse_reference(read_text(f'{image}/source', '').strip()) == reference._replace(user=None)]
        return next(filter(os.path.isdir, candidates), None)

    def look_up(self, claim, reference, may_be_old):
        if reference.version.startswith('@'):
            return self.path_of(reference.version[1:])
        copy = may_be_old and self.last_copy(reference)
        try:
            manifest = claim.run(['skopeo', 'inspect', '--raw', '--retry-times', '0' if copy else '2', f'docker://{reference}'],
                                 ASK_SECONDS_WITH_COPY if copy else ASK_SECONDS, env={**PLAIN, **self.environment()})
        except store.Failure as error:
            if not copy:
                raise
            say(f'Using the cached copy of {reference}, which may be out of date. Its registry was asked: {error}')
            return copy
        return self.path_of(f'sha256:{hashlib.sha256(manifest).hexdigest()}')

    def get(self, reference, may_be_old=True):
        pin = f'{self.pins_of(reference)}/{self.holder}'
        os.makedirs(os.path.dirname(pin), exist_ok=True)
        attempt = f'{self.holder}-{self.step}-{int(may_be_old)}'

        # Relative, since another cluster may mount the volume elsewhere.
        def make_pin(claim):
            os.symlink(os.path.relpath(self.look_up(claim, reference, may_be_old), os.path.dirname(pin)), pin)

        def fetch(claim):
            say(f'Fetching {reference}')
            digest = os.path.basename(image).replace('-', ':')
            store.unpack(claim, str(reference._replace(version=f'@{digest}')), image, self.is_shared, self.environment())

        image = os.path.realpath(store.make_once(pin, make_pin, attempt))
        if not os.path.isdir(image) and os.path.dirname(image) != os.path.realpath(self.folder):
            os.unlink(pin)
            return self.get(reference, may_be_old)
        return store.make_once(image, fetch, attempt, f'Waiting while another task fetches {reference}')

    def tidy(self):
        """At most once a day, and beside the task. Removes the images that no job has used lately, and none still does."""
        stamp = f'{self.folder}/.tidied'
        is_due = not os.path.exists(stamp) or time.time() - os.stat(stamp).st_mtime > DAY
        if not is_due and not glob.glob(f'{glob.escape(self.folder)}/.trash-*'):
            return
        with contextlib.suppress(OSError):
            write_text(stamp, '')
        if child := os.fork():
            os.waitpid(child, 0)
            return
        try:
            if not os.fork():
                os.closerange(0, os.sysconf('SC_OPEN_MAX'))
                self.remove_idle()
        finally:
            os._exit(0)

    def remove_idle(self):
        cluster = cluster_name()
        runs = ask_slurm('squeue', '--all', '--noheader', '--Format=ArrayJobID:0+,RestartCnt').split()
        queued, pinned = {f'{cluster}-{holder}' for run in runs for holder in (run, run.partition('+')[0])}, set()
        for pin in glob.glob(f'{glob.escape(self.folder)}/pins/*/*'):
            holder, age = os.path.basename(pin), time.time() - os.lstat(pin).st_mtime
            if holder in queued or age < (IDLE_SECONDS if holder.startswith(f'{cluster}-') else FOREIGN_SECONDS):
                pinned.add(os.path.basename(os.readlink(pin)))
            else:
                os.unlink(pin)
        for folder in self.folder, *glob.glob(f'{glob.escape(self.folder)}/pins/*'):
            for entry in os.scandir(folder):
                is_unused = entry.name.startswith(('sha256-', '.claim-', '.failed-')) and entry.name not in pinned
                if is_unused and time.time() - entry.stat(follow_symlinks=False).st_mtime > DAY:
                    store.discard(entry.path)
            store.empty_trash(folder)


def shared_folder():
    """On the volume that has one already, or else on the first that takes it. Without any, each worker has its own."""
    for volume in sorted(node.volumes(), key=lambda path: (not os.path.isdir(f'{path}/containers/{FETCHED}'),
                                                           not os.path.isdir(f'{path}/containers'))):
        if not os.statvfs(volume).f_flag & os.ST_RDONLY and subprocess.call(
                ['bash', '-c', '. kit/containers/cache.sh && cache_enter "$0"', volume], cwd=STATE, env=PLAIN,
                stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0:
            return f'{volume}/containers/{FETCHED}'
    return f'{STATE}/layers/{FETCHED}'


def site_proxies():
    lines = read_text('/etc/environment', '').splitlines()
    return {name: value.strip('"\'') for name, _, value in (line.partition('=') for line in lines) if name in PROXY_VARIABLES}


def share(request, job, step):
    """As root, for `ask_root`. A request is a member's text. Root's own logins to registries are not lent."""
    environment = {**site_proxies(), 'HOME': '/nonexistent', 'XDG_RUNTIME_DIR': f'{STATE}/registries'}
    folder = shared_folder()
    while request:
        asked = re.fullmatch(r'(any|current) ([0-9]{1,5}) (.*)', request)
        reference = asked and parse_reference(asked[3]) or sys.exit('That is no reference to an image')
        cache = Cache(folder, True, environment.copy, job, f'{step}.{asked[2]}')
        try:
            print(f'image {cache.get(reference, asked[1] == "any")}', flush=True)
            return cache.tidy()
        except (store.Failure, OSError, subprocess.SubprocessError) as error:
            print(f'failure {error}', flush=True)
        request = sys.stdin.readline(REQUEST_LIMIT).strip()


def ask_root(fetcher, step, reference, may_be_old):
    """It passes on the count of restarts, since Slurm tells a plugin 0 whatever it is."""
    with socket.socket(fileno=os.dup(fetcher)) as root, root.makefile('r', errors='replace') as answer:
        root.sendall(f'{"any" if may_be_old else "current"} {step.rpartition(".")[2]} {reference}\n'.encode())
        for line in answer:
            word, _, rest = line.rstrip('\n').partition(' ')
            if word == 'image':
                return rest
            if word == 'failure':
                raise store.Failure(rest)
            say(line.rstrip('\n'))
    raise store.Failure('The fetch was killed, perhaps for lack of memory')


@contextlib.contextmanager
def logged_in(reference, login, environment):
    """Gives a Cache's `environment`. Most tasks never call it, since another of the job's fetches the image."""
    with contextlib.ExitStack() as stack:
        @functools.cache
        def for_skopeo():
            auths = {reference.registry: login()} if login else {}
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir='/dev/shm'))
            write_json(f'{folder}/containers/auth.json', {'auths': auths})
            proxies = {name: environment[name] for name in PROXY_VARIABLES if name in environment}
            return {**site_proxies(), **proxies, 'HOME': pwd.getpwuid(os.getuid()).pw_dir, 'XDG_RUNTIME_DIR': folder}

        yield for_skopeo


def is_denial(error):
    return re.search('unauthorized|authentication required|denied:|invalid username', str(error), re.I)


def get(reference, environment, fetcher, step):
    """As the member. Gives the image's folder."""
    home = pwd.getpwuid(os.getuid()).pw_dir
    login = logins.find(reference, home, environment)
    folder = f'{home}/.cache/drover/containers'
    job = environment.get('SLURM_ARRAY_JOB_ID') or step.partition('.')[0]
    own = Cache(folder, False, dict, job, step)
    has_own_copy = (own.last_copy(reference) or '').startswith(f'{os.path.realpath(folder)}/')
    asks_root = not (login and (has_own_copy or reference.user))
    if asks_root:
        try:
            return ask_root(fetcher, step, reference, may_be_old=not login and not has_own_copy)
        except store.Failure as error:
            if not login and not has_own_copy:
                raise store.Failure(f'{error}. {PRIVATE_ADVICE}') if is_denial(error) else error
            asks_root = not is_denial(error)
    os.makedirs(folder, 0o700, exist_ok=True)
    try:
        with logged_in(reference, login, environment) as own.environment:
            image = own.get(reference)
    except store.Failure:
        # The registry answers neither of the two, so the shared cache's copy is the best there is.
        if asks_root:
            with contextlib.suppress(store.Failure):
                return ask_root(fetcher, step, reference, may_be_old=True)
        raise
    own.tidy()
    return image


def keep(image, environment, fetcher, step):
    """Pins a fetched image that a named container lies on."""
    if os.path.basename(image).startswith('sha256-'):
        reference = parse_reference(read_text(f'{image}/source').strip())
        if f'/{FETCHED}/' in image:
            ask_root(fetcher, step, reference, True)
        else:
            Cache(os.path.dirname(image), False, dict, environment.get('SLURM_ARRAY_JOB_ID') or step.partition('.')[0],
                  step).get(reference)
