"""Saving a container as a squashfs file that Enroot reads too."""
import os
import shlex
import signal
import subprocess
import sys
import tempfile

from . import image, namespaces
from .files import PLAIN, read_json, read_text, resolve, write_text

PACKING = ('-all-root', '-no-xattrs', '-noappend', '-comp', 'zstd', '-Xcompression-level', '1', '-mem', '256M', '-quiet',
           '-no-progress')


def check_destination(path):
    """Before the work that would be lost."""
    if os.path.isdir(path):
        sys.exit(f'--container-save: {path} is a folder. Name a file, such as image.sqsh')
    if not os.access(os.path.dirname(path), os.W_OK | os.X_OK):
        sys.exit(f'--container-save: The folder {os.path.dirname(path)} does not exist, or you may not write to it')


def write_settings(layer, base, changes):
    """In the files that `image.settings_of` reads."""
    files, settings = image.files_of(base), image.settings_of(base)
    environment, script = (resolve(files, path) for path in ('/etc/environment', '/etc/rc'))
    lines = ''.join(f'{name}={value}\n' for name, value in settings.variables.items() if '\n' not in value)
    write_text(layer + environment, lines + (read_text(changes + environment, '') if changes else ''))
    entrypoint = ''.join(f'{shlex.quote(word)} ' for word in settings.entrypoint or [])
    write_text(layer + script, f'cd {shlex.quote(settings.workdir)} && unset OLDPWD || exit 1\n'
                               f'[ ! -s /etc/rc.local ] || . /etc/rc.local\nexec {entrypoint}"$@"\n')


def save(base, changes, path):
    """The file appears whole or not at all, so an earlier one of that name survives a failure."""
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    path = os.path.realpath(path)
    draft = f'{os.path.dirname(path)}/.{os.path.basename(path)}.{os.urandom(4).hex()}'
    with tempfile.TemporaryDirectory(dir='/dev/shm') as work:
        for name in 'root', 'settings':
            os.mkdir(f'{work}/{name}')
        if os.path.exists(f'{base}/config.json'):
            write_settings(f'{work}/settings', base, changes)
        layers = {'changes': changes, 'image': image.files_of(base)}
        for name, target in layers.items():
            if target:
                os.symlink(target, f'{work}/{name}')
        lower = 'lowerdir=settings:changes:image' if changes else 'lowerdir=settings:image'
        try:
            subprocess.run(['mksquashfs', 'root', draft, *PACKING], cwd=work, env=PLAIN, check=True,
                           preexec_fn=lambda: namespaces.mount_overlay('root', lower))
            with open(draft, 'rb') as file:
                os.fsync(file.fileno())
            os.rename(draft, path)
        except subprocess.CalledProcessError:
            sys.exit(f'{path} could not be written')
        finally:
            if os.path.exists(draft):
                os.unlink(draft)


def save_step(folder):
    if not read_text(f'{folder}/view.json', ''):
        sys.exit('Its container never started')
    view = read_json(f'{folder}/view.json')
    os.umask(view['umask'])
    container = os.path.dirname(view['instance'])
    save(os.readlink(f'{container}/image'), f'{container}/changes', view['save'])
    print(f'Saved the container as {view["save"]}')
