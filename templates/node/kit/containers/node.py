"""What a container gets of its node: mounts in crun's format."""
import os
import re
import shutil
import subprocess

from .files import PLAIN, read_text

VOLUME_MARKS = '/run/drover/volumes'
DRIVER = '/run/nvidia-driver'
SYSTEM_TREES = ('boot', 'dev', 'etc', 'proc', 'root', 'run', 'sys', 'tmp', 'usr', 'var')
SHARED_TREES = ('/proc', '/sys', '/dev')
DRIVER_PROGRAMS = ('nvidia-smi', 'nvidia-debugdump', 'nvidia-cuda-mps-control', 'nvidia-cuda-mps-server')
DRIVER_LIBRARIES = r'lib(?:cuda|cudadebugger|nvcuvid|nvoptix|nvidia-(?!container)[\w-]+|(?:EGL|GLX)_nvidia)\.so[\d.]*'


def volumes():
    """A registered machine has mounts of its own, and so volumes.sh marks Drover's."""
    points = [line.split()[4] for line in read_text('/proc/self/mountinfo').splitlines()]
    if os.path.isdir(VOLUME_MARKS):
        return sorted({mark.replace(':', '/') for mark in os.listdir(VOLUME_MARKS)} & set(points))
    return sorted({point for point in points if point != '/' and point.split('/')[1] not in SYSTEM_TREES})


def print_volumes():
    print(*volumes(), sep='\n')


def bind(source, destination=None, *options):
    return {'type': 'none', 'source': source, 'destination': destination or source, 'options': ['rbind', *options]}


def memory(destination, *options):
    return {'type': 'tmpfs', 'source': 'tmpfs', 'destination': destination,
            'options': ['nosuid', 'nodev', 'mode=1777', *options]}


def system_mounts(files):
    return [bind(path) for path in SHARED_TREES] + [bind(path, path, 'ro') for path in files if os.path.exists(path)]


def driver_mounts(environment):
    """CUDA needs the libraries of the node's driver, which no image holds. The linker's cache has their names."""
    if not environment.get('CUDA_VISIBLE_DEVICES'):
        return []
    cache = subprocess.run(['ldconfig', '-p'], env=PLAIN, stdout=subprocess.PIPE, text=True, check=True).stdout
    libraries = dict(reversed(re.findall(rf'^\s+({DRIVER_LIBRARIES}) \(.*(?:x86-64|AArch64).*\) => (.+)$', cache, re.M)))
    programs = {name: shutil.which(name, path=PLAIN['PATH']) for name in DRIVER_PROGRAMS} if libraries else {}
    return [bind(path, f'{DRIVER}/{folder}/{name}', 'ro') for folder, files in (('bin', programs), ('lib', libraries))
            for name, path in files.items() if path and os.path.exists(path)]


def has_driver():
    """From inside the container."""
    return os.path.isdir(f'{DRIVER}/lib') and bool(os.listdir(f'{DRIVER}/lib'))


def list_driver():
    """Triton and NVIDIA's own scripts look for libcuda in the linker's cache, which not every image has."""
    if has_driver() and os.access('/sbin/ldconfig', os.X_OK):
        subprocess.call(['/sbin/ldconfig', '-X'], env=PLAIN, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def add_driver_paths(environment):
    if has_driver():
        for name, folder in ('PATH', 'bin'), ('LD_LIBRARY_PATH', 'lib'):
            environment[name] = ':'.join(filter(None, (environment.get(name), f'{DRIVER}/{folder}')))


def pmix_folders(environment):
    """PMIx's server has the folder pmix.JOB.STEP. That of its clients is in no variable, and its place varies."""
    server = environment.get('PMIX_SERVER_TMPDIR', '').rstrip('/')
    clients = f'spmix_appdir_{os.getuid()}_{server.rpartition("/pmix.")[2]}'
    places = (os.path.dirname(server), environment.get('SLURM_PMIX_TMPDIR', '/tmp'))
    return [folder for folder in (server, *(f'{place}/{clients}' for place in places)) if os.path.isdir(folder)]


def job_mounts(environment):
    """The folders that the job's variables name."""
    scratch = environment.get('SLURM_TMPDIR', '')
    folders = [scratch] * os.path.isdir(scratch) + pmix_folders(environment)
    return [bind(folder) for folder in folders] + driver_mounts(environment)
