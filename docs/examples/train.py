"""Fits a small model with DistributedDataParallel. Each rank sees only its own data, and all end with the same weights."""
import os

import torch
import torch.distributed as dist

has_gpu = torch.cuda.is_available()
device = torch.device('cuda', int(os.environ['LOCAL_RANK'])) if has_gpu else torch.device('cpu')
if has_gpu:
    torch.cuda.set_device(device)
dist.init_process_group('nccl' if has_gpu else 'gloo')

torch.manual_seed(dist.get_rank())
inputs = torch.randn(256, 4, device=device)
targets = inputs @ torch.tensor([[1.0], [2.0], [3.0], [4.0]], device=device)
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(4, 1, bias=False).to(device))
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)

for step in range(60):
    optimizer.zero_grad()
    loss = torch.nn.functional.mse_loss(model(inputs), targets)
    loss.backward()
    optimizer.step()

weights = ' '.join(f'{weight:.2f}' for weight in model.module.weight.flatten().tolist())
print(f"{os.environ['SLURMD_NODENAME']}: rank {dist.get_rank()} of {dist.get_world_size()}, weights {weights}")
dist.destroy_process_group()
