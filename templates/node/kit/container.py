"""Starts one task of `srun --container`, as the job's user: container.py BUNDLE. With `--volumes` it lists those.

Slurm has written the task's command and environment into BUNDLE/config.json. The step's first task on a node has crun
build the container, with what a job expects of a node. Each task then enters its namespaces and becomes the command.
No process stands between Slurm and a task, so signals, descriptors and the terminal are as outside. And MPI can read
another task's memory, which the kernel allows only within one user namespace.

An image is shared, and its users cannot add mount points to it. So the container's root is a skeleton of empty files
and folders, with the image's own mounted on them.
"""
import contextlib
import ctypes
import fcntl
import glob
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import urllib.parse

VOLUME_MARKS = '/run/drover/volumes'
SKELETONS = '/run/drover/containers'
STAND_IN = '/var/lib/drover/kit/stand-in'
DRIVER = '/run/nvidia-driver'
SYSTEM_TREES = ('boot', 'dev', 'etc', 'proc', 'root', 'run', 'sys', 'tmp', 'usr', 'var')
SHARED_TREES = ('/proc', '/sys', '/dev')
SCRATCH_TREES = ('/tmp', '/var/tmp')
NAME_FILES = ('/etc/passwd', '/etc/group', '/etc/hosts', '/etc/resolv.conf')
LINK_LIMIT = 40
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
# In the order in which they are entered. Root needs no user namespace.
NAMESPACES = ('user', 'mnt') if os.getuid() else ('mnt',)
LIBC = ctypes.CDLL(None, use_errno=True)


def read_lines(path):
    with open(path, errors='surrogateescape') as file:
        return file.read().splitlines()


def read_config(folder):
    with open(f'{folder}/config.json', errors='surrogateescape') as file:
        return json.load(file)


def volumes():
    """A registered machine has mounts of its own, and so volumes.sh marks Drover's."""
    points = [line.split()[4] for line in read_lines('/proc/self/mountinfo')]
    if os.path.isdir(VOLUME_MARKS):
        return sorted({mark.replace(':', '/') for mark in os.listdir(VOLUME_MARKS)} & set(points))
    return sorted({point for point in points if point != '/' and point.split('/')[1] not in SYSTEM_TREES})


def bind(source, destination=None, *options):
    return {'type': 'none', 'source': source, 'destination': destination or source, 'options': ['rbind', *options]}


def is_within(path, folders):
    return any(f'{path}/'.startswith(f'{folder}/') for folder in folders)


def resolve(image, path):
    """Follows the image's links as the container would, so that /var/run/slurm is /run/slurm."""
    done, rest, links = '/', path.split('/'), 0
    while rest:
        step = os.path.normpath(os.path.join(done, rest.pop(0)))
        if not os.path.islink(image + step):
            done = step
            continue
        links += 1
        if links > LINK_LIMIT:
            sys.exit(f'The image has a loop of links at {path}')
        target = os.readlink(image + step)
        done, rest = '/' if target.startswith('/') else done, target.split('/') + rest
    return done


def mirror(image, root, folder, destinations):
    """Gives the mounts that show the image's folder in the skeleton, leaving the way to each destination open."""
    for entry in os.scandir(image + folder):
        path = f'{folder}/{entry.name}'
        if path in destinations:
            continue
        if entry.is_symlink():
            os.symlink(os.readlink(entry.path), root + path)
        elif not any(destination.startswith(f'{path}/') for destination in destinations):
            yield bind(entry.path, path, 'ro')
        elif entry.is_dir():
            os.mkdir(root + path)
            yield from mirror(image, root, path, destinations)


def environment_of(config):
    return dict(line.split('=', 1) for line in config['process'].get('env', []) if '=' in line)


def merged_environment(config, image):
    """Slurm puts the job's variables in place of the image's, whose PATH and the like its programs need."""
    try:
        own = environment_of(read_config(os.path.dirname(image)))
    except (OSError, ValueError, KeyError):
        own = {}
    job = environment_of(config)
    jobs_own = ('HOME', 'TERM', 'CUDA_VISIBLE_DEVICES')
    return {**job, **{name: value for name, value in own.items() if name not in jobs_own}}


def ask_toolkit(what):
    return subprocess.run(['nvidia-container-cli', 'list', what], stdout=subprocess.PIPE, text=True, check=True,
                          timeout=120).stdout.split()


def driver_mounts(environment):
    """The toolkit names the driver's files. Programs ask for a library by the names of the links beside it."""
    if not environment.get('CUDA_VISIBLE_DEVICES') or not shutil.which('nvidia-container-cli'):
        return []
    mounts = [bind(path, f'{DRIVER}/bin/{os.path.basename(path)}', 'ro') for path in ask_toolkit('--binaries')]
    libraries = set(ask_toolkit('--libraries'))
    for folder in {os.path.dirname(path) for path in libraries}:
        for entry in os.scandir(folder):
            if os.path.realpath(entry.path) in libraries or entry.path in libraries:
                mounts.append(bind(entry.path, f'{DRIVER}/lib/{entry.name}', 'ro'))
    return mounts


def pmix_mounts(environment):
    """PMIx's server has the folder pmix.JOB.STEP. That of its clients is in no variable, and its place varies."""
    server = environment.get('PMIX_SERVER_TMPDIR', '').rstrip('/')
    clients = f'spmix_appdir_{os.getuid()}_{server.rpartition("/pmix.")[2]}'
    places = (os.path.dirname(server), environment.get('SLURM_PMIX_TMPDIR', '/tmp'))
    return [bind(folder) for folder in (server, *(f'{place}/{clients}' for place in places)) if os.path.isdir(folder)]


def node_mounts(config, environment):
    mounts = [bind(path) for path in SHARED_TREES]
    mounts += [{'type': 'tmpfs', 'source': 'tmpfs', 'destination': path, 'options': ['nosuid', 'nodev', 'mode=1777']}
               for path in SCRATCH_TREES]
    mounts += [bind(path, path, 'ro') for path in NAME_FILES if os.path.exists(path)]
    mounts += [bind(path) for path in volumes()]
    mounts += pmix_mounts(environment)
    # Slurm's own, for a batch script and its output, and those of a bundle that a user has made.
    mounts += [mount for mount in config.get('mounts', []) if {'bind', 'rbind'} & set(mount.get('options', []))
               and not is_within(mount['destination'], SHARED_TREES + NAME_FILES)]
    return mounts + driver_mounts(environment)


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


def make_skeleton():
    """Nothing runs after a task, so each start clears away the user's folders whose step is gone."""
    for folder in own_skeletons():
        if not is_running(int(os.path.basename(folder).split('-')[1])):
            shutil.rmtree(folder, ignore_errors=True)
    folder = tempfile.mkdtemp(prefix=f'{os.getuid()}-{os.getppid()}-', dir=SKELETONS)
    os.mkdir(f'{folder}/root')
    return folder


def isolation():
    """Only the files are the container's own. Slurm confines and signals its processes like any others."""
    if os.getuid() == 0:
        return {'namespaces': [{'type': 'mount'}]}
    return {'namespaces': [{'type': 'mount'}, {'type': 'user'}],
            'uidMappings': [{'containerID': os.getuid(), 'hostID': os.getuid(), 'size': 1}],
            'gidMappings': [{'containerID': os.getgid(), 'hostID': os.getgid(), 'size': 1}]}


def describe(folder, config, image, environment):
    mounts = [{**mount, 'destination': resolve(image, mount['destination'])}
              for mount in node_mounts(config, environment)]
    shown = list(mirror(image, f'{folder}/root', '', {mount['destination'] for mount in mounts}))
    with open(f'{folder}/config.json', 'w', errors='surrogateescape') as file:
        json.dump({
            'ociVersion': '1.0.2',
            'root': {'path': 'root', 'readonly': True},
            'mounts': shown + mounts,
            'linux': isolation(),
            'annotations': {'run.oci.keep_original_groups': '1'},
            'hooks': {'createContainer': [{'path': sys.executable,
                                           'args': [sys.executable, '-IS', __file__, '--hand-over', folder]}]},
            # It is never started, but crun wants a program that every image has.
            'process': {'args': ['/proc/self/exe'], 'cwd': '/', 'user': {'uid': os.getuid(), 'gid': os.getgid()}},
        }, file, ensure_ascii=False)


def call_libc(name, *arguments):
    if getattr(LIBC, name)(*map(ctypes.c_long, arguments)) != 0:
        raise OSError(ctypes.get_errno(), f'{name}: {os.strerror(ctypes.get_errno())}')


def open_namespaces(pid):
    return [os.open(f'/proc/{pid}/ns/{name}', os.O_RDONLY) for name in NAMESPACES]


def mark_of(namespaces):
    return '-'.join(str(os.fstat(namespace).st_ino) for namespace in namespaces)


def hand_over(folder):
    """crun's hook, inside the new namespaces. They cannot be opened from outside, since crun's process forbids it."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
        sender.connect(f'{folder}/socket')
        socket.send_fds(sender, [b'.'], open_namespaces('self'))


def build(folder):
    """Gives the namespaces, open. crun leaves a process waiting in them, which this one adopts and ends."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as receiver:
        receiver.bind(f'{folder}/socket')
        call_libc('prctl', PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        subprocess.run(['crun', '--cgroup-manager=disabled', f'--root={folder}/state', 'create', '--no-new-keyring',
                        f'--pid-file={folder}/pid', '--bundle', folder, 'step'],
                       stdin=subprocess.DEVNULL, env={'PATH': os.defpath}, check=True)
        call_libc('prctl', PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        pid = int(read_lines(f'{folder}/pid')[0])
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        namespaces = socket.recv_fds(receiver, 1, len(NAMESPACES))[1]
    os.mkdir(f'{folder}/{mark_of(namespaces)}')
    return namespaces


def find_steps_namespaces():
    """Those that were built for this step, from a task that is still in them."""
    folders = list(own_skeletons(os.getppid()))
    for process in glob.glob('/proc/[0-9]*') if folders else ():
        with contextlib.suppress(OSError):
            if f'PPid:\t{os.getppid()}' in read_lines(f'{process}/status'):
                namespaces = open_namespaces(os.path.basename(process))
                if any(os.path.isdir(f'{folder}/{mark_of(namespaces)}') for folder in folders):
                    return namespaces
                for namespace in namespaces:
                    os.close(namespace)
    return None


def enter(bundle, config, image, environment):
    """One task at a time. Where a step can have several on a node, their bundles are in one folder."""
    bundle = os.path.normpath(bundle)
    lock = os.open(os.path.dirname(bundle) if os.path.basename(bundle).startswith('task-') else bundle, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    namespaces = find_steps_namespaces()
    if not namespaces:
        folder = make_skeleton()
        describe(folder, config, image, environment)
        # Ended half way, this would leave crun's process behind, holding the task's output open.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        namespaces = build(folder)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    for namespace in namespaces:
        call_libc('setns', namespace, 0)
        os.close(namespace)
    os.close(lock)


def become(arguments, environment):
    """The node's files are out of sight by now, so nothing here may import a module."""
    if os.path.isdir(DRIVER):
        for name, folder in ('PATH', 'bin'), ('LD_LIBRARY_PATH', 'lib'):
            environment[name] = ':'.join(filter(None, (environment.get(name), f'{DRIVER}/{folder}')))
    call_libc('prctl', PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # Python ignores these two, and a program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    program = shutil.which(arguments[0], path=environment.get('PATH', os.defpath))
    if not program:
        sys.exit(f'The container has no program {arguments[0]} that you may run')
    os.execve(program, arguments, environment)


def replace_stand_in(config):
    """cli_filter.lua names the stand-in for an image that it did not find, and passes on the path that the user gave."""
    job = environment_of(config)
    path = urllib.parse.unquote(job.pop('DROVER_IMAGE', ''), errors='surrogateescape')
    if not os.path.isabs(path):
        sys.exit(f"No such image: {path}. Give the full path of an image's folder, such as /shared/containers/NAME")
    try:
        own = read_config(path)
        config['root']['path'] = os.path.join(path, own['root']['path'])
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f'No such image: {path} ({getattr(error, "strerror", "its config.json names no files")})')
    config['mounts'] = own.get('mounts', []) + config.get('mounts', [])
    config['process']['env'] = [f'{name}={value}' for name, value in {**job, 'SLURM_CONTAINER': path}.items()]


def start(bundle):
    config = read_config(bundle)
    if config['root']['path'] == f'{STAND_IN}/rootfs':
        replace_stand_in(config)
    if not shutil.which('crun', path=os.defpath):
        sys.exit("This cluster's image version has no container runtime. Update it to one that has crun.")
    image = os.path.realpath(config['root']['path'])
    environment = merged_environment(config, image)
    working_folder = os.getcwd() if is_within(os.getcwd(), volumes()) else '/'
    enter(bundle, config, image, environment)
    os.chdir(working_folder)
    become(config['process']['args'], environment)


try:
    if sys.argv[1] == '--volumes':
        print(*volumes(), sep='\n')
    elif sys.argv[1] == '--hand-over':
        hand_over(sys.argv[2])
    else:
        start(sys.argv[1])
except (OSError, subprocess.SubprocessError) as error:
    sys.exit(f'The container could not be started: {error}')
