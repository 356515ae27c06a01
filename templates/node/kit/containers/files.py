"""Paths and small files."""
import json
import os
import sys

STATE = '/var/lib/drover'
KIT = f'{STATE}/kit'
LINK_LIMIT = 40
# For the node's own programs, whatever the job's environment holds.
PLAIN = {'PATH': '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin', 'LC_ALL': 'C'}


def read_text(path, missing=None):
    """Without `missing`, a file that is not there is an error."""
    try:
        with open(path, errors='surrogateescape') as file:
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        if missing is None:
            raise
        return missing


def read_json(path, missing=None):
    return json.loads(read_text(path, missing and json.dumps(missing)))


def write_text(path, text, mode='w'):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, mode, errors='surrogateescape') as file:
        file.write(text)


def write_json(path, value):
    write_text(f'{path}.new', json.dumps(value, ensure_ascii=False))
    os.rename(f'{path}.new', path)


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


def variables_of(lines):
    return dict(line.split('=', 1) for line in lines if '=' in line)


def say(message):
    print(message, file=sys.stderr, flush=True)
