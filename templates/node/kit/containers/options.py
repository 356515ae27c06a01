"""The --container-* options, with the meanings that Pyxis gives them. Each may also come from PYXIS_CONTAINER_*."""
import collections
import os
import re
import sys
import types

from .files import say

TEXTS = ('image', 'name', 'save', 'mounts', 'workdir', 'env', 'unshare')
OPPOSITES = {'mount-home': 'no-container-mount-home', 'remap-root': 'no-container-remap-root',
             'entrypoint': 'no-container-entrypoint', 'writable': 'container-readonly', 'entrypoint-log': None}
ANSWERS = {'1': True, 'true': True, 'yes': True, 'y': True, '0': False, 'false': False, 'no': False, 'n': False}
MOUNT_FLAGS = ('ro', 'rw', 'nosuid', 'nodev', 'noexec', 'noatime', 'relatime', 'bind', 'rbind', 'private', 'rprivate',
               'shared', 'rshared', 'slave', 'rslave', 'unbindable', 'runbindable', 'nofail', 'silent')
NAME_MODES = ('auto', 'create', 'exec', 'no_exec')
FILE_ENDINGS = ('.sqsh', '.squashfs', '.sqfs', '.tar', '.tar.gz', '.tgz')
VALUE_LIMIT = 64 * 1024
REFERENCE_LIMIT = 500
DOCKER_HUB = 'docker.io'
DOCKER_HUB_ALIASES = ('registry-1.docker.io', 'index.docker.io', 'registry.hub.docker.com')

Mount = collections.namedtuple('Mount', 'source destination flags')


class Reference(collections.namedtuple('Reference', 'user registry repository version')):
    """`version` is ":TAG" or "@sha256:..."."""

    def __str__(self):
        return f'{self.registry}/{self.repository}{self.version}'


def refuse(option, cause):
    sys.exit(f'--container-{option}: {cause}')


def is_path(image):
    return image.startswith(('/', '.')) or (image.endswith(FILE_ENDINGS) and not re.search('[#:@]', image))


def canonical_registry(host):
    return DOCKER_HUB if host.lower() in DOCKER_HUB_ALIASES else host.lower()


def parse_reference(text):
    """[docker://][USER@][REGISTRY#]IMAGE[:TAG][@DIGEST], where a slash may stand for the #. None if it is none."""
    found = len(text) <= REFERENCE_LIMIT and re.fullmatch(
        r'(?:docker://)?(?:(?P<user>[^\s/#:]+)@(?!sha256:))?'
        r'(?:(?P<host>[a-zA-Z0-9][\w.-]*(?::\d+)?)(?:\\?#|(?=/)))?/?(?P<repository>[a-z0-9][a-z0-9._/-]*)'
        r'(?P<tag>:\w[\w.-]{0,127})?(?P<digest>@sha256:[0-9a-f]{64})?', text, re.ASCII)
    if not found:
        return None
    host, repository = found['host'], found['repository']
    if host and '#' not in text and not re.search('[.:]|^localhost$', host):
        host, repository = None, f'{host}/{repository}'
    registry = canonical_registry(host or DOCKER_HUB)
    if registry == DOCKER_HUB and '/' not in repository:
        repository = f'library/{repository}'
    return Reference(found['user'], registry, repository, found['digest'] or found['tag'] or ':latest')


def parse_mount(text):
    source, destination, flags, *_ = *text.split(':', 2), None, None
    destination = source if destination is None else destination
    if not source or not destination:
        refuse('mounts', f'"{text}" is not SOURCE:DESTINATION[:FLAGS]')
    if not source.startswith(('/', '.')) and source not in ('tmpfs', 'umount'):
        refuse('mounts', f'The source "{source}" must start with / or ./, or be tmpfs or umount')
    if not destination.startswith(('/', './')) or os.path.normpath(destination).startswith('..'):
        refuse('mounts', f'The destination "{destination}" must start with /')
    flags = [flag for flag in (flags or '').split('+') if flag and not flag.startswith('x-create')]
    for flag in flags:
        if flag not in MOUNT_FLAGS and not (source == 'tmpfs' and '=' in flag):
            refuse('mounts', f'"{flag}" is no flag of a mount. Use ro, for example, and join flags with +')
    destination = os.path.normpath(f'/{destination.lstrip("/")}')
    if destination == '/':
        refuse('mounts', 'Nothing can be mounted over the whole image')
    return Mount(source, destination, flags)


def parse_name(text):
    name, _, mode = text.partition(':')
    if not re.fullmatch(r'\w[\w.+@=-]{0,199}', name, re.ASCII):
        refuse('name', 'A name has 1 to 200 letters, digits, dots, hyphens and underscores')
    if mode and mode not in NAME_MODES:
        refuse('name', f'After the colon comes one of {", ".join(NAME_MODES)}')
    return name, mode or 'auto'


def from_variable(environment, option):
    return environment.get(f'PYXIS_CONTAINER_{option.upper().replace("-", "_")}')


def read_flag(given, environment, flag):
    """None where the user has not chosen."""
    yes, no = f'container-{flag}' in given, OPPOSITES[flag] in given
    if yes and no:
        refuse(flag, f'It cannot go with --{OPPOSITES[flag]}')
    if yes or no:
        return yes
    read_only = ANSWERS.get(from_variable(environment, 'readonly')) if flag == 'writable' else None
    return ANSWERS.get(from_variable(environment, flag), None if read_only is None else not read_only)


def parse(arguments, environment):
    """Takes the plugin's arguments, each --OPTION=VALUE."""
    given = dict(argument[2:].split('=', 1) for argument in arguments)
    texts = {option: given.get(f'container-{option}', from_variable(environment, option)) for option in TEXTS}
    for option, text in texts.items():
        if text is not None and not 0 < len(text) <= VALUE_LIMIT:
            refuse(option, f'It needs a value, of at most {VALUE_LIMIT} characters')
    options = types.SimpleNamespace(
        **texts, **{flag.replace('-', '_'): read_flag(given, environment, flag) for flag in OPPOSITES})
    image = options.image
    if image and not is_path(image) and not parse_reference(image):
        refuse('image', f'"{image[:REFERENCE_LIMIT]}" is neither a cached name, a path, nor [REGISTRY#]IMAGE[:TAG] in lowercase')
    if options.save and options.save.endswith('/'):
        refuse('save', f'{options.save} is a folder. Name a file, such as image.sqsh')
    options.name, options.mode = parse_name(options.name) if options.name else (None, None)
    options.mounts = [parse_mount(text) for text in dict.fromkeys(options.mounts.split(','))] if options.mounts else []
    options.env = options.env.split(',') if options.env else []
    if not all(options.env):
        refuse('env', 'Give names of variables, with a comma between two')
    options.unshare = sorted(set(options.unshare.split(','))) if options.unshare else []
    for kind in set(options.unshare) - {'net', 'ipc', 'uts'}:
        refuse('unshare', f'"{kind}" is an unknown namespace. Choose from net, ipc and uts')
    return options


def check(*arguments):
    options = parse(arguments, os.environ)
    if not options.image and not options.name:
        for argument in arguments:
            say(f'{argument.partition("=")[0]} is ignored without --container-image or --container-name')
