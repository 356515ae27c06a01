#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/unicode.h"

enum {
    OUTPUT,
    ERRORS,
    EXIT,
    WATCHES
};
enum {
    CANNOT_START = 127,
    CHUNK = 16384,
    TELLING_MS = 100 // for each process that runs beside the others
};

typedef struct {
    Process *process; // NULL in a free slot
    pid_t pid;
    int64_t started;
    struct pollfd *watches;
    Buffer streams[2];
    bool has_news; // for `printed`
    int64_t tell_at;
} Slot;

// A child inherits its parent's blocked and ignored signals, which would make it deaf to SIGTERM, so both are reset. It
// checks its parent after prctl, since the kernel sends no signal for a parent that had died before that call.
int process_fork(int signal_number) {
    pid_t parent = getpid();
    fflush(NULL);
    pid_t pid = fork();
    if (pid != 0)
        return pid;
    for (int number = 1; number < SIGRTMIN; number++)
        if (number != SIGPIPE)
            signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (prctl(PR_SET_PDEATHSIG, signal_number) != 0 || getppid() != parent)
        _exit(EXIT_FAILURE);
    return 0;
}

int process_watch_signals(void) {
    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, SIGTERM);
    sigaddset(&watched, SIGINT);
    sigaddset(&watched, SIGCHLD);
    sigprocmask(SIG_BLOCK, &watched, NULL);
    return signalfd(-1, &watched, SFD_NONBLOCK | SFD_CLOEXEC);
}

static size_t limit_of(const Process *process) {
    return process->output_limit ? process->output_limit : PROCESS_OUTPUT_LIMIT;
}

static int64_t deadline_of(const Slot *slot) {
    return slot->started + (slot->process->timeout_ms ? slot->process->timeout_ms : MINUTE_MS);
}

static _Noreturn void become(const Process *process, int output, int errors) {
    setpgid(0, 0);
    signal(SIGPIPE, SIG_DFL);
    // Input is a file in memory: the parent never waits to write it, and it is on no disk.
    int input = memfd_create("input", MFD_CLOEXEC);
    if (input >= 0 && descriptor_write_all(input, process->input) && lseek(input, 0, SEEK_SET) == 0 &&
        dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0) {
        closefrom(STDERR_FILENO + 1);
        for (size_t i = 0; i < process->environment.count; i++)
            putenv((char *)process->environment.items[i]);
        execvp(process->arguments[0], (char *const *)process->arguments);
    }
    dprintf(STDERR_FILENO, "Cannot run %s: %s\n", process->arguments[0], strerror(errno));
    _exit(CANNOT_START);
}

static void unwatch(struct pollfd *watch) {
    if (watch->fd >= 0)
        close(watch->fd);
    watch->fd = -1;
}

// False where the process could not be started or watched, with the cause in its output.
static bool start(Context *ctx, Slot *slot, Process *process) {
    *slot = (Slot){.process = process, .pid = -1, .started = clock_ticks_ms(), .watches = slot->watches};
    slot->tell_at = slot->started + SECOND_MS;
    slot->streams[OUTPUT].arena = slot->streams[ERRORS].arena = ctx->arena;
    process->truncated = process->timed_out = false;
    int pipes[2][2] = {{-1, -1}, {-1, -1}};
    if (pipe2(pipes[OUTPUT], O_CLOEXEC) == 0 && pipe2(pipes[ERRORS], O_CLOEXEC) == 0)
        slot->pid = process_fork(SIGKILL);
    if (slot->pid == 0)
        become(process, pipes[OUTPUT][1], pipes[process->merge_errors ? OUTPUT : ERRORS][1]);
    int exit_watch = slot->pid > 0 ? (int)syscall(SYS_pidfd_open, slot->pid, 0) : -1;
    if (exit_watch < 0)
        buffer_format(&slot->streams[process->merge_errors ? OUTPUT : ERRORS], "Cannot run %s: %s\n",
                      process->arguments[0], strerror(errno));
    slot->watches[EXIT] = (struct pollfd){.fd = exit_watch, .events = POLLIN};
    for (int stream = OUTPUT; stream <= ERRORS; stream++) {
        slot->watches[stream] = (struct pollfd){.fd = pipes[stream][0], .events = POLLIN};
        if (pipes[stream][0] >= 0) {
            close(pipes[stream][1]);
            fcntl(pipes[stream][0], F_SETFL, O_NONBLOCK);
        }
    }
    return exit_watch >= 0;
}

static void keep_end(Slot *slot, Buffer *stream) {
    size_t limit = limit_of(slot->process);
    if (stream->size <= limit)
        return;
    memmove(stream->data, stream->data + stream->size - limit, limit + 1);
    stream->size = limit;
    slot->process->truncated = true;
}

// True while there may be more to read at once.
static bool read_stream(Slot *slot, int stream) {
    char chunk[CHUNK];
    if (slot->watches[stream].fd < 0)
        return false;
    ssize_t size = TEMP_FAILURE_RETRY(read(slot->watches[stream].fd, chunk, sizeof chunk));
    if (size == 0 || (size < 0 && errno != EAGAIN))
        unwatch(&slot->watches[stream]);
    if (size <= 0)
        return false;
    buffer_add_bytes(&slot->streams[stream], chunk, (size_t)size);
    slot->has_news = slot->has_news || (stream == OUTPUT && slot->process->printed);
    if (slot->streams[stream].size > 2 * limit_of(slot->process))
        keep_end(slot, &slot->streams[stream]);
    return true;
}

// Reaps the process and takes what is left in its pipes. It does not wait for them to close, since a child that the
// process left behind, such as ssh's shared connection, may keep them open.
static Process *finish(Slot *slot, bool kill_first) {
    enum {
        PIPE_CHUNKS = 1024 * 1024 / CHUNK
    }; // a pipe holds no more; a leftover child may write on for ever
    Process *process = slot->process;
    int status = CANNOT_START << 8;
    if (slot->pid > 0) {
        if (kill_first && kill(-slot->pid, SIGKILL) != 0)
            kill(slot->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(slot->pid, &status, 0));
    }
    for (int stream = OUTPUT; stream <= ERRORS; stream++) {
        for (int chunks = 0; chunks < PIPE_CHUNKS && read_stream(slot, stream);)
            chunks++;
        keep_end(slot, &slot->streams[stream]);
    }
    for (int watch = 0; watch < WATCHES; watch++)
        unwatch(&slot->watches[watch]);
    process->output = buffer_bytes(&slot->streams[OUTPUT]);
    process->errors = buffer_bytes(&slot->streams[ERRORS]);
    process->exit_code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    process->elapsed_ms = clock_ticks_ms() - slot->started;
    slot->process = NULL;
    return process;
}

// Reads what is there, and gives the process if it has ended.
static Process *advance(Slot *slot) {
    for (int stream = OUTPUT; stream <= ERRORS; stream++)
        if (slot->watches[stream].revents)
            read_stream(slot, stream);
    if (slot->watches[EXIT].revents)
        return finish(slot, false);
    if (clock_ticks_ms() < deadline_of(slot))
        return NULL;
    slot->process->timed_out = true;
    return finish(slot, true);
}

static void tell_news(Context *ctx, Slot *slot, size_t at_once) {
    if (!slot->process || !slot->has_news || clock_ticks_ms() < slot->tell_at)
        return;
    slot->process->printed(ctx, slot->process->tag, buffer_bytes(&slot->streams[OUTPUT]));
    int64_t pause = (int64_t)at_once * TELLING_MS;
    slot->tell_at = clock_ticks_ms() + (pause > SECOND_MS ? pause : SECOND_MS);
    slot->has_news = false;
}

static int64_t next_duty_of(const Slot *slot) {
    return slot->has_news && slot->tell_at < deadline_of(slot) ? slot->tell_at : deadline_of(slot);
}

static void wait_for_news(const Slot *slots, struct pollfd *watches, size_t count) {
    int64_t wait = MINUTE_MS;
    bool busy = false;
    for (size_t i = 0; i < count; i++) {
        int64_t left = slots[i].process ? next_duty_of(&slots[i]) - clock_ticks_ms() : wait;
        wait = left < wait ? left : wait;
        busy = busy || slots[i].process;
    }
    if (busy)
        poll(watches, count * WATCHES, wait < 0 ? 0 : (int)wait);
}

bool process_run_all(Context *ctx, Process *processes, size_t count, size_t at_once, ProcessEnded *ended) {
    at_once = at_once && at_once < count ? at_once : count;
    Slot *slots = ARENA_ARRAY(ctx->arena, Slot, at_once);
    struct pollfd *watches = ARENA_ARRAY(ctx->arena, struct pollfd, at_once * WATCHES);
    for (size_t i = 0; i < at_once * WATCHES; i++)
        watches[i].fd = -1;
    for (size_t i = 0; i < at_once; i++)
        slots[i].watches = &watches[i * WATCHES];

    bool go_on = true;
    for (size_t started = 0, finished = 0; go_on && finished < count;) {
        bool slot_freed = false;
        for (size_t i = 0; go_on && i < at_once; i++) {
            Process *done = NULL;
            if (slots[i].process)
                done = advance(&slots[i]);
            else if (started < count && !start(ctx, &slots[i], &processes[started++]))
                done = finish(&slots[i], true);
            tell_news(ctx, &slots[i], at_once);
            if (!done)
                continue;
            finished++;
            slot_freed = true;
            go_on = !ended || ended(ctx, done);
        }
        for (size_t i = 0; i < at_once * WATCHES; i++)
            watches[i].revents = 0;
        if (go_on && !slot_freed)
            wait_for_news(slots, watches, at_once);
    }
    for (size_t i = 0; i < at_once; i++)
        if (slots[i].process)
            finish(&slots[i], true);
    return go_on;
}

bool process_run(Context *ctx, Process *process) {
    process_run_all(ctx, process, 1, 1, NULL);
    const char *program = process->arguments[0];
    if (process->timed_out)
        return fail(ctx, ERROR_EXTERNAL, "%s did not finish in %s", program,
                    clock_duration(ctx->arena, process->elapsed_ms));
    if (process->exit_code == 0)
        return true;
    const char *complaint = unicode_scrub(ctx->arena, process->errors.size ? process->errors : process->output);
    return fail(ctx, ERROR_EXTERNAL, "%s exited with %d: %s", program, process->exit_code,
                text_trim(ctx->arena, complaint));
}
