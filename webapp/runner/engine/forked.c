#include "runner/engine/forked.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "base/process.h"
#include "db/db.h"

pid_t forked_start(const Context *ctx, const char *name, ForkedWork *work, const void *argument) {
    pid_t pid = process_fork(SIGKILL);
    if (pid < 0)
        log_error("cannot start %s: %s", name, strerror(errno));
    if (pid != 0)
        return pid < 0 ? 0 : pid;
    prctl(PR_SET_NAME, name);
    // The child leaves the terminal's process group, so that Ctrl-C does not kill it. The runner stops it in order.
    setpgid(0, 0);
    db_after_fork(ctx->db);
    Context *own = context_new(ctx->settings, ctx->db);
    bool succeeded = work(own, argument);
    if (!succeeded)
        log_error("%s: %s", name, text_or(own->error.message, "failed"));
    db_close(ctx->db);
    _exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}

bool forked_has_ended(pid_t pid, bool *succeeded) {
    int status = 0;
    if (waitpid(pid, &status, WNOHANG) == 0)
        return false;
    if (WIFSIGNALED(status))
        log_error("process %d was ended by signal %d", pid, WTERMSIG(status));
    *succeeded = status == 0;
    return true;
}

void forked_kill(pid_t pid) {
    kill(pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
}
