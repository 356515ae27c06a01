// Other programs, run without a shell, with a time limit and bounded output.
#pragma once

#include "base/buffer.h"
#include "base/context.h"

enum {
    PROCESS_OUTPUT_LIMIT = 64 * 1024
};

typedef struct {
    const char *const *arguments; // ends with NULL; the first is looked up in PATH
    TextList environment;         // "NAME=value", on top of this process's
    Bytes input;
    int64_t timeout_ms;  // 0 is a minute
    size_t output_limit; // for each stream; 0 is PROCESS_OUTPUT_LIMIT
    bool merge_errors;   // standard error joins `output`
    void *tag;           // the caller's

    // May be NULL. Told of new output while it runs: once a second at most, and about ten times a second in all.
    void (*printed)(Context *ctx, void *tag, Bytes so_far);

    Bytes output; // past the limit only the end is kept; followed by a NUL
    Bytes errors;
    bool truncated;
    bool timed_out;
    int exit_code; // 128 + the signal for one that was killed; 127 for one that could not start
    int64_t elapsed_ms;
} Process;

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Told as each process ends. Returning false kills those under way and starts no more.
typedef bool ProcessEnded(Context *ctx, Process *process);

// Runs them `at_once` at a time. Each gets a process group of its own, which is killed at its time limit, and dies
// with the caller. Sets no failure: outcomes are in the structs. False only if `ended` (may be NULL) stopped it.
bool process_run_all(Context *ctx, Process *processes, size_t count, size_t at_once, ProcessEnded *ended);

// Fails, quoting the program's complaint, unless it exits with 0.
bool process_run(Context *ctx, Process *process);

// Forks a child that gets `signal_number` when the caller dies, and has default signal handling. Like fork().
int process_fork(int signal_number);

// Holds back SIGTERM, SIGINT and SIGCHLD, and gives a signalfd for them that does not block, or -1.
int process_watch_signals(void);
