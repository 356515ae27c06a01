"""Adds up one number from each MPI rank."""
import socket

from mpi4py import MPI

world = MPI.COMM_WORLD
total = world.allreduce(world.rank + 1)
print(f'{socket.gethostname()}: rank {world.rank} of {world.size}, sum {total}')
