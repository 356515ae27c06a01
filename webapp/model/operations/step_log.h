// How far an operation has come, as the runner writes it. `operation_steps` reads it.
#pragma once

#include "base/buffer.h"
#include "model/operations/operation.h"

enum {
    STEP_OUTPUT_LIMIT = 32 * 1024,
    STEP_PROGRESS_LIMIT = 8 * 1024, // while the script runs
};

typedef struct {
    Id operation_id;
    int position;
} StepPlace;

// Adds the step as pending, unless an earlier claim did. True where it is still to be done.
bool step_log_declare(Context *ctx, StepPlace place, const char *name, const char *title);

// Forgets what an earlier, interrupted attempt at the step left.
bool step_log_begin(Context *ctx, StepPlace place);
bool step_log_expect_nodes(Context *ctx, StepPlace place, size_t count);

// `node` is empty for the console itself. The output may hold anything: its end is kept, as printable text, and
// sealed.
bool step_log_output(Context *ctx, StepPlace place, const char *node, int exit_code, Bytes output);

// A script counts as running on a node from `step_log_start_scripts` until `step_log_output` or `step_log_end_scripts`.
bool step_log_start_scripts(Context *ctx, StepPlace place, TextList nodes);
bool step_log_end_scripts(Context *ctx, StepPlace place, TextList nodes);
TextList step_log_running_nodes(Context *ctx, Id operation_id);

// What a running script has printed so far. It never fails the context: the script matters more than the sight of it.
void step_log_progress(const Context *ctx, StepPlace place, const char *node, Bytes output);

// A line beside the step, such as what it waits for. NULL removes it.
bool step_log_note(Context *ctx, StepPlace place, const char *note);

bool step_log_succeed(Context *ctx, StepPlace place);
bool step_log_wait(Context *ctx, StepPlace place);

// For an operation that ends early: the step under way takes its state, and those not yet begun are skipped.
// What its running scripts had printed is kept.
bool step_log_stop(Context *ctx, Id operation_id, OperationState state);

// Valid UTF-8 with no control characters but tabs and line ends, from at most the last `limit` bytes.
const char *step_log_printable(Arena *arena, Bytes output, size_t limit);
