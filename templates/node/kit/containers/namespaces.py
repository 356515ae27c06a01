"""Building a container's namespaces, and becoming a task in them.

The step's first task on a node has crun build the container. Each task then enters its namespaces and becomes the
command. No process stands between Slurm and a task, so signals, descriptors and the terminal are as outside. And MPI can
read another task's memory, which the kernel allows only within one user namespace.
"""
import contextlib
import ctypes
import os
import shutil
import signal
import socket
import subprocess
import sys

from .files import KIT, PLAIN, read_text, write_json, write_text

CLONE_NEWNS = 0x20000
CLONE_NEWUSER = 0x10000000
MS_REC = 0x4000
MS_SLAVE = 0x80000
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_ALLOW = 0x7fff0000
SECCOMP_SUCCEED_UNDONE = 0x00050000
# In the order in which they are entered, each with crun's name for it.
KINDS = {'user': 'user', 'mnt': 'mount', 'net': 'network', 'ipc': 'ipc', 'uts': 'uts'}
OWNER_CALLS = ('chown', 'lchown', 'fchown', 'fchownat', 'setuid', 'setgid', 'setreuid', 'setregid', 'setresuid',
               'setresgid', 'setfsuid', 'setfsgid', 'setgroups')
LIBC = ctypes.CDLL(None, use_errno=True)


def call_libc(name, *arguments):
    if getattr(LIBC, name)(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)) != 0:
        raise OSError(ctypes.get_errno(), f'{name}: {os.strerror(ctypes.get_errno())}')


def require_crun():
    if not shutil.which('crun', path=os.defpath):
        sys.exit("This cluster's image version has no container runtime. Update it to one that has crun.")


def describe(folder, mounts, is_read_only, as_root=False, unshared=()):
    """Only the files are the container's own. Slurm confines and signals its processes like any others."""
    uid, gid = (0, 0) if as_root else (os.getuid(), os.getgid())
    linux = {'namespaces': [{'type': KINDS[kind]} for kind in ('mnt', *unshared)]}
    if os.getuid() != 0:
        linux['namespaces'].append({'type': 'user'})
        linux['uidMappings'] = [{'containerID': uid, 'hostID': os.getuid(), 'size': 1}]
        linux['gidMappings'] = [{'containerID': gid, 'hostID': os.getgid(), 'size': 1}]
    write_json(f'{folder}/config.json', {
        'ociVersion': '1.0.2',
        'root': {'path': 'root', 'readonly': is_read_only},
        'mounts': mounts,
        'linux': linux,
        'annotations': {'run.oci.keep_original_groups': '1'},
        'hooks': {'createContainer': [{'path': f'{KIT}/container.py', 'args': ['container.py', '--hand-over', folder]}]},
        # It is never started, but crun wants a program that every image has.
        'process': {'args': ['/proc/self/exe'], 'cwd': '/', 'user': {'uid': uid, 'gid': gid}},
    })


def open_namespaces(pid):
    return [os.open(f'/proc/{pid}/ns/{kind}', os.O_RDONLY) for kind in KINDS]


def mark_of(namespaces):
    return '-'.join(str(os.fstat(namespace).st_ino) for namespace in namespaces)


def socket_in(folder):
    """A socket's own path may have only 107 bytes."""
    return f'/proc/self/fd/{os.open(folder, os.O_PATH)}/socket'


def hand_over(folder):
    """crun's hook, inside the new namespaces. They cannot be opened from outside, since crun's process forbids it."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
        sender.connect(socket_in(folder))
        socket.send_fds(sender, [b'.'], open_namespaces('self'))


def mount_overlay(target, options):
    """In a child, for the program that it becomes, and as the same user."""
    uid, gid = os.getuid(), os.getgid()
    try:
        call_libc('unshare', CLONE_NEWNS | (CLONE_NEWUSER if uid else 0))
        for name, text in [('setgroups', 'deny'), ('uid_map', f'{uid} {uid} 1'), ('gid_map', f'{gid} {gid} 1')] * (uid != 0):
            write_text(f'/proc/self/{name}', text)
        call_libc('mount', None, b'/', None, MS_REC | MS_SLAVE, None)
        call_libc('mount', b'overlay', os.fsencode(target), b'overlay', 0, os.fsencode(f'userxattr,index=off,{options}'))
    except OSError as error:
        os.write(2, f'{error.strerror}. Members need user namespaces, and overlays in them\n'.encode())
        os._exit(1)


def build(folder, overlay=None):
    """Gives the namespaces, open. crun leaves a process waiting in them, which this one adopts and ends. `overlay` has
    the options of one that becomes the container's root."""
    # Ended half way, this would leave that process behind.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM | socket.SOCK_NONBLOCK) as receiver, \
            open(f'{folder}/log', 'w') as log:
        receiver.bind(socket_in(folder))
        call_libc('prctl', PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if subprocess.call(['crun', '--cgroup-manager=disabled', f'--root={folder}/state', 'create', '--no-new-keyring',
                            f'--pid-file={folder}/pid', '--bundle', folder, 'step'],
                           stdin=subprocess.DEVNULL, stdout=log, stderr=log, env=PLAIN,
                           preexec_fn=overlay and (lambda: mount_overlay(f'{folder}/root', overlay))):
            sys.exit(f'The container could not be started: {read_text(log.name).strip()}')
        call_libc('prctl', PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        pid = int(read_text(f'{folder}/pid'))
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        namespaces = socket.recv_fds(receiver, 1, len(KINDS))[1]
    write_text(f'{folder}/mark', mark_of(namespaces))
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return namespaces


def find(folder):
    """The namespaces that were built there, from a task that is still in them, or None."""
    for pid in reversed(read_text(f'{folder}/tasks', '').split()):
        with contextlib.suppress(OSError):
            namespaces = open_namespaces(pid)
            if mark_of(namespaces) == read_text(f'{folder}/mark'):
                return namespaces
            close(namespaces)
    return None


def close(namespaces):
    for namespace in namespaces:
        os.close(namespace)


def own_kinds(namespaces):
    """Those in which the container differs from this process, each with its descriptor."""
    return {kind: namespace for kind, namespace in zip(KINDS, namespaces)
            if not os.path.samestat(os.fstat(namespace), os.stat(f'/proc/self/ns/{kind}'))}


def enter(folder, namespaces):
    """The node's files are out of sight afterwards, so nothing may then import a module."""
    write_text(f'{folder}/tasks', f'{os.getpid()}\n', 'a')
    was_root, seccomp = os.getuid() == 0, ctypes.CDLL('libseccomp.so.2')
    for namespace in own_kinds(namespaces).values():
        call_libc('setns', namespace, 0)
    close(namespaces)
    call_libc('prctl', PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if os.getuid() == 0 and not was_root:
        pretend_other_users(seccomp)


def pretend_other_users(seccomp):
    """A member who appears as root is the container's only user. Package managers need to believe in others."""
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(SECCOMP_ALLOW))
    for name in OWNER_CALLS:
        seccomp.seccomp_rule_add(rules, SECCOMP_SUCCEED_UNDONE, seccomp.seccomp_syscall_resolve_name(name.encode()), 0)
    # Attribute 2 is for a 32-bit program's calls, which would kill it. Attribute 7 spares it a slow Spectre defence.
    seccomp.seccomp_attr_set(rules, 2, SECCOMP_ALLOW)
    seccomp.seccomp_attr_set(rules, 7, 1)
    if error := -seccomp.seccomp_load(rules):
        raise OSError(error, f'seccomp: {os.strerror(error)}')


def become(arguments, environment):
    # Python ignores these two, and a program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    program = shutil.which(arguments[0], path=environment.get('PATH', os.defpath))
    if not program:
        sys.exit(f'The container has no program {arguments[0]} that you may run')
    try:
        os.execve(program, arguments, environment)
    except FileNotFoundError:
        sys.exit(f'The container lacks the interpreter that {program} names')
