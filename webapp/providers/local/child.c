#include "providers/local/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"

// A report is empty, or this mark, or the text of a failure.
static const char READY[] = "\n";

// Where this process reports to its parent, if it is a child that has not yet done so.
static int own_report = -1;

static _Noreturn void perform(Context *ctx, ChildWork *task, const void *argument, int report) {
    if (own_report >= 0)
        close(own_report);
    own_report = report;
    error_take(ctx);
    if (task(ctx, argument)) {
        fflush(NULL);
        _exit(EXIT_SUCCESS);
    }
    descriptor_write_all(own_report >= 0 ? own_report : STDERR_FILENO, bytes_of(ctx->error.message));
    _exit(EXIT_FAILURE);
}

Child child_start(Context *ctx, ChildWork *task, const void *argument) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (Child){.pid = -1, .start_errno = errno};
    fflush(NULL);
    pid_t pid = fork();
    Child child = {.pid = pid, .report = ends[0], .start_errno = errno};
    if (pid <= 0)
        close(ends[0]);
    if (pid == 0)
        perform(ctx, task, argument, ends[1]);
    close(ends[1]);
    return child;
}

// Reads the child's report until the pipe closes, which it does when the child ends, runs a program or says that it is
// ready. A child that is ready stays, so only the others are waited for.
bool child_await(Context *ctx, Child child) {
    if (child.pid < 0) {
        errno = child.start_errno;
        return fail_errno(ctx, "Cannot start a process");
    }
    Buffer report = {.arena = ctx->arena};
    char chunk[1024];
    for (ssize_t size; (size = TEMP_FAILURE_RETRY(read(child.report, chunk, sizeof chunk))) > 0;)
        buffer_add_bytes(&report, chunk, (size_t)size);
    close(child.report);
    if (text_equal(buffer_text(&report), READY))
        return true;
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child.pid, &status, 0));
    if (report.size)
        return fail(ctx, ERROR_EXTERNAL, "%s", buffer_text(&report));
    if (WIFSIGNALED(status))
        return fail(ctx, ERROR_EXTERNAL, "The process was ended by signal %d", WTERMSIG(status));
    return status == 0 || fail(ctx, ERROR_EXTERNAL, "The process exited with %d", WEXITSTATUS(status));
}

bool child_run(Context *ctx, ChildWork *task, const void *argument) {
    return child_await(ctx, child_start(ctx, task, argument));
}

bool child_detach(Context *ctx, const char *name, const char *log_path) {
    prctl(PR_SET_NAME, name);
    log_set_process(name);
    int nothing = open("/dev/null", O_RDONLY);
    int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    if (nothing < 0 || log < 0 || setsid() < 0 || dup2(nothing, STDIN_FILENO) < 0 || dup2(log, STDOUT_FILENO) < 0 ||
        dup2(log, STDERR_FILENO) < 0)
        return fail_errno(ctx, "Cannot detach with the log %s", log_path);
    close_range(STDERR_FILENO + 1, (unsigned)own_report - 1, 0);
    closefrom(own_report + 1);
    return true;
}

void child_ready(void) {
    descriptor_write_all(own_report, bytes_of(READY));
    close(own_report);
    own_report = -1;
}

bool child_exec(Context *ctx, const char *const *arguments) {
    execvp(arguments[0], (char *const *)arguments);
    return fail_errno(ctx, "Cannot run %s", arguments[0]);
}

int child_watch(pid_t pid) {
    return pid > 0 ? pidfd_open(pid, 0) : -1;
}

void child_signal(int watch, int signal_number) {
    pidfd_send_signal(watch, signal_number, NULL, 0);
}

bool child_ends_by(int watch, int64_t deadline) {
    struct pollfd end = {.fd = watch, .events = POLLIN};
    int64_t left = deadline - clock_ticks_ms();
    return watch < 0 || TEMP_FAILURE_RETRY(poll(&end, 1, left > 0 ? (int)left : 0)) > 0;
}
