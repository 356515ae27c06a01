// One chore evaluates the rules, and another empties the outbox. Both keep their connections, and so their plans.
#include "runner/engine/chores.h"

#include <signal.h>

#include "model/alerts/alert_round.h"
#include "model/monitoring/watch.h"
#include "runner/alerts/send.h"
#include "runner/engine/forked.h"

enum {
    ROUND_PAUSE_MS = 3 * SECOND_MS,
    THOROUGH_EVERY = 10,
    IDLE_PAUSE_MS = SECOND_MS,
    BUSY_PAUSE_MS = 200,
    SENDERS_LIMIT = 64,
};

// Ends a turn's context, and passes its failure on.
static bool end_turn(Context *ctx, Context *turn) {
    if (failed(turn))
        fail(ctx, turn->error.kind, "%s", turn->error.message);
    context_free(turn);
    return !failed(ctx);
}

static bool evaluate_rules(Context *ctx) {
    for (uint64_t round = 0;; round++) {
        Context *turn = context_new(ctx->settings, ctx->db);
        if (watch_take_lead(turn, "alerts"))
            alert_round(turn, round % THOROUGH_EVERY == 0);
        if (!end_turn(ctx, turn))
            return false;
        clock_sleep(ROUND_PAUSE_MS);
    }
}

typedef struct {
    const Delivery *delivery;
    const AlertChannel *channel;
} Sending;

// Each message is sent by a child of its own, so that a slow receiver delays no other message.
static bool deliver(Context *ctx, const void *argument) {
    const Sending *sending = argument;
    signal(SIGPIPE, SIG_IGN);
    Attempt attempt = send_delivery(ctx, sending->channel, sending->delivery);
    ctx->now = clock_now();
    return alert_outbox_record(ctx, sending->delivery, attempt);
}

// Gives how many senders there are now.
static size_t tend_senders(Context *ctx, pid_t *senders, size_t count) {
    bool succeeded;
    for (size_t i = count; i-- > 0;)
        if (forked_has_ended(senders[i], &succeeded))
            senders[i] = senders[--count];
    DeliveryList due = alert_outbox_claim(ctx, SENDERS_LIMIT - count);
    for (size_t i = 0; i < due.count; i++) {
        Sending sending = {&due.items[i], alert_channel_get(ctx, due.items[i].channel_id)};
        if (sending.channel && (senders[count] = forked_start(ctx, "drover-send", deliver, &sending)))
            count++;
        else if (ctx->error.kind == ERROR_NOT_FOUND)
            error_take(ctx);
    }
    return count;
}

// One child sends jobs' mail in turn, since it all goes to one server.
static bool deliver_job_mail(Context *ctx, const void *argument) {
    (void)argument;
    signal(SIGPIPE, SIG_IGN);
    for (bool found = true; found;) {
        Context *turn = context_new(ctx->settings, ctx->db);
        const JobMail *mail = job_mail_claim(turn);
        found = mail != NULL;
        if (found) {
            Attempt attempt = send_job_mail(turn, mail);
            turn->now = clock_now();
            job_mail_record(turn, mail, attempt);
        }
        if (!end_turn(ctx, turn))
            return false;
    }
    return true;
}

static pid_t tend_mailer(Context *ctx, pid_t mailer) {
    bool succeeded;
    if (mailer && !forked_has_ended(mailer, &succeeded))
        return mailer;
    return job_mail_is_due(ctx) ? forked_start(ctx, "drover-send", deliver_job_mail, NULL) : 0;
}

static bool empty_outbox(Context *ctx) {
    pid_t senders[SENDERS_LIMIT];
    pid_t mailer = 0;
    for (size_t count = 0;;) {
        Context *turn = context_new(ctx->settings, ctx->db);
        count = tend_senders(turn, senders, count);
        mailer = tend_mailer(turn, mailer);
        if (!end_turn(ctx, turn))
            return false;
        clock_sleep(count ? BUSY_PAUSE_MS : IDLE_PAUSE_MS);
    }
}

const Chore CHORE_ALERTS = {"drover-alerts", evaluate_rules, ROUND_PAUSE_MS};
const Chore CHORE_OUTBOX = {"drover-outbox", empty_outbox, ROUND_PAUSE_MS};
