#include "remote/key_handover.h"

#include "base/process.h"
#include "model/machines/console_key.h"
#include "model/operations/step_log.h"
#include "remote/bundle.h"
#include "remote/ssh.h"

enum {
    EXIT_SSH = 255,
    LOGIN_SECONDS = 90,
    CAUSE_LIMIT = 300,
};

typedef LIST_OF(Process) ProcessList;

// A process for each holder without a fault, which is its tag. A NULL `key_file` offers both keys.
static ProcessList log_in(Context *ctx, KeyHolderList holders, const char *key_file, const char *script) {
    ProcessList logins = {0};
    bool through_jump = false;
    FOR_EACH (holder, holders) {
        if (holder->fault)
            continue;
        through_jump = through_jump || ssh_has_jump(ctx, &holder->node);
        *LIST_PUSH(ctx->arena, &logins) = (Process){
            .arguments = ssh_arguments_for_trial(ctx, &holder->node, "bash -s", key_file, !holder->is_jump_host),
            .input = bytes_of(script),
            .timeout_ms = LOGIN_SECONDS * (int64_t)SECOND_MS,
            .merge_errors = true,
            .tag = holder};
    }
    if (failed(ctx))
        return (ProcessList){0};
    process_run_all(ctx, logins.items, logins.count, ssh_at_once(ctx, through_jump), NULL);
    return logins;
}

static const char *key_data(Arena *arena, const char *public_key) {
    return text_words(arena, public_key).items[1];
}

static const char *editing_script(Context *ctx, bool removes) {
    Bytes script;
    const char *new = console_key_public(ctx);
    const char *old = console_key_old_public(ctx);
    if (!new || !old || !bundle_read_shipped(ctx, "console-key.sh", &script)) {
        fail(ctx, ERROR_CONFLICT, "The console's key is not being replaced");
        return "";
    }
    return text_format(ctx->arena, "old=%s new=%s removes=%s\n%s", key_data(ctx->arena, old), key_data(ctx->arena, new),
                       removes ? "yes" : "", script.data);
}

static bool has_logged_in(const Process *login) {
    return !login->timed_out && login->exit_code != EXIT_SSH;
}

static const char *cause_of(Arena *arena, const Process *login) {
    TextList lines = text_split(arena, text_trim(arena, step_log_printable(arena, login->output, CAUSE_LIMIT)), '\n');
    return login->timed_out || !lines.count ? "It does not answer" : lines.items[lines.count - 1];
}

bool key_handover_add(Context *ctx, KeyHolderList holders) {
    log_in(ctx, holders, NULL, editing_script(ctx, false));
    return !failed(ctx);
}

bool key_handover_remove(Context *ctx, KeyHolderList holders) {
    ProcessList logins = log_in(ctx, holders, ssh_key_file(ctx), editing_script(ctx, true));
    FOR_EACH (login, logins) {
        KeyHolder *holder = login->tag;
        if (!has_logged_in(login) || (login->exit_code && !holder->is_jump_host))
            holder->fault = cause_of(ctx->arena, login);
    }
    return !failed(ctx);
}

bool key_handover_verify(Context *ctx, KeyHolderList holders) {
    ProcessList logins = log_in(ctx, holders, ssh_old_key_file(ctx), "");
    FOR_EACH (login, logins)
        if (has_logged_in(login))
            ((KeyHolder *)login->tag)->fault = "It still accepts the old key, which Drover could not remove";
    return !failed(ctx);
}
