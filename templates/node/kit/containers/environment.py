"""The variables of a task in a container, and the image's entrypoint, which may change them."""
import os
import subprocess
import sys

from .files import PLAIN, read_text, variables_of
from .setup import INHERITED, SLURM_PROGRAMS

# An image seldom has the job's locale, and its programs would complain.
LOCALE = ('LANG', 'LANGUAGE', 'LC_ALL')
JOBS_OWN = ('HOME', 'TERM', 'CUDA_VISIBLE_DEVICES')
SHELLS_OWN = ('PWD', 'OLDPWD', 'SHLVL', '_')
HELD = 'DROVER_HELD_'
# Below the ports that the kernel and srun choose from.
FIRST_MASTER_PORT, MASTER_PORTS = 29500, 3000


def of_process(pid):
    return variables_of(read_text(f'/proc/{pid}/environ').split('\0'))


def of_task():
    """As Slurm made them: Python changes os.environ's locale, and the plugin has renamed those that would break it."""
    return {name.removeprefix(HELD): value for name, value in of_process('self').items()}


def from_image(settings, options, step):
    """Those that win over the job's."""
    own = {name: value for name, value in {'PATH': PLAIN['PATH'], **settings.variables}.items()
           if name not in JOBS_OWN and not name.startswith('SLURM_')}
    return {**own, **{name: step.environment[name] for name in options.env if name in step.environment}}


def rendezvous(variables, step):
    """Where PyTorch's processes meet, unless the job or the image says. Asked outside the container."""
    job = step.environment
    if step.is_batch or 'PYTORCH_VERSION' not in {**job, **variables}:
        return {}
    found = {'WORLD_SIZE': job['SLURM_NTASKS'], 'MASTER_PORT': str(FIRST_MASTER_PORT + int(step.job) % MASTER_PORTS)}
    if 'MASTER_ADDR' not in job:
        found['MASTER_ADDR'] = subprocess.run(['scontrol', 'show', 'hostnames', job['SLURM_STEP_NODELIST']], env=PLAIN,
                                              stdout=subprocess.PIPE, text=True, check=True).stdout.split()[0]
    return {name: value for name, value in found.items() if name not in job and name not in variables}


def run_entrypoint(entrypoint, variables, is_shown, log):
    """Once on each node, inside the container, with a command that only waits. Gives that command's variables and folder."""
    hears, tells = os.pipe()
    waits, releases = os.pipe()
    command = ['sh', '-c', f'echo $$ >/proc/self/fd/{tells} && read -r _ </proc/self/fd/{waits}; exit 0']
    output = sys.stderr if is_shown else log
    with subprocess.Popen(entrypoint + command, env=variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                          pass_fds=(tells, waits)) as process:
        os.close(tells)
        with open(hears) as answer, open(releases, 'w') as release:
            if pid := answer.readline().strip():
                found = {name: value for name, value in of_process(pid).items() if name not in SHELLS_OWN}
                folder = os.readlink(f'/proc/{pid}/cwd')
                print(file=release)
    if not pid:
        log.seek(0)
        sys.exit(f"{log.read()}The image's entrypoint ended with code {process.returncode} and never ran its command. "
                 'Try --no-container-entrypoint')
    return found, folder


def for_task(view, options, step):
    environment = {name: value for name, value in step.environment.items() if name not in LOCALE}
    environment.update(view['variables'])
    environment.update({name: step.environment[name] for name in options.env if name in step.environment})
    environment['PWD'] = os.getcwd()
    if step.is_batch:
        environment['PATH'] += f':{SLURM_PROGRAMS}'
        # A step of the script runs in the same image, but only the script's own container is saved.
        for name in f'{INHERITED}save', 'PYXIS_CONTAINER_SAVE':
            environment.pop(name, None)
    elif 'PYTORCH_VERSION' in environment:
        environment.update(RANK=environment['SLURM_PROCID'], LOCAL_RANK=environment['SLURM_LOCALID'])
    # An image's PMIx may be of another version than Slurm's, and must choose the same parts.
    for name, chosen in ('PMIX_MCA_psec', 'PMIX_SECURITY_MODE'), ('PMIX_MCA_gds', 'PMIX_GDS_MODULE'):
        if chosen in environment:
            environment.setdefault(name, environment[chosen])
    return environment
