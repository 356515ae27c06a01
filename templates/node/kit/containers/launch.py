"""A task of --container-image. The first one on a node starts the container, and leaves its view of it for the others.

The container's root is an overlay: the image, a layer that fits it to the step, and on top the container's changes.
"""
import contextlib
import fcntl
import json
import os
import pwd
import socket
import sys
import time

from . import environment, namespaces, node
from .files import STATE, is_within, read_json, read_text, say
from .options import parse

NODE_FILES = ('/etc/hosts', '/etc/hostname', '/etc/resolv.conf')
JOIN_SECONDS = 30


class Step:
    """The plugin names its folder JOB.STEP-PID."""

    def __init__(self, folder, fetcher):
        self.folder, self.fetcher, self.environment = folder, fetcher, environment.of_task()
        self.name = os.path.basename(folder)
        self.job = self.name.partition('.')[0]
        self.is_batch = '.batch-' in self.name
        self.name = self.name.partition('-')[0] + '.' + self.environment.get('SLURM_RESTART_COUNT', '0')
        self.images = os.path.normpath(f'{folder}/../../images')


def home_of(options, step):
    """Outside and inside."""
    home = step.environment.get('HOME') or pwd.getpwuid(os.getuid()).pw_dir
    return home, '/root' if options.remap_root else home


def asked_mounts(options):
    for source, destination, flags in options.mounts:
        plain = [flag for flag in flags if flag not in ('nofail', 'silent', 'bind', 'rbind')]
        if source == 'tmpfs':
            yield node.memory(destination, *plain)
        elif source != 'umount':
            try:
                os.stat(source)
                yield node.bind(os.path.abspath(source), destination, *plain)
            except OSError as error:
                if 'nofail' not in flags:
                    cause = 'does not exist' if isinstance(error, FileNotFoundError) else f'cannot be used ({error.strerror})'
                    sys.exit(f'--container-mounts: The source path {cause}: {source}')


def mounts_for(options, step, setup, command):
    outside, inside = home_of(options, step)
    mounts = node.system_mounts(NODE_FILES) + [node.memory('/tmp')]
    if 'ipc' in options.unshare:
        mounts += [node.memory('/dev/shm'), {'type': 'mqueue', 'source': 'mqueue', 'destination': '/dev/mqueue'}
                   ][:1 + os.path.isdir('/dev/mqueue')]
    if options.mount_home is not False and os.path.isdir(outside):
        mounts.append(node.bind(outside, inside))
    if options.name:
        # A step that joins later finds its PMIx server there.
        mounts.append(node.bind(f'{STATE}/slurmd/spool'))
    if step.is_batch:
        mounts += [node.bind(command[0], command[0], 'ro'), *setup.add_slurm()]
    mounts += node.job_mounts(step.environment) + list(asked_mounts(options))
    left_out = [mount.destination for mount in options.mounts if mount.source == 'umount']
    mounts = [mount for mount in mounts if not is_within(mount['destination'], left_out)]
    mounts += setup.close_volumes(mounts, outside, options.remap_root or os.getuid() == 0)
    return sorted(mounts, key=lambda mount: mount['destination'].count('/'))


def build(container, options, step, command):
    """Gives the folder of this start, and its namespaces."""
    from . import image, setup as setups
    base = os.readlink(f'{container}/image')
    must_edit = options.writable or (options.remap_root and options.writable is None)
    layers = image.layers_of(base, step, bool(must_edit))
    instance = f'{container}/start-{os.path.basename(step.folder)}'
    for folder in f'{container}/changes', f'{instance}/root', f'{instance}/work':
        os.makedirs(folder, exist_ok=True)
    setup = setups.Setup(f'{instance}/setup', layers[-1])
    setup.add_accounts(*['slurm'] * step.is_batch)
    for folder in home_of(options, step)[1], image.settings_of(base).workdir:
        setup.add_folder(folder)
    mounts = mounts_for(options, step, setup, command)
    setup.link_driver(mounts)
    # Through links, since a comma or a colon in a path would split the options.
    for number, layer in enumerate(layers):
        os.symlink(layer, f'{instance}/{number}')
    lower = ':'.join(f'{instance}/{name}' for name in ('setup', *range(len(layers))))
    namespaces.describe(instance, mounts, options.writable is False, options.remap_root, options.unshare)
    return instance, namespaces.build(instance, f'lowerdir={lower},upperdir={container}/changes,workdir={instance}/work')


def find_or_build(options, step, command):
    """Also gives the named container, locked, or None."""
    from . import image, named as names
    if not options.name:
        os.symlink(image.find(options.image, step), f'{step.folder}/image')
        return *build(step.folder, options, step, command), None
    named = names.Named(options.name)
    os.symlink(options.name, f'{step.folder}/name')
    if options.mode == 'create' and named.exists():
        sys.exit(f'The container {options.name} exists already')
    # Another job's container has that job's mounts, and goes with it.
    running = options.mode != 'no_exec' and named.running(None if options.mode == 'exec' else step.job)
    if not running and options.mode == 'exec':
        sys.exit(f'The container {options.name} is not running')
    if not running:
        return *build(named.prepare(options.image, step), options, step, command), named
    if options.mounts:
        say(f'{options.name} is running already, so this step is ignoring --container-mounts')
    for kind in set(options.unshare) - set(namespaces.own_kinds(running[1])):
        sys.exit(f'{options.name} is running already, and is not in a separate {namespaces.KINDS[kind]} namespace')
    return *running, named


def start_container(options, step, command, record):
    """The modules for this are loaded only here, so that the step's other tasks start sooner."""
    from . import export, image
    namespaces.require_crun()
    save = options.save and os.path.abspath(options.save)
    if save:
        export.check_destination(save)
    umask = os.umask(0o022)
    instance, found, named = find_or_build(options, step, command)
    os.umask(umask)
    settings = image.settings_of(os.readlink(f'{os.path.dirname(instance)}/image'))
    if options.entrypoint and settings.entrypoint is None:
        sys.exit("This image's entrypoint is not known. If an admin cached it, have it cached again under another name")
    variables, workdir = environment.from_image(settings, options, step), settings.workdir
    meeting, home, uid = environment.rendezvous(variables, step), home_of(options, step)[0], os.getuid()
    pmix_folders = node.pmix_folders(step.environment)
    with open(f'{step.folder}/entrypoint.log', 'w+', errors='replace') as log:
        namespaces.enter(instance, found)
        if named:
            named.unlock()
        variables['HOME'] = '/root' if os.getuid() != uid else home
        node.add_driver_paths(variables)
        if options.writable is not False:
            node.list_driver()
        for folder in pmix_folders:
            with contextlib.suppress(OSError):
                os.makedirs(folder, exist_ok=True)
        if options.entrypoint and settings.entrypoint:
            os.chdir(workdir)
            variables, workdir = environment.run_entrypoint(settings.entrypoint, variables, options.entrypoint_log, log)
    view = {'instance': instance, 'variables': {**meeting, **variables}, 'workdir': workdir, 'save': save, 'umask': umask}
    json.dump(view, record, ensure_ascii=False)
    return view


def join_container(step):
    """A first task that has failed has said why, once for all."""
    if not read_text(f'{step.folder}/view.json'):
        sys.exit(1)
    view = read_json(f'{step.folder}/view.json')
    found = namespaces.find(view['instance']) or sys.exit("The container ended with the step's first task")
    namespaces.enter(view['instance'], found)
    return view


def enter(options, step, command, tasks):
    os.makedirs(step.folder, exist_ok=True)
    lock = os.open(f'{step.folder}/arrived', os.O_CREAT | os.O_WRONLY | os.O_APPEND, 0o600)
    fcntl.flock(lock, fcntl.LOCK_EX)
    is_first = not os.path.exists(f'{step.folder}/view.json')
    if is_first:
        with open(f'{step.folder}/view.json', 'w', errors='surrogateescape') as record:
            view = start_container(options, step, command, record)
    else:
        view = join_container(step)
    os.write(lock, b'.')
    fcntl.flock(lock, fcntl.LOCK_UN)
    # The namespaces last only while a task is in them, and this one's command may end at once.
    deadline = time.monotonic() + JOIN_SECONDS
    while is_first and os.fstat(lock).st_size < tasks and time.monotonic() < deadline:
        time.sleep(0.005)
    return view


def start_task(folder, tasks, fetcher, *arguments):
    if int(fetcher) < 0:
        sys.exit(f'The container could not be started: {os.path.dirname(folder)} cannot be made. The disk may be full')
    step = Step(folder, int(fetcher))
    end = arguments.index('--')
    options, command = parse(arguments[:end], step.environment), arguments[end + 1:]
    with socket.socket(fileno=step.fetcher) as root:
        view = enter(options, step, command, int(tasks))
        root.shutdown(socket.SHUT_RDWR)
    workdir = os.path.join('/', options.workdir or view['workdir'])
    try:
        os.chdir(workdir)
    except OSError as error:
        sys.exit(f'The container cannot start in {workdir}: {error.strerror}')
    namespaces.become(command, environment.for_task(view, options, step))
