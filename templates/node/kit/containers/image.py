"""From what --container-image names to an unpacked image, and what that image says of itself."""
import collections
import contextlib
import itertools
import os
import re
import shlex
import stat
import sys

from . import registry, store
from .files import read_json, read_text, resolve, say, variables_of
from .options import is_path, parse_reference

# `entrypoint` is None where the image's folder does not tell it from the command.
Settings = collections.namedtuple('Settings', 'variables workdir entrypoint')


def files_of(image):
    config = read_json(f'{image}/config.json', {'root': {'path': 'rootfs'}})
    return os.path.realpath(os.path.join(image, config['root']['path']))


def unquoted(value):
    return value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in '"\'' else value


def entrypoint_in(script):
    """The words between `exec` and "$@", which may themselves hold both. None if they cannot be read."""
    found = re.search(r'^\s*exec (.*"\$@")', script, re.M | re.S)
    words = shlex.shlex(found[1] if found else '', posix=True)
    words.whitespace_split, words.commenters = True, ''
    with contextlib.suppress(ValueError):
        return list(itertools.takewhile(lambda word: word != '$@', words))
    return None


def settings_of(image):
    if os.path.exists(f'{image}/image.json'):
        config = read_json(f'{image}/image.json').get('config') or {}
        return Settings(variables_of(config.get('Env') or []), config.get('WorkingDir') or '/', config.get('Entrypoint') or [])
    if os.path.exists(f'{image}/config.json'):
        process = read_json(f'{image}/config.json').get('process', {})
        return Settings(variables_of(process.get('env', [])), process.get('cwd', '/'), None)
    # A squashfs file keeps them where Enroot does.
    files = files_of(image)
    lines, script = (read_text(files + resolve(files, path), '') for path in ('/etc/environment', '/etc/rc'))
    workdir = re.search(r'^cd (.+) && unset', script, re.M)
    variables = variables_of(line for line in lines.splitlines() if re.match(r'[\w.]+=', line))
    return Settings({name: unquoted(value) for name, value in variables.items()},
                    unquoted(workdir[1]) if workdir else '/', entrypoint_in(script))


def make_on_node(folder, key, make):
    """Its time of change tells step.sh when it was last used."""
    path = store.make_once(f'{folder}/{key}', lambda claim: make(claim, f'{folder}/{key}'))
    os.utime(path)
    return path


def from_path(path, step):
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        with contextlib.suppress(ValueError, KeyError, TypeError):
            if os.path.exists(f'{path}/config.json') and os.path.isdir(files_of(path)):
                return os.path.realpath(path)
        raise store.Failure("It is a folder, but no cached image's")
    if not stat.S_ISREG(status.st_mode):
        raise store.Failure('It is not a file')
    # Opening tells of missing rights, and has NFS look at the file afresh.
    with open(path, 'rb') as file:
        status = os.fstat(file.fileno())
    key = store.key_of(os.path.realpath(path), status.st_size, status.st_mtime_ns, status.st_ino)
    return make_on_node(step.images, key, lambda claim, image: store.unpack(claim, os.path.abspath(path), image, False))


def advice_for(text, step):
    if step.is_batch and re.fullmatch(r'[\w.-]+(\.[a-z]+|:\d+)(:\d+)?', text):
        return ' In an #SBATCH line a # starts a comment: write \\# or / after the registry.'
    names = ', '.join(os.path.basename(image) for image in registry.cached_images()[:20])
    return f' Cached images: {names}.' if names and re.fullmatch(r'[\w.-]+', text) else ''


def find(text, step):
    """Gives the image's folder, fetched and unpacked."""
    try:
        if is_path(text):
            return from_path(text, step)
        cached = re.fullmatch(r'[\w-]+', text) and registry.cached_images(text)
        return cached[0] if cached else registry.get(parse_reference(text), step.environment, step.fetcher, step.name)
    except (store.Failure, OSError) as error:
        cause = (getattr(error, 'strerror', None) or str(error)).rstrip('.')
        sys.exit(f'Cannot use the image {text}: {cause}.{"" if is_path(text) else advice_for(text, step)}')


def make_folders(claim, image, copy):
    """An overlay's folder is that of its upper layer. So over these, a member can add and delete files anywhere."""
    files = files_of(image)
    listed = read_text(f'{image}/folders', '').split('\0')[:-1]
    os.mkdir(copy)
    for folder in listed or (os.path.relpath(path, files) for path, _, _ in os.walk(files) if path != files):
        os.mkdir(f'{copy}/{folder}')
        os.utime(claim.path)


def layers_of(image, step, must_edit):
    """The image's layers for an overlay, upper first. Only files that are the member's own can be edited in place."""
    files = files_of(image)
    status = os.stat(files)
    if os.getuid() in (0, status.st_uid):
        return [files]

    def make(claim, path):
        if must_edit:
            say(f'Copying the image to {step.environment.get("SLURMD_NODENAME")}, once, so that its files can be edited')
            claim.run(['cp', '--recursive', '--no-dereference', '--preserve=mode,timestamps,links', '--reflink=auto', files,
                       f'{claim.work}/copy'])
            claim.run(['chmod', '-R', 'u+rwX', f'{claim.work}/copy'])
        else:
            make_folders(claim, image, f'{claim.work}/copy')
        os.rename(f'{claim.work}/copy', f'{claim.work}/rootfs')
        os.rename(claim.work, path)
        os.mkdir(claim.work)

    try:
        own = make_on_node(step.images, store.key_of(files, status.st_ino, status.st_ctime_ns, must_edit), make)
    except store.Failure as error:
        sys.exit(f'The image could not be prepared on this worker: {error}')
    return [f'{own}/rootfs'] if must_edit else [f'{own}/rootfs', files]
