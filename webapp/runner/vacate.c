#include "runner/vacate.h"

#include "runner/step_script.h"

enum {
    STEP_SECONDS = 120,
    LOOK_AGAIN_MS = 3 * SECOND_MS
};

bool vacate_workers(Run *run, TextList workers, const char *reason, bool evict) {
    Script script = step_script(run, "steps/vacate.sh", STEP_SECONDS);
    bundle_add_lines(&script.files, "workers", workers);
    bundle_add_value(&script.files, "reason", "%s", reason);
    bundle_add_flag(&script.files, "evict", evict);
    ScriptCalls calls = script_calls(run->ctx->arena, run->blueprint->controller);
    if (!step_script_run(run, &script, calls))
        return false;
    return text_equal(script_reported(run->ctx->arena, calls.items, "jobs"), "0") || run_wait(run, LOOK_AGAIN_MS);
}
