"""Trains a small model with DistributedDataParallel. A job that is requeued goes on from its last checkpoint, and ends
as if nothing had happened."""
import os
from pathlib import Path

import torch
import torch.distributed as dist

STEPS = 3000
STEPS_BETWEEN_CHECKPOINTS = 50
SAMPLES = 16384
BATCH = 32  # for each rank

# A requeued job keeps its id. Each of its runs has a draft of its own, in case an earlier one is only cut off.
checkpoint = Path(f"train-{os.environ['SLURM_JOB_ID']}.pt")
draft = Path(f"{checkpoint}.draft-{os.environ.get('SLURM_RESTART_COUNT', 0)}")


def save(state):
    """However this is cut short, `checkpoint` is either the last one or the new one, whole."""
    with draft.open('wb') as file:
        torch.save(state, file)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(checkpoint)
    folder = os.open(checkpoint.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


def load():
    """Only one rank reads, since a network file system may still show an older file to another node."""
    box = [None]
    if dist.get_rank() == 0:
        for leftover in checkpoint.parent.glob(f'{checkpoint.name}.draft-*'):
            leftover.unlink()
        if checkpoint.exists():
            box[0] = torch.load(checkpoint, map_location='cpu', weights_only=True)
    dist.broadcast_object_list(box)
    return box[0]


def samples_of(step):
    """Each epoch has an order of its own, which follows from its number."""
    epoch, place = divmod(step, SAMPLES // (BATCH * ranks))
    order = torch.randperm(SAMPLES, generator=torch.Generator().manual_seed(epoch))
    first = (place * ranks + rank) * BATCH
    return order[first:first + BATCH]


has_gpu = torch.cuda.is_available()
device = torch.device('cuda', int(os.environ['LOCAL_RANK'])) if has_gpu else torch.device('cpu')
if has_gpu:
    torch.cuda.set_device(device)
dist.init_process_group('nccl' if has_gpu else 'gloo')
rank, ranks = dist.get_rank(), dist.get_world_size()

torch.manual_seed(0)
inputs = torch.randn(SAMPLES, 4).to(device)
targets = inputs.sin().sum(dim=1, keepdim=True)
layers = torch.nn.Sequential(torch.nn.Linear(4, 64), torch.nn.ReLU(), torch.nn.Dropout(0.1), torch.nn.Linear(64, 1))
model = torch.nn.parallel.DistributedDataParallel(layers.to(device))
optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
parts = {'model': layers, 'optimizer': optimizer, 'schedule': schedule}

done = 0
if state := load():
    done = state['done']
    for name, part in parts.items():
        part.load_state_dict(state[name])
if rank == 0:
    print(f'Starting after step {done} of {STEPS}', flush=True)

for step in range(done, STEPS):
    # Dropout's dice follow from the step too, so no generator's state needs saving.
    torch.manual_seed(1 + step * ranks + rank)
    samples = samples_of(step)
    optimizer.zero_grad()
    torch.nn.functional.mse_loss(model(inputs[samples]), targets[samples]).backward()
    optimizer.step()
    schedule.step()
    done = step + 1
    if rank == 0 and (done % STEPS_BETWEEN_CHECKPOINTS == 0 or done == STEPS):
        save({'done': done} | {name: part.state_dict() for name, part in parts.items()})

loss = torch.nn.functional.mse_loss(layers.eval()(inputs), targets).item()
print(f"{os.environ['SLURMD_NODENAME']}: rank {rank} of {ranks}, loss {loss:.12f}")
dist.destroy_process_group()
