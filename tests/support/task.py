"""What a task of srun finds around it: task.py CHECK. Each check prints the same inside a container and outside."""
import ctypes
import os
import signal
import socket
import sys


def memory():
    """Reads the next rank's memory, as MPI does for large messages within a node."""
    from mpi4py import MPI
    world = MPI.COMM_WORLD
    own, copy = ctypes.c_long(100 + world.rank), ctypes.c_long()
    pid, address = world.allgather((os.getpid(), ctypes.addressof(own)))[(world.rank + 1) % world.size]
    libc = ctypes.CDLL(None, use_errno=True)
    span = ctypes.c_size_t * 2
    libc.prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)  # PR_SET_PTRACER_ANY, where the kernel has Yama
    world.barrier()
    libc.process_vm_readv(pid, span(ctypes.addressof(copy), 8), ctypes.c_long(1), span(address, 8), ctypes.c_long(1),
                          ctypes.c_long(0))
    world.barrier()
    print(f'{world.rank} read {copy.value}')


def pmi2():
    with socket.socket(fileno=int(os.environ['PMI_FD'])).makefile('rw') as server:
        print('cmd=init pmi_version=2 pmi_subversion=0', file=server, flush=True)
        print(*server.readline().split()[:2])


def signals():
    """Real-time signals queue up, so none is lost. The lower comes first, and the higher ends the count."""
    counted, last = 40, 41
    signal.pthread_sigmask(signal.SIG_BLOCK, (counted, last))
    print('ready', flush=True)
    count = 0
    while signal.sigwait((counted, last)) == counted:
        count += 1
        print(f'signal {count}', flush=True)


{'memory': memory, 'pmi2': pmi2, 'signals': signals}[sys.argv[1]]()
