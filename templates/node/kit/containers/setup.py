"""The layer that fits an image to one step: the member's account, the GPU driver, and Slurm for a batch script.
It lies below the container's changes, and is no part of a saved image."""
import contextlib
import glob
import grp
import os
import pwd
import shlex
import sysconfig

from . import node
from .files import STATE, is_within, read_text, resolve, write_text

SLURM_PROGRAMS = '/run/slurm-commands'
SLURM_COMMANDS = ('srun', 'sbatch', 'scancel', 'scontrol', 'squeue', 'sinfo', 'sacct', 'sstat')
# How srun and sbatch inherit the options of the job that they are in.
INHERITED = 'SLURM_SPANK__SLURM_SPANK_OPTION_pyxis_container_'
LIBRARIES = f'/usr/lib/{sysconfig.get_config_var("MULTIARCH")}'
PMIX = f'{LIBRARIES}/pmix2/lib'


class Setup:
    def __init__(self, folder, files):
        self.folder, self.files = folder, files
        os.mkdir(folder)

    def path_of(self, path):
        return self.folder + resolve(self.files, path)

    def add_folder(self, path):
        if not os.path.lexists(self.files + resolve(self.files, path)):
            os.makedirs(self.path_of(path), exist_ok=True)

    def add_entries(self, path, entries):
        """apt would try to become _apt, and a member's container has only one user."""
        taken = {field for entry in entries for field in (entry[0], str(entry[2]))} | {'_apt'}
        lines = [line for line in read_text(self.files + resolve(self.files, path), '').splitlines()
                 if not taken & set(line.split(':')[:3:2])]
        if not any(line.startswith('root:') for line in lines) and 'root' not in taken:
            lines.insert(0, 'root:x:0:' + ('0:root:/root:/bin/sh' if path == '/etc/passwd' else ''))
        write_text(self.path_of(path), ''.join(f'{line}\n' for line in lines + [':'.join(map(str, entry)) for entry in entries]))

    def add_accounts(self, *further):
        """Programs look their user up, and PyTorch fails without one. With `x` for a password, PAM would miss a shadow entry."""
        users = [pwd.getpwuid(os.getuid())] * (os.getuid() != 0) + [pwd.getpwnam(name) for name in further]
        has_bash = os.path.exists(self.files + resolve(self.files, '/bin/bash'))
        self.add_entries('/etc/passwd', [(user[0], '*', *user[2:6], '/bin/bash' if has_bash else '/bin/sh') for user in users])
        groups = []
        with contextlib.suppress(KeyError):
            groups = [(grp.getgrgid(os.getgid()).gr_name, 'x', os.getgid(), '')] * (os.getgid() != 0)
        self.add_entries('/etc/group', groups)

    def close_volumes(self, mounts, home, is_root):
        """A checkpoint that went to a volume's path without the volume would vanish with the container. So that path takes
        no files, unless the image has some there. Gives the mounts that this needs, since modes do not stop a root."""
        closed = [volume for volume in node.volumes() if not is_within(volume, [mount['destination'] for mount in mounts])
                  and not any(names for _, _, names in os.walk(self.files + resolve(self.files, volume)))]
        # crun would make the folders above a mount, and leave them open. Programs need a home that takes their caches.
        above = {os.path.dirname(mount['destination']) for mount in mounts}
        shut = {self.path_of(path) for path in (*closed, *above) if is_within(path, closed) and not is_within(path, [home])}
        for folder in shut:
            os.makedirs(folder, exist_ok=True)
        for volume in closed:
            for folder, below, _ in os.walk(self.path_of(volume)):
                if below or folder in shut:
                    os.chmod(folder, 0o555)
        return [node.memory(volume, 'ro') for volume in closed if is_root]

    def link_driver(self, mounts):
        """Where the linker looks by itself, since scripts replace LD_LIBRARY_PATH."""
        folder = LIBRARIES if os.path.isdir(self.files + resolve(self.files, LIBRARIES)) else '/usr/lib64'
        for mount in mounts:
            if mount['destination'].startswith(f'{node.DRIVER}/lib/'):
                os.makedirs(self.path_of(folder), exist_ok=True)
                os.symlink(mount['destination'], f'{self.path_of(folder)}/{os.path.basename(mount["destination"])}')

    def add_slurm(self):
        """The node's own commands, with the node's linker and libraries. Gives the mounts that they need."""
        plugins = glob.glob(f'{LIBRARIES}/slurm*/auth_munge.so')
        linkers = glob.glob(f'{LIBRARIES}/ld-linux*.so.*')
        if not plugins or not linkers or os.path.exists(self.files + resolve(self.files, plugins[0])):
            return []
        usr = f'{SLURM_PROGRAMS}/node'
        preambles = {
            'srun': f'case " $* " in *" --container-workdir"* | *" --container-image"*) ;; *) export {INHERITED}workdir="$PWD" ;; esac\n'
                    f'export SLURM_WORKING_DIR={shlex.quote(os.getcwd())}\n',
            'sbatch': 'unset $(export -p | sed -n "s/^export \\(SLURM_SPANK__[A-Za-z_]*\\).*/\\1/p")\n',
        }
        for name in SLURM_COMMANDS:
            path = self.path_of(f'{SLURM_PROGRAMS}/{name}')
            write_text(path, f'#!/bin/sh\n{preambles.get(name, "")}'
                             f'exec {usr}{linkers[0]} --library-path {usr}{LIBRARIES} {usr}/usr/bin/{name} "$@"\n')
            os.chmod(path, 0o755)
        configuration = os.path.realpath('/run/slurm/conf')
        mounts = [node.bind('/usr', f'{usr}/usr', 'ro'), node.bind(configuration, '/run/slurm/conf', 'ro'),
                  node.bind('/run/munge')]
        mounts += [node.bind(path, path, 'ro') for path in
                   (os.path.dirname(plugins[0]), configuration, '/etc/slurm/plugstack.conf.d', f'{STATE}/plugin')]
        # Slurm loads it by its whole path.
        if os.path.isdir(PMIX) and not os.path.exists(self.files + resolve(self.files, PMIX)):
            mounts.append(node.bind(PMIX, PMIX, 'ro'))
        for mount in mounts:
            self.add_folder(mount['destination'])
        return mounts
