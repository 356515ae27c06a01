#!/usr/bin/python3 -IS
"""Runs tasks in containers: container.py --VERB ARGUMENT..., or container.py BUNDLE for a task of `srun --container`."""
import importlib
import os
import subprocess
import sys

VERBS = {
    '--check': ('options', 'check'),
    '--launch': ('launch', 'start_task'),
    '--share': ('registry', 'share'),
    '--save': ('export', 'save_step'),
    '--enroot': ('enroot', 'main'),
    '--hand-over': ('namespaces', 'hand_over'),
    '--volumes': ('node', 'print_volumes'),
}

# The kit is compared with the console's, file by file.
sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.abspath(__file__)))
module, function = VERBS.get(sys.argv[1], ('bundle', 'start_task'))
try:
    getattr(importlib.import_module(f'containers.{module}'), function)(*sys.argv[2 if sys.argv[1] in VERBS else 1:])
except (OSError, subprocess.SubprocessError) as error:
    sys.exit(f'The container could not be started: {error}' if function == 'start_task' else str(error))
except KeyboardInterrupt:
    sys.exit(130)
