"""A task of `srun --container`. Slurm has written its command and environment into BUNDLE/config.json.

An image is shared, and its users cannot add mount points to it. So the container's root is a skeleton of empty files
and folders, with the image's own mounted on them.
"""
import contextlib
import fcntl
import glob
import os
import shutil
import sys
import tempfile
import urllib.parse

from . import namespaces, node
from .files import KIT, is_within, read_json, resolve, variables_of

SKELETONS = '/run/drover/containers'
STAND_IN = f'{KIT}/stand-in'
SCRATCH_TREES = ('/tmp', '/var/tmp')
NAME_FILES = ('/etc/passwd', '/etc/group', '/etc/hosts', '/etc/resolv.conf')


def mirror(image, root, folder, destinations):
    """Gives the mounts that show the image's folder in the skeleton, leaving the way to each destination open."""
    for entry in os.scandir(image + folder):
        path = f'{folder}/{entry.name}'
        if path in destinations:
            continue
        if entry.is_symlink():
            os.symlink(os.readlink(entry.path), root + path)
        elif not any(destination.startswith(f'{path}/') for destination in destinations):
            yield node.bind(entry.path, path, 'ro')
        elif entry.is_dir():
            os.mkdir(root + path)
            yield from mirror(image, root, path, destinations)


def environment_of(config):
    return variables_of(config['process'].get('env', []))


def merged_environment(config, image):
    """Slurm puts the job's variables in place of the image's, whose PATH and the like its programs need."""
    try:
        own = environment_of(read_json(f'{os.path.dirname(image)}/config.json'))
    except (OSError, ValueError, KeyError):
        own = {}
    jobs_own = ('HOME', 'TERM', 'CUDA_VISIBLE_DEVICES')
    return {**environment_of(config), **{name: value for name, value in own.items() if name not in jobs_own}}


def node_mounts(config, environment):
    mounts = node.system_mounts(NAME_FILES) + [node.memory(path) for path in SCRATCH_TREES]
    mounts += [node.bind(path) for path in node.volumes()]
    # Slurm's own, for a batch script and its output, and those of a bundle that a user has made.
    mounts += [mount for mount in config.get('mounts', []) if {'bind', 'rbind'} & set(mount.get('options', []))
               and not is_within(mount['destination'], node.SHARED_TREES + NAME_FILES)]
    return mounts + node.job_mounts(environment)


def own_skeletons(step='*'):
    """Each is named after its user and its step's slurmstepd."""
    for folder in glob.glob(f'{SKELETONS}/{os.getuid()}-{step}-*'):
        with contextlib.suppress(FileNotFoundError):
            if os.lstat(folder).st_uid == os.getuid():
                yield folder


def is_running(pid):
    """/proc may hide root's processes."""
    try:
        os.getpgid(pid)
    except ProcessLookupError:
        return False
    return True


def make_skeleton(config, image, environment):
    """Nothing runs after a task, so each start clears away the user's folders whose step is gone."""
    for folder in own_skeletons():
        if not is_running(int(os.path.basename(folder).split('-')[1])):
            shutil.rmtree(folder, ignore_errors=True)
    folder = tempfile.mkdtemp(prefix=f'{os.getuid()}-{os.getppid()}-', dir=SKELETONS)
    os.mkdir(f'{folder}/root')
    mounts = [{**mount, 'destination': resolve(image, mount['destination'])}
              for mount in node_mounts(config, environment)]
    shown = list(mirror(image, f'{folder}/root', '', {mount['destination'] for mount in mounts}))
    namespaces.describe(folder, shown + mounts, is_read_only=True)
    return folder


def enter(bundle, config, image, environment):
    """One task at a time. Where a step can have several on a node, their bundles are in one folder."""
    bundle = os.path.normpath(bundle)
    lock = os.open(os.path.dirname(bundle) if os.path.basename(bundle).startswith('task-') else bundle, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    for folder in own_skeletons(os.getppid()):
        if found := namespaces.find(folder):
            break
    else:
        folder = make_skeleton(config, image, environment)
        found = namespaces.build(folder)
    namespaces.enter(folder, found)
    os.close(lock)


def replace_stand_in(config):
    """cli_filter.lua names the stand-in for an image that it did not find, and passes on the path that the user gave."""
    job = environment_of(config)
    path = urllib.parse.unquote(job.pop('DROVER_IMAGE', ''), errors='surrogateescape')
    if not os.path.isabs(path):
        sys.exit(f"No such image: {path}. Give the full path of an image's folder, such as /shared/containers/NAME")
    try:
        own = read_json(f'{path}/config.json')
        config['root']['path'] = os.path.join(path, own['root']['path'])
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f'No such image: {path} ({getattr(error, "strerror", "its config.json names no files")})')
    config['mounts'] = own.get('mounts', []) + config.get('mounts', [])
    config['process']['env'] = [f'{name}={value}' for name, value in {**job, 'SLURM_CONTAINER': path}.items()]


def start_task(bundle):
    config = read_json(f'{bundle}/config.json')
    if config['root']['path'] == f'{STAND_IN}/rootfs':
        replace_stand_in(config)
    namespaces.require_crun()
    image = os.path.realpath(config['root']['path'])
    environment = merged_environment(config, image)
    working_folder = os.getcwd() if is_within(os.getcwd(), node.volumes()) else '/'
    enter(bundle, config, image, environment)
    os.chdir(working_folder)
    node.add_driver_paths(environment)
    namespaces.become(config['process']['args'], environment)
