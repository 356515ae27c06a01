"""Starts one task of `srun --container`, as the job's user: container.py BUNDLE. With `--volumes` it lists those.

Slurm has written the task's command and environment into BUNDLE/config.json. This adds what a job expects of a node,
and becomes crun. An image is shared, and its users cannot add mount points to it. So the container's root is a skeleton
of empty files and folders, with the image's own mounted on them.
"""
import json
import os
import shutil
import subprocess
import sys
import tempfile

VOLUME_MARKS = '/run/drover/volumes'
SKELETONS = '/run/drover/containers'
DRIVER = '/run/nvidia-driver'
SYSTEM_TREES = ('boot', 'dev', 'etc', 'proc', 'root', 'run', 'sys', 'tmp', 'usr', 'var')
SHARED_TREES = ('/proc', '/sys', '/dev')
SCRATCH_TREES = ('/tmp', '/var/tmp')
NAME_FILES = ('/etc/passwd', '/etc/group', '/etc/hosts', '/etc/resolv.conf')
LINK_LIMIT = 40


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
    for name, folder in ('PATH', 'bin'), ('LD_LIBRARY_PATH', 'lib'):
        environment[name] = ':'.join(filter(None, (environment.get(name), f'{DRIVER}/{folder}')))
    return mounts


def node_mounts(config, environment):
    mounts = [bind(path) for path in SHARED_TREES]
    mounts += [{'type': 'tmpfs', 'source': 'tmpfs', 'destination': path, 'options': ['nosuid', 'nodev', 'mode=1777']}
               for path in SCRATCH_TREES]
    mounts += [bind(path, path, 'ro') for path in NAME_FILES if os.path.exists(path)]
    mounts += [bind(path) for path in volumes()]
    pmix = environment.get('PMIX_SERVER_TMPDIR', '').rstrip('/')
    if os.path.isdir(pmix):
        mounts.append(bind(pmix))
    # Slurm's own, for a batch script and its output, and those of a bundle that a user has made.
    mounts += [mount for mount in config.get('mounts', []) if {'bind', 'rbind'} & set(mount.get('options', []))
               and not is_within(mount['destination'], SHARED_TREES + NAME_FILES)]
    return mounts + driver_mounts(environment)


def make_skeleton():
    """Nothing runs after crun, so each start clears away the user's folders whose process is gone."""
    for entry in os.scandir(SKELETONS):
        if entry.name.startswith(f'{os.getuid()}-') and not os.path.exists(f'/proc/{entry.name.split("-")[1]}'):
            shutil.rmtree(entry.path, ignore_errors=True)
    folder = tempfile.mkdtemp(prefix=f'{os.getuid()}-{os.getpid()}-', dir=SKELETONS)
    os.mkdir(f'{folder}/root')
    return folder


def isolation():
    """Only the files are the container's own. Slurm confines and signals its processes like any others."""
    if os.getuid() == 0:
        return {'namespaces': [{'type': 'mount'}]}
    return {'namespaces': [{'type': 'mount'}, {'type': 'user'}],
            'uidMappings': [{'containerID': os.getuid(), 'hostID': os.getuid(), 'size': 1}],
            'gidMappings': [{'containerID': os.getgid(), 'hostID': os.getgid(), 'size': 1}]}


def start(bundle):
    if not shutil.which('crun', path=os.defpath):
        sys.exit("This cluster's image version has no container runtime. Update it to one that has crun.")
    config = read_config(bundle)
    image = os.path.realpath(config['root']['path'])
    environment = merged_environment(config, image)
    mounts = [{**mount, 'destination': resolve(image, mount['destination'])}
              for mount in node_mounts(config, environment)]
    folder = make_skeleton()
    shown = list(mirror(image, f'{folder}/root', '', {mount['destination'] for mount in mounts}))
    with open(f'{folder}/config.json', 'w', errors='surrogateescape') as file:
        json.dump({
            'ociVersion': '1.0.2',
            'root': {'path': 'root', 'readonly': True},
            'mounts': shown + mounts,
            'linux': isolation(),
            'annotations': {'run.oci.keep_original_groups': '1'},
            'process': {
                'args': config['process']['args'],
                'env': [f'{name}={value}' for name, value in environment.items()],
                'cwd': os.getcwd() if is_within(os.getcwd(), volumes()) else '/',
                'terminal': bool(config['process'].get('terminal')),
                'user': {'uid': os.getuid(), 'gid': os.getgid()},
                'noNewPrivileges': True,
            },
        }, file, ensure_ascii=False)
    os.execv(shutil.which('crun', path=os.defpath),
             ['crun', '--cgroup-manager=disabled', f'--root={folder}/state', 'run', '--no-new-keyring',
              '--bundle', folder, 'task'])


try:
    if sys.argv[1] == '--volumes':
        print(*volumes(), sep='\n')
    else:
        start(sys.argv[1])
except (OSError, subprocess.SubprocessError) as error:
    sys.exit(f'The container could not be started: {error}')
