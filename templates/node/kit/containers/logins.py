"""A member's own credentials for a registry, from Enroot's file, skopeo's or Docker's.

A login is a function that gives an entry of auth.json, or raises Failure. It is called only when the image needs it, so
a public image runs no credential program, and a broken file does not stop it.
"""
import base64
import json
import re
import subprocess

from .options import canonical_registry
from .store import Failure

FILE_LIMIT = 1024 * 1024
PROGRAM_SECONDS = 20
KEYWORDS = ('machine', 'login', 'password')
# A comment, a keyword with its value, or a word that is neither.
NETRC_ITEM = r'#.*|(machine|login|password|account)\s+(?:"((?:[^"\\\n]|\\.)*)"|(\$\(.*?\)(?!\S)|\S+))|(\S+)'


def read_file(path):
    try:
        with open(path, encoding='utf-8-sig') as file:
            text = file.read(FILE_LIMIT + 1)
    except (FileNotFoundError, NotADirectoryError):
        return ''
    except OSError as error:
        raise Failure(f'{path}: {error.strerror}') from error
    except UnicodeError as error:
        raise Failure(f'{path} is not in UTF-8') from error
    if len(text) > FILE_LIMIT:
        raise Failure(f'{path} is over 1 MiB')
    return text


def entry_of(user, password):
    return {'auth': base64.b64encode(f'{user}:{password}'.encode(errors='surrogateescape')).decode()}


def output_of(command, environment, subject, text=''):
    """What the program complains of is not passed on: it may quote a secret, and others may read the job's output."""
    try:
        done = subprocess.run(command, input=text, env=environment, capture_output=True, text=True, errors='surrogateescape',
                              timeout=PROGRAM_SECONDS, check=False)
    except FileNotFoundError as error:
        raise Failure(f"{subject} is not on the worker's PATH") from error
    except subprocess.TimeoutExpired as error:
        raise Failure(f'{subject} did not end within {PROGRAM_SECONDS} s') from error
    if done.returncode:
        raise Failure(f'{subject} exited with {done.returncode}')
    return done.stdout.strip()


def split_address(address):
    host, _, prefix = re.sub(r'^https?://|/v[12]/?$|/$', '', address).partition('/')
    return canonical_registry(host.replace('auth.docker.io', 'docker.io')).removesuffix(':443'), prefix


def netrc_machines(path):
    """Python's own reader stops at a comment after an empty line, and knows no $(COMMAND)."""
    text, machines = read_file(path), []
    for found in re.finditer(NETRC_ITEM, text):
        keyword, quoted, bare, stray = found.groups()
        if keyword == 'machine' or stray == 'default':
            machines.append({})
        elif stray or (keyword and not machines):
            line = text.count('\n', 0, found.start()) + 1
            raise Failure(f'{path}, line {line}: Write "machine REGISTRY login NAME password SECRET"')
        if keyword:
            machines[-1][keyword] = bare or re.sub(r'\\(.)', r'\1', quoted)
    return machines


def expand(value, path, environment):
    """NVIDIA's user is really called $oauthtoken."""
    if command := re.fullmatch(r'\$\((.*)\)', value):
        return output_of(['/bin/sh', '-c', command[1]], environment, f'The command in {path}')
    variable = value != '$oauthtoken' and re.fullmatch(r'\$(?:([A-Za-z_]\w*)|\{(\w+)\})', value)
    if variable and (variable[1] or variable[2]) not in environment:
        raise Failure(f"{path} names a variable that is not in the job's environment")
    return environment[variable[1] or variable[2]] if variable else value


def from_enroot(path, reference, environment):
    registry, _ = split_address(reference.registry)
    machines = [machine for machine in netrc_machines(path) if reference.user in (None, machine.get('login'))]
    # Enroot's entries have no port.
    machine = next((machine for host in (registry, registry.partition(':')[0]) for machine in machines
                    if split_address(machine.get('machine', ''))[0] == host), None)
    if machine and not all(machine.get(keyword) for keyword in KEYWORDS):
        raise Failure(f'{path} needs a login and a password for {machine["machine"]}')
    return machine and (lambda: entry_of(*(expand(machine[word], path, environment) for word in KEYWORDS[1:])))


def from_helper(name, address, environment):
    program = f'docker-credential-{name}'
    try:
        answer = json.loads(output_of([program, 'get'], environment, program, address))
        user, secret = answer['Username'], answer['Secret']
    except (ValueError, KeyError, TypeError) as error:
        raise Failure(f'{program} gave no user name and secret') from error
    return {**entry_of(user, ''), 'identitytoken': secret} if user == '<token>' else entry_of(user, secret)


def longest_address(addresses, reference):
    registry, _ = split_address(reference.registry)
    for address in sorted(addresses, key=lambda address: -len(split_address(address)[1])):
        host, prefix = split_address(address)
        if host == registry and f'{reference.repository}/'.startswith(prefix and f'{prefix}/'):
            return address
    return None


def from_docker(path, reference, environment):
    try:
        config = json.loads(read_file(path).strip() or '{}')
        entries, helpers = config.get('auths') or {}, config.get('credHelpers') or {}
        if address := longest_address(helpers.keys(), reference):
            return lambda: from_helper(helpers[address], address, environment)
        if not (address := longest_address(entries.keys(), reference)):
            return None
        entry = entries[address]
        if entry.get('auth') or entry.get('identitytoken'):
            return lambda: entry
        if entry.get('password'):
            return lambda: entry_of(entry.get('username', ''), entry['password'])
        return config.get('credsStore') and (lambda: from_helper(config['credsStore'], address, environment))
    except ValueError as error:
        raise Failure(f'{path} is not JSON: {error}') from error
    except AttributeError as error:
        raise Failure(f'{path} does not have the form {{"auths": {{"REGISTRY": {{"auth": "..."}}}}}}') from error


def find(reference, home, environment):
    """The first login for the reference, or None."""
    config = environment.get('XDG_CONFIG_HOME') or f'{home}/.config'
    files = ((from_enroot, f'{environment.get("ENROOT_CONFIG_PATH") or f"{config}/enroot"}/.credentials'),
             (from_docker, environment.get('REGISTRY_AUTH_FILE') or f'{config}/containers/auth.json'),
             (from_docker, f'{environment.get("DOCKER_CONFIG") or f"{home}/.docker"}/config.json'))
    try:
        return next(filter(None, (read(path, reference, environment) for read, path in files)), None)
    except Failure as error:
        fault = error

    def refuse():
        raise fault

    return refuse
