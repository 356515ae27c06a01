#include "runner/checks/verdicts.h"

#include <string.h>

#include "base/secret.h"
#include "model/checks/check.h"
#include "model/checks/check_result.h"
#include "model/nodes/worker_guard.h"

enum {
    STEP_SECONDS = 120,
    FETCH_SECONDS = 20,
    JOIN_REPORTS_LIMIT = 32 * 1024 * 1024,
};

// From lines of the form "WORKER: report BASE64".
static const char *report_of(Arena *arena, TextList lines, const char *worker) {
    const char *beginning = text_format(arena, "%s: report ", worker);
    Buffer encoded = {.arena = arena};
    FOR_EACH_TEXT (line, lines)
        if (text_starts_with(line, beginning))
            buffer_add(&encoded, line + strlen(beginning));
    Bytes report;
    return base64_decode(arena, buffer_text(&encoded), &report) ? step_log_printable(arena, report, CHECK_REPORT_LIMIT)
                                                                : NULL;
}

bool verdicts_record_joining(Run *run, NodeList workers) {
    Context *ctx = run->ctx;
    Arena *arena = ctx->arena;
    if (!run->blueprint->plan->gpus)
        return true;
    Script script = {.path = "steps/check-report.sh",
                     .seconds = FETCH_SECONDS,
                     .files = {.arena = arena},
                     .output_limit = JOIN_REPORTS_LIMIT};
    bundle_add_value(&script.files, "name", "join");
    ScriptCalls calls = script_calls(arena, run->blueprint->login);
    if (!script_run(ctx, &script, calls, NULL, NULL))
        return false;
    TextList lines = text_split(arena, calls.items->output.data, '\n');
    TrialList trials = {0};
    FOR_EACH (worker, workers) {
        const char *report = report_of(arena, lines, worker->name);
        *LIST_PUSH(arena, &trials) = (Trial){.worker = worker->name,
                                             .of = {[TEST_DCGM] = check_report_read(arena, report, TEST_DCGM),
                                                    [TEST_NCCL] = check_report_read(arena, report, TEST_NCCL)},
                                             .excuse = "The test job's report did not arrive"};
    }
    const Cluster *cluster = run->blueprint->cluster;
    Findings findings = check_findings(ctx, cluster, trials);
    return check_record(ctx, &(CheckRun){cluster, run->operation->id, "join", CHECK_SHORT}, &findings, workers, false);
}

bool verdicts_carry_out(Run *run) {
    Context *ctx = run->ctx;
    CheckOrders orders = check_orders(ctx, run->operation->id);
    if (!orders.drains.count && !orders.passed.count)
        return !failed(ctx);
    Script script = step_script(run, "steps/check-drain.sh", STEP_SECONDS);
    bundle_add_lines(&script.files, "drains", orders.drains);
    bundle_add_lines(&script.files, "passed", orders.passed);
    bundle_add_value(&script.files, "beginning", REASON_FAILED_CHECK);
    ScriptCalls calls = script_calls(ctx->arena, run->blueprint->controller);
    return step_script_run(run, &script, calls) &&
           check_orders_carried_out(ctx, run->operation->id,
                                    text_words(ctx->arena, script_reported(ctx->arena, calls.items, "drained")));
}
