#include "providers/local/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/settings.h"
#include "providers/local/check.h"
#include "providers/local/child.h"
#include "providers/local/ids.h"

enum {
    HOME_CHECK_MS = 5 * SECOND_MS,
    HANDOVER_MS = 2 * MINUTE_MS,
    RETRY_MS = 10,
};

#define SOCKET_FILE "keeper.sock"
static const char LOCK_FILE[] = "local/keeper.lock";

// The keeper's pid, or 0. It comes from the credentials of the keeper's socket, so unlike a pid file it is never stale,
// and the kernel gives it as the caller's own pid namespace sees it.
static pid_t find(Context *ctx) {
    // Through a descriptor, since the home's path may be longer than a socket's address.
    int file = open(home_path(ctx, "local/" SOCKET_FILE), O_PATH | O_CLOEXEC);
    if (file < 0)
        return 0;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct ucred peer = {0};
    if (connection >= 0) {
        if (TEMP_FAILURE_RETRY(connect(connection, (struct sockaddr *)&address, sizeof address)) == 0)
            getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
        close(connection);
    }
    close(file);
    return peer.pid;
}

bool keeper_is_running(Context *ctx) {
    return find(ctx) > 0;
}

// A keeper that is told to end removes its socket, and one that dies leaves it. The file is looked for second, or a
// keeper that ends in good order between the two looks would pass for dead.
bool keeper_has_died(Context *ctx) {
    return !keeper_is_running(ctx) && file_exists(home_path(ctx, "local/" SOCKET_FILE));
}

// True while children remain.
static bool reap(void) {
    pid_t ended;
    do
        ended = waitpid(-1, NULL, WNOHANG);
    while (ended > 0);
    return ended == 0;
}

static bool home_is_deleted(int lock) {
    struct stat status;
    return fstat(lock, &status) == 0 && status.st_nlink == 0;
}

static void serve(int listener, int signals, int lock) {
    struct pollfd watches[] = {{.fd = listener, .events = POLLIN}, {.fd = signals, .events = POLLIN}};
    struct signalfd_siginfo caught = {0};
    while (caught.ssi_signo != SIGTERM && !home_is_deleted(lock)) {
        poll(watches, COUNT_OF(watches), HOME_CHECK_MS);
        // A caller only wants to learn the pid behind the socket.
        for (int caller; (caller = accept(listener, NULL, NULL)) >= 0;)
            close(caller);
        if (read(signals, &caught, sizeof caught) > 0)
            reap();
    }
}

// Asks every process of the nodes to end, and gives them SHUTDOWN_MS. The kernel kills the rest when the keeper exits.
static void shut_down(int signals) {
    // For pid 1 of a namespace this reaches the processes in it, and no others.
    kill(-1, SIGTERM);
    struct signalfd_siginfo caught;
    for (int64_t deadline = clock_ticks_ms() + SHUTDOWN_MS; reap() && clock_ticks_ms() < deadline;)
        if (read(signals, &caught, sizeof caught) < 0)
            poll(&(struct pollfd){.fd = signals, .events = POLLIN}, 1, SECOND_MS);
}

// The keeper itself. It refuses to run unless it is pid 1 of its namespace, since anywhere else the kill(-1) in
// `shut_down` would reach the host's processes.
static bool keep(Context *ctx, const void *lock) {
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    sigaddset(&awaited, SIGCHLD);
    int signals = signalfd(-1, &awaited, SFD_NONBLOCK);
    if (getpid() != 1 || signals < 0 || sigprocmask(SIG_BLOCK, &awaited, NULL) != 0 ||
        prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 ||
        mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL) != 0 ||
        mount("run", "run", "tmpfs", MS_NOSUID | MS_NODEV, "mode=700") != 0)
        return fail_errno(ctx, "Cannot set up the keeper of the local nodes");
    unlink(SOCKET_FILE);
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = SOCKET_FILE};
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, SOMAXCONN) != 0)
        return fail_errno(ctx, "Cannot listen on the keeper's socket");
    child_ready();
    log_info("Started");
    serve(listener, signals, *(const int *)lock);
    unlink(SOCKET_FILE);
    close(listener);
    shut_down(signals);
    log_info("Stopped");
    return true;
}

static bool take_lock(int lock) {
    return flock(lock, LOCK_EX | LOCK_NB) == 0;
}

// Waits out a keeper that is starting or ending, until one answers or the lock is ours.
static bool await_turn(Context *ctx, int lock, pid_t *keeper) {
    int64_t deadline = clock_ticks_ms() + HANDOVER_MS;
    for (*keeper = 0; !take_lock(lock) && !(*keeper = find(ctx)); clock_sleep(RETRY_MS))
        if (clock_ticks_ms() > deadline)
            return fail(ctx, ERROR_EXTERNAL, "An earlier keeper of the local nodes still holds %s",
                        home_path(ctx, LOCK_FILE));
    return true;
}

// The keeper's parent, which stays outside the pid namespace and holds the lock. Its wait ends only when the last
// process in that namespace has, so a new keeper cannot boot nodes while the old ones still use their disks.
static bool hold(Context *ctx, const void *unused) {
    (void)unused;
    if (!child_detach(ctx, "drover-keeper", home_path(ctx, KEEPER_LOG)))
        return false;
    int lock = open(home_path(ctx, LOCK_FILE), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    pid_t rival = 0;
    if (lock < 0)
        return fail_errno(ctx, "Cannot open %s", home_path(ctx, LOCK_FILE));
    if (!await_turn(ctx, lock, &rival) || rival)
        return rival != 0;
    if (!ids_enter(ctx) || (unshare(CLONE_NEWNS | CLONE_NEWPID) != 0 && !fail_errno(ctx, "Cannot make namespaces")))
        return false;
    Child keeper = child_start(ctx, keep, &lock);
    if (!child_await(ctx, keeper))
        return false;
    child_ready();
    signal(SIGTERM, SIG_IGN); // when the host shuts down, the keeper needs its time to end the nodes
    return TEMP_FAILURE_RETRY(waitpid(keeper.pid, NULL, 0)) > 0;
}

static bool enter_folder(Context *ctx) {
    const char *folder = home_path(ctx, "local");
    return chdir(folder) == 0 || fail_errno(ctx, "Cannot enter %s", folder);
}

bool keeper_start(Context *ctx) {
    return check_host(ctx) && ids_make_private_folder(ctx, home_path(ctx, "local")) && ids_store(ctx) &&
           folder_make(ctx, home_path(ctx, "logs"), 0700) && enter_folder(ctx) && folder_make(ctx, "run", 0700) &&
           child_run(ctx, hold, NULL);
}

bool keeper_stop(Context *ctx) {
    int lock = open(home_path(ctx, LOCK_FILE), O_RDWR | O_CLOEXEC);
    if (lock < 0)
        return errno == ENOENT || fail_errno(ctx, "Cannot open %s", home_path(ctx, LOCK_FILE));
    pid_t keeper = 0;
    while (await_turn(ctx, lock, &keeper) && keeper) {
        if (kill(keeper, SIGTERM) != 0 && errno != ESRCH && !fail_errno(ctx, "Cannot stop the local nodes"))
            break;
        clock_sleep(RETRY_MS);
    }
    if (!failed(ctx))
        unlink(home_path(ctx, "local/" SOCKET_FILE)); // of one that had died
    close(lock);
    return !failed(ctx);
}

bool keeper_join(Context *ctx) {
    int keeper = child_watch(find(ctx));
    if (keeper < 0)
        return fail(ctx, ERROR_EXTERNAL, "The local nodes of %s are stopped; starting the console boots them",
                    ctx->settings->home);
    bool joined = setns(keeper, CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID) == 0 ||
                  fail_errno(ctx, "Cannot join the keeper of the local nodes");
    close(keeper);
    return joined && enter_folder(ctx);
}
