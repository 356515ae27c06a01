"""The few commands of Enroot's that job scripts call around --container-image, for a node without Enroot."""
import argparse
import glob
import os
import pwd
import subprocess
import sys
import tempfile

from . import export, logins, registry, store
from .files import KIT, PLAIN, read_text
from .named import Named, folder_of_user
from .options import parse_reference

PREFIX = 'pyxis_'


def existing(name):
    own = name.removeprefix(PREFIX)
    if '/' in own or not os.path.isdir(f'{folder_of_user()}/named/{own}/current'):
        sys.exit(f'This node has no container named {name}')
    return Named(own)


def destination(request, default):
    path = os.path.abspath(request.output or f'{default}.sqsh')
    if os.path.exists(path) and not request.force:
        sys.exit(f'{path} exists already')
    export.check_destination(path)
    return path


def import_image(request):
    reference = parse_reference(request.uri) or sys.exit(f'{request.uri} is not docker://[REGISTRY#]IMAGE[:TAG]')
    name = request.uri.removeprefix('docker://').rpartition('#')[2]
    path = destination(request, name.replace('/', '+').replace(':', '+'))
    login = logins.find(reference, pwd.getpwuid(os.getuid()).pw_dir, os.environ)
    draft = tempfile.mkdtemp(prefix='enroot-', dir=os.environ.get('TMPDIR', '/var/tmp'))
    try:
        with registry.logged_in(reference, login, os.environ) as environment:
            if subprocess.call(['bash', f'{KIT}/containers/unpack.sh', str(reference), draft, 'own'],
                               env={**PLAIN, **environment()}, stdout=subprocess.DEVNULL):
                sys.exit(f'{reference} could not be imported')
        export.save(f'{draft}/bundle', None, path)
    except store.Failure as error:
        sys.exit(str(error))
    finally:
        store.remove(draft)


def export_container(request):
    current = existing(request.name).current
    export.save(os.readlink(f'{current}/image'), f'{current}/changes', destination(request, request.name))


def list_containers(request):
    if request.fancy:
        print('NAME PID')
    for current in sorted(glob.glob(f'{folder_of_user()}/named/*/current')):
        container = Named(current.split('/')[-2])
        running = request.fancy and container.running()
        print(PREFIX + container.name, *(read_text(f'{running[0]}/tasks').split()[-1:] if running else []))
        container.unlock()


def remove_containers(request):
    for name in request.names:
        container = existing(name)
        if container.running():
            sys.exit(f'{name} is running')
        if request.force or input(f'Remove {name} with all its changes? [y/N] ').lower().startswith('y'):
            store.remove(container.folder)


def main(*arguments):
    parser = argparse.ArgumentParser(prog='enroot', description="Not Enroot itself: Drover's version of four of its commands.")
    commands = parser.add_subparsers(required=True)

    def add(name, perform, summary, flag, *words, **how):
        command = commands.add_parser(name, help=summary)
        command.add_argument('-f', flag, action='store_true')
        if perform in (import_image, export_container):
            command.add_argument('-o', '--output')
        for word in words:
            command.add_argument(word, **how)
        command.set_defaults(perform=perform)

    add('import', import_image, "write a registry's image to a .sqsh file", '--force', 'uri')
    add('export', export_container, 'write a named container to a .sqsh file', '--force', 'name')
    add('list', list_containers, 'list your named containers on this node', '--fancy')
    add('remove', remove_containers, 'remove named containers from this node', '--force', 'names', nargs='+')
    request = parser.parse_args(arguments)
    request.perform(request)
