"""Says in one line whether CUDA works on the GPUs that this process may use. It needs the driver, and no toolkit.

nvidia-smi can list GPUs on which no program runs, as on a server with NVSwitches and no Fabric Manager. So this does
what a program does first. The status is 0 if that works, 1 if it fails, and 3 if the driver gave no answer in time.
"""
import argparse
import ctypes
import multiprocessing
import os

FAILED = 1
NO_ANSWER = 3
COMPUTE_MODE = 20
EXCLUSIVE_PROCESS = 3
UNAVAILABLE = 46
CAUSES = {
    2: 'memory is used up, on the GPU or within the limits of this process',
    3: 'the driver could not initialise. See dmesg, and on a server with NVSwitches see Fabric Manager',
    34: 'libcuda.so.1 is the stub of a toolkit, and not the library of the driver',
    46: 'the GPU is busy, or its compute mode forbids programs',
    100: 'the driver is not loaded, or it finds no GPU that this process may use',
    101: 'a GPU is not one that this process may use',
    214: 'the GPU has an uncorrectable memory error',
    220: 'the GPU has an uncorrectable NVLink error',
    304: 'the system refused a call. See the permissions of /dev/nvidia*',
    802: 'Fabric Manager is not running, or has not finished training the NVLinks',
    803: 'the library and the loaded driver are of different versions. A reboot loads the installed driver',
    804: 'a compatibility library of another CUDA version hides the library of the driver',
    999: 'the driver gives no cause. Often nvidia-uvm is not loaded, or /dev/nvidia-uvm is missing',
}


class CudaError(Exception):
    def __init__(self, code, where):
        super().__init__(f'CUDA fails{where} with error {code}: {CAUSES.get(code, "see dmesg")}')


def require(code, where=''):
    if code:
        raise CudaError(code, where)


def try_context(cuda, number):
    device, mode, context = ctypes.c_int(), ctypes.c_int(), ctypes.c_void_p()
    where = f' on GPU {number}'
    require(cuda.cuDeviceGet(ctypes.byref(device), number), where)
    require(cuda.cuDeviceGetAttribute(ctypes.byref(mode), COMPUTE_MODE, device), where)
    code = cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), device)
    # Another process has the one context that this mode allows, so the GPU works.
    if code == UNAVAILABLE and mode.value == EXCLUSIVE_PROCESS:
        return
    require(code, where)
    cuda.cuDevicePrimaryCtxRelease(device)


def count_working(contexts):
    cuda = ctypes.CDLL('libcuda.so.1')
    count = ctypes.c_int()
    require(cuda.cuInit(0))
    require(cuda.cuDeviceGetCount(ctypes.byref(count)))
    for number in range(count.value if contexts else 0):
        try_context(cuda, number)
    return count.value


def answer(pipe, visible, contexts):
    """The child: it sends a count or a cause. It may outlive us in the driver, so it lets go of our caller's pipes."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    if visible:
        os.environ['CUDA_VISIBLE_DEVICES'] = visible
    try:
        pipe.send(count_working(contexts))
    except CudaError as error:
        pipe.send(str(error))
    except (OSError, AttributeError) as error:
        pipe.send(f"CUDA's library, which comes with the driver, cannot be loaded: {error}")


def end(status, line):
    """Does not wait for a child, since one that hangs in the driver cannot be killed."""
    print(line, flush=True)
    os._exit(status)


def count_in_child(visible, options):
    ours, theirs = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context('fork').Process(target=answer, args=(theirs, visible, options.contexts))
    child.start()
    theirs.close()
    if not ours.poll(options.seconds):
        child.kill()
        end(NO_ANSWER, f'CUDA gave no answer within {options.seconds} s')
    try:
        result = ours.recv()
    except EOFError:
        result = "CUDA's library crashed"
    if isinstance(result, str):
        end(FAILED, result)
    return result


def gpus(count):
    return f'{count} GPU' + ('' if count == 1 else 's')


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--expect', type=int, default=1, metavar='N', help='fail with fewer GPUs than this')
    parser.add_argument('--seconds', type=int, default=120, help='the time limit, which each MIG slice has anew')
    parser.add_argument('--no-contexts', dest='contexts', action='store_false',
                        help='for GPUs that may have jobs: a context takes some hundred MiB of their memory')
    options = parser.parse_args()
    # A process sees only one MIG slice, so each gets a process of its own.
    visible = os.environ.get('CUDA_VISIBLE_DEVICES', '')
    shares = visible.split(',') if 'MIG-' in visible else [None]
    count = sum(count_in_child(share, options) for share in shares)
    if count < options.expect:
        end(FAILED, f'CUDA finds {gpus(count)} of {options.expect}')
    end(0, f'CUDA {"works on" if options.contexts else "finds"} {gpus(count)}')


main()
