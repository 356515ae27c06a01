"""freeze-while-saving.py CHECKPOINT DRAFT: stops this node's train.py in the middle of writing DRAFT, once it has
brought CHECKPOINT further."""
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

checkpoint, draft = map(Path, sys.argv[1:])
deadline = time.monotonic() + 300


def wait_until(condition, pause):
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f'{draft} was never caught')
        time.sleep(pause)


def written_at():
    return checkpoint.exists() and checkpoint.stat().st_mtime_ns


before = written_at()
wait_until(lambda: written_at() != before, 0.05)
trainer = int(subprocess.check_output(['pgrep', '--full', r'python\S* -u train\.py']))
while True:
    wait_until(draft.exists, 0.0003)
    os.kill(trainer, signal.SIGSTOP)
    wait_until(lambda: ') T ' in Path(f'/proc/{trainer}/stat').read_text(), 0.001)
    if draft.exists():
        break
    os.kill(trainer, signal.SIGCONT)
print(trainer)
