// The reports of active checks.
#include "gpu/check_report.h"
#include "support/fuzz.h"

void fuzz(Context *ctx, Bytes input) {
    const char *report = as_typed(ctx->arena, input);
    for (CheckTest test = 0; test < TEST_COUNT; test++) {
        Measurement read = check_report_read(ctx->arena, report, test);
        CHECK(is_text(read.detail) && is_text(read.evidence));
        CHECK(read.bandwidth >= 0 && read.bandwidth < 1e6);
        CHECK((read.bandwidth > 0) == (read.outcome == OUTCOME_SOUND && test != TEST_DCGM));
        CHECK(read.detail || read.outcome == OUTCOME_SOUND || read.outcome == OUTCOME_ABSENT);
    }
}
