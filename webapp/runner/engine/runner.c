#include "runner/engine/runner.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/log.h"
#include "base/process.h"
#include "db/db.h"
#include "model/operations/operation.h"
#include "remote/ssh.h"
#include "runner/engine/chores.h"
#include "runner/engine/claims.h"

// How soon the runner notices what sends no notification: a dead runner, a waiting operation's time, Postgres's return.
enum {
    TICK_MS = 500
};

typedef struct {
    Claims *claims;
    Chores *chores;
    bool listening;
    bool troubled;
} Runner;

// False once the runner is told to stop.
static bool wait_for_news(int signals, const Db *db, int milliseconds) {
    struct pollfd watches[] = {{.fd = signals, .events = POLLIN}, {.fd = db_socket(db), .events = POLLIN}};
    poll(watches, COUNT_OF(watches), milliseconds);
    struct signalfd_siginfo signal;
    while (read(signals, &signal, sizeof signal) == sizeof signal)
        if (signal.ssi_signo != SIGCHLD)
            return false;
    return true;
}

// Says when trouble starts and ends, and not at every tick between.
static void report_trouble(const Context *ctx, Runner *runner) {
    if (failed(ctx) && !runner->troubled)
        log_error("cannot take work: %s", ctx->error.message);
    if (!failed(ctx) && runner->troubled)
        log_info("taking work again");
    runner->troubled = failed(ctx);
}

// True where a notification came during the tick. The queries have already taken it off the socket, so `poll` would not
// wake for it, and the caller must not wait.
static bool tick(Context *ctx, Runner *runner) {
    runner->listening = runner->listening || db_listen(ctx, OPERATION_CHANNEL);
    db_notifications(ctx);
    claims_tend(ctx, runner->claims);
    chores_tend(ctx, runner->chores);
    bool notified = db_notifications(ctx).count > 0;
    report_trouble(ctx, runner);
    return notified;
}

int runner_main(const Settings *settings) {
    int signals = process_watch_signals();
    if (signals < 0) {
        log_error("cannot watch for signals");
        return EXIT_FAILURE;
    }
    Db *db = db_open(settings->database, "drover-runner");
    Context *lasting = context_new(settings, db);
    Runner runner = {.claims = claims_new(lasting), .chores = chores_new(lasting->arena)};
    for (bool notified = true; wait_for_news(signals, db, notified ? 0 : TICK_MS);) {
        Context *ctx = context_new(settings, db);
        notified = tick(ctx, &runner);
        context_free(ctx);
    }
    chores_stop(runner.chores);
    claims_hand_back(lasting, runner.claims);
    error_take(lasting);
    ssh_close_all(lasting);
    context_free(lasting);
    db_close(db);
    close(signals);
    return EXIT_SUCCESS;
}
