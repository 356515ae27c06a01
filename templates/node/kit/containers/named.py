"""Named containers. Each is a member's own, on one node: NAME/current leads to its changes and to the image below them."""
import fcntl
import glob
import os
import sys

from . import image, namespaces, registry, store
from .files import STATE


def folder_of_user():
    return f'{STATE}/layers/{os.getuid()}'


class Named:
    """Locked for as long as the object is in use, so that steps which start together end up in one container."""

    def __init__(self, name):
        self.name, self.folder = name, f'{folder_of_user()}/named/{name}'
        os.makedirs(self.folder, exist_ok=True)
        self.lock = os.open(self.folder, os.O_RDONLY)
        fcntl.flock(self.lock, fcntl.LOCK_EX)
        os.utime(self.folder)

    def unlock(self):
        os.close(self.lock)

    @property
    def current(self):
        return os.path.realpath(f'{self.folder}/current')

    def exists(self):
        return os.path.isdir(self.current)

    def instances(self):
        """The folder of each start, which is named after its step, with its namespaces or None. That of a step without a
        name can be joined as JOB.STEP."""
        folders = glob.glob(f'{self.folder}/[0-9a-f]*/start-*') + glob.glob(f'{folder_of_user()}/steps/{self.name}-*/start-*')
        return [(folder, namespaces.find(folder)) for folder in sorted(folders)]

    def running(self, job=None):
        """The first that runs, in that job if one is given, as a pair of `instances`."""
        return next(((folder, found) for folder, found in self.instances()
                     if found and (not job or os.path.basename(folder).startswith(f'start-{job}.'))), None)

    def link(self, name, target):
        draft = f'{self.folder}/{os.urandom(4).hex()}.link'
        os.symlink(target, draft)
        os.rename(draft, f'{self.folder}/{name}')

    def prepare(self, wanted, step):
        """Gives the folder of its changes. A later job that names another image gets that one, and the changes to the
        earlier image are kept apart. NAME/jobs has what each job began with, which it keeps."""
        store.remove(*(folder for folder, found in self.instances() if not found and folder.startswith(f'{self.folder}/')))
        jobs_own = f'{self.folder}/jobs/{step.job}'
        if os.path.isdir(f'{jobs_own}/image'):
            return os.path.realpath(jobs_own)
        is_gone_file = self.exists() and wanted and image.is_path(wanted) and not os.path.exists(wanted)
        if wanted and not is_gone_file:
            base = image.find(wanted, step)
            version = store.key_of(base)
            os.makedirs(f'{self.folder}/{version}', exist_ok=True)
            self.link(f'{version}/image', base)
            self.link('current', version)
        elif not self.exists():
            sys.exit(f'This worker has no container named {self.name}, and --container-image is not set')
        elif not os.path.isdir(f'{self.current}/image'):
            sys.exit(f'The image of the container {self.name} has been removed. Name one with --container-image')
        else:
            registry.keep(os.readlink(f'{self.current}/image'), step.environment, step.fetcher, step.name)
        os.makedirs(os.path.dirname(jobs_own), exist_ok=True)
        self.link(f'jobs/{step.job}', self.current)
        return self.current
