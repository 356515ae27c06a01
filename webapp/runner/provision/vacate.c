#include "runner/provision/vacate.h"

#include <inttypes.h>

#include "model/monitoring/watch.h"
#include "remote/step_script.h"

enum {
    STEP_SECONDS = 120,
    LOOK_AGAIN_MS = 3 * SECOND_MS,
    REPORT_LIMIT = 1000
};

// Nodes are untrusted. NULL where the controller reported no such thing.
static const char *reported(Arena *arena, const ScriptCall *call, const char *name) {
    const char *text = script_reported(arena, call, name);
    return text ? step_log_printable(arena, bytes_of(text), REPORT_LIMIT) : NULL;
}

static void read_vacancy(Arena *arena, const ScriptCall *call, TextList workers, Vacancy *vacancy) {
    TextList idle = text_words(arena, script_reported(arena, call, "idle"));
    TextList barred = text_words(arena, script_reported(arena, call, "barred"));
    FOR_EACH_TEXT (name, workers) {
        if (text_list_has(barred, name))
            text_list_add(arena, &vacancy->barred, name);
        text_list_add(arena, text_list_has(idle, name) ? &vacancy->idle : &vacancy->busy, name);
        const char *reason = reported(arena, call, text_format(arena, "held %s", name));
        if (!reason)
            continue;
        text_list_add(arena, &vacancy->held, name);
        text_list_add(arena, &vacancy->held_reasons, reason);
    }
}

void vacate_add_leave(const Run *run, Buffer *files, const char *name) {
    bundle_add_value(files, name, "%" PRId64, (clock_now() - run->operation->created_at) / SECOND_MS);
    if (json_object_get(run->parameters, "shown_jobs"))
        bundle_add_lines(files, "shown-jobs", json_get_texts(run->ctx->arena, run->parameters, "shown_jobs"));
}

static bool look(Run *run, TextList workers, const char *reason, bool evict, bool ignores_completing,
                 Vacancy *vacancy) {
    Arena *arena = run->ctx->arena;
    *vacancy = (Vacancy){0};
    Script script = step_script(run, "steps/vacate.sh", STEP_SECONDS);
    bundle_add_lines(&script.files, "workers", workers);
    bundle_add_value(&script.files, "reason", "%s", text_or(reason, ""));
    bundle_add_flag(&script.files, "ignores-completing", ignores_completing);
    if (evict)
        vacate_add_leave(run, &script.files, "evict");
    ScriptCalls calls = script_calls(arena, run->blueprint->controller);
    if (!step_script_run(run, &script, calls))
        return false;
    read_vacancy(arena, calls.items, workers, vacancy);
    if (!reason || !vacancy->busy.count)
        return step_log_note(run->ctx, run->place, NULL);
    return step_log_note(run->ctx, run->place,
                         text_format(arena, "Waiting for %s. Jobs: %s",
                                     text_count(arena, (int64_t)vacancy->busy.count, "busy worker"),
                                     text_or(reported(arena, calls.items, "jobs"), "")));
}

bool vacate_look(Run *run, TextList workers, const char *reason, bool evict, Vacancy *vacancy) {
    return look(run, workers, reason, evict, false, vacancy);
}

bool vacate_running(Run *run, TextList workers, const char *reason) {
    Vacancy vacancy;
    return look(run, workers, reason, false, true, &vacancy) && (!vacancy.busy.count || vacate_wait(run));
}

bool vacate_wait(Run *run) {
    return run_wait(run, LOOK_AGAIN_MS);
}

bool vacate_workers(Run *run, TextList workers, const char *reason, bool evict) {
    Vacancy vacancy;
    return vacate_look(run, workers, reason, evict, &vacancy) && (!vacancy.busy.count || vacate_wait(run));
}

bool vacate_undo(Run *run, TextList workers, const char *reason) {
    Script script = step_script(run, "steps/lift.sh", STEP_SECONDS);
    bundle_add_lines(&script.files, "workers", workers);
    bundle_add_value(&script.files, "reason", "%s", reason);
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->controller)) &&
           watch_ask_refresh(run->ctx, run->operation->cluster_id);
}

bool vacate_login(Run *run) {
    Arena *arena = run->ctx->arena;
    Script script = step_script(run, "steps/interactive.sh", STEP_SECONDS);
    ScriptCalls calls = script_calls(arena, run->blueprint->controller);
    if (!step_script_run(run, &script, calls))
        return false;
    const char *jobs = text_or(reported(arena, calls.items, "jobs"), "not known");
    if (text_equal(jobs, "none"))
        return step_log_note(run->ctx, run->place, NULL);
    return step_log_note(run->ctx, run->place, text_format(arena, "Waiting for srun and salloc. Jobs: %s", jobs)) &&
           vacate_wait(run);
}
