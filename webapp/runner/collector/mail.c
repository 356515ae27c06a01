// Takes the mail that jobs have asked for from every running controller.
#include "base/settings.h"
#include "model/jobs/job_mail.h"
#include "runner/collector/collector.h"
#include "runner/engine/chores.h"

enum {
    PAUSE_MS = 5 * SECOND_MS,
    BUSY_PAUSE_MS = SECOND_MS,
    ANSWER_LIMIT = 1024 * 1024,
};

typedef struct {
    int64_t due;
    bool is_stored; // the last answer, so the controller may delete its messages
} Memory;

static const char *ask(Context *ctx, Watch *watch) {
    Memory *memory = watch->memory;
    if (watch->cluster->status != STATUS_RUNNING || (clock_ticks_ms() < memory->due && !watch->refresh))
        return NULL;
    memory->due = clock_ticks_ms() + PAUSE_MS;
    TextList unreached = job_mail_unreached(ctx, watch->cluster->id);
    return failed(ctx)
               ? NULL
               : text_format(ctx->arena, "%s %s %s", memory->is_stored ? "stored" : "unsure",
                             ctx->settings->smtp_url ? "server" : "no-server", text_join(ctx->arena, unreached, " "));
}

static void hear(Context *ctx, Watch *watch, const ProbeAnswer *answer) {
    Memory *memory = watch->memory;
    SlurmMailList messages = slurm_mail_parse(ctx->arena, answer->output);
    memory->is_stored = !answer->fault && answer->exit_code == 0 && job_mail_receive(ctx, watch->cluster->id, messages);
    if (memory->is_stored && messages.count)
        memory->due = clock_ticks_ms() + BUSY_PAUSE_MS;
}

static bool collect_mail(Context *ctx) {
    static const Watcher WATCHER = {
        .name = "mail",
        .script = "probes/mail.sh",
        .roles = NODE_CONTROLLER,
        .seconds = 20,
        .answer_limit = ANSWER_LIMIT,
        .memory_size = sizeof(Memory),
        .ask = ask,
        .hear = hear,
    };
    return collector_run(ctx, &WATCHER);
}

const Chore CHORE_COLLECT_MAIL = {"drover-mail", collect_mail, SECOND_MS};
