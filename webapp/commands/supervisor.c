#include "commands/supervisor.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "base/process.h"

enum {
    FIRST_DELAY_MS = 50,
    LONGEST_DELAY_MS = 10 * SECOND_MS,
    STEADY_MS = 10 * SECOND_MS, // a child that lived this long starts again without delay
    GRACE_MS = 10 * SECOND_MS,
    REMINDER_MS = 200,
};

typedef struct {
    const Service *service;
    pid_t pid; // 0 between lives
    int64_t started;
    int64_t delay;
    int64_t due;
} Child;

static void schedule_restart(Child *child) {
    int64_t now = clock_ticks_ms();
    child->delay = now - child->started >= STEADY_MS ? 0 : child->delay ? child->delay * 2 : FIRST_DELAY_MS;
    child->delay = child->delay > LONGEST_DELAY_MS ? LONGEST_DELAY_MS : child->delay;
    child->due = now + child->delay;
    child->pid = 0;
}

static void start(Context *ctx, Child *child) {
    child->started = clock_ticks_ms();
    child->pid = process_fork(SIGTERM);
    if (child->pid < 0) {
        log_error("cannot start %s: %s", child->service->name, strerror(errno));
        schedule_restart(child);
    } else if (child->pid == 0) {
        // Ctrl-C reaches the whole process group. The children ignore it, and stop at the supervisor's SIGTERM.
        signal(SIGINT, SIG_IGN);
        prctl(PR_SET_NAME, text_format(ctx->arena, "drover-%s", child->service->name));
        log_set_process(child->service->name);
        exit(child->service->run(child->service->argument));
    }
}

static void reap(Child *children, size_t count, bool stopping) {
    for (size_t i = 0; i < count; i++) {
        int status;
        if (!children[i].pid || waitpid(children[i].pid, &status, WNOHANG) <= 0)
            continue;
        if (!stopping)
            log_error("%s[%d] %s %d; starting another", children[i].service->name, children[i].pid,
                      WIFSIGNALED(status) ? "was killed by signal" : "exited with",
                      WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
        schedule_restart(&children[i]);
    }
}

// The time until the next child is due.
static int64_t start_those_due(Context *ctx, Child *children, size_t count) {
    int64_t wait = MINUTE_MS;
    for (size_t i = 0; i < count; i++) {
        if (!children[i].pid && children[i].due <= clock_ticks_ms())
            start(ctx, &children[i]);
        int64_t left = children[i].due - clock_ticks_ms();
        wait = !children[i].pid && left < wait ? left : wait;
    }
    return wait < 0 ? 0 : wait;
}

static bool signal_all(const Child *children, size_t count, int signal_number) {
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any = (children[i].pid && kill(children[i].pid, signal_number) == 0) || any;
    return any;
}

static int wait_for_signal(const sigset_t *signals, int64_t milliseconds) {
    return sigtimedwait(signals, NULL,
                        &(struct timespec){milliseconds / SECOND_MS, milliseconds % SECOND_MS * 1000000});
}

void supervisor_run(Context *ctx, const Service *services, size_t count) {
    Child *children = ARENA_ARRAY(ctx->arena, Child, count);
    for (size_t i = 0; i < count; i++)
        children[i].service = &services[i];
    static const int AWAITED[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < COUNT_OF(AWAITED); i++)
        sigaddset(&signals, AWAITED[i]);
    sigprocmask(SIG_BLOCK, &signals, NULL);

    for (int got = SIGCHLD; got == SIGCHLD || got < 0;) {
        reap(children, count, false);
        got = wait_for_signal(&signals, start_those_due(ctx, children, count));
    }
    // The signal is repeated, since one that comes just before a worker starts to wait for a request is missed.
    int64_t deadline = clock_ticks_ms() + GRACE_MS;
    while (signal_all(children, count, clock_ticks_ms() < deadline ? SIGTERM : SIGKILL)) {
        wait_for_signal(&signals, REMINDER_MS);
        reap(children, count, true);
    }
}
