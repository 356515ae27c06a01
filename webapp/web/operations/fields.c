#include "web/operations/fields.h"

#include "model/operations/operation.h"
#include "model/operations/output.h"
#include "web/kit/kit.h"
#include "web/operations/operation_view.h"

static void complete_step_output(Request *request, const void *item, json_t *answer) {
    const StepOutput *output = item;
    JSON_SET(answer, "{ss? ss?}", "node", text_or(output->node, NULL), "output",
             step_output_text(request->ctx, output, operation_reader(request)));
    if (output->has_exited)
        JSON_SET(answer, "{si}", "exit_code", output->exit_code);
}

static const Field STEP_OUTPUT_ANSWER_FIELDS[] = {
    {"node", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .about = "Null for what the console itself did."},
    {"exit_code", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE,
     .about = "Null while the script runs, and where it was stopped."},
    {"output", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE,
     .about = "Its last 32 KiB; 8 KiB while it runs. Null unless the caller is an admin."},
    {0},
};
static const Shape STEP_OUTPUT_ANSWER = {ANSWER(NULL, StepOutput), .complete = complete_step_output,
                                         .fields = STEP_OUTPUT_ANSWER_FIELDS};

static const Field STEP_ANSWER_FIELDS[] = {
    {"name", IN(StepRecord, name)},
    {"note", IN(StepRecord, note), .flags = FIELD_NULLABLE, .about = "What it waits for or what it chose."},
    {"title", IN(StepRecord, title)},
    {"state", IN(StepRecord, state), .choices = "pending|running|waiting|succeeded|failed|cancelled|skipped"},
    {"nodes_total", IN(StepRecord, nodes_total)},
    {"nodes_done", IN(StepRecord, nodes_done)},
    {"started_at", AS(FIELD_TIME, StepRecord, started_at)},
    {"finished_at", AS(FIELD_TIME, StepRecord, finished_at)},
    {"outputs", AS(FIELD_OBJECTS, StepRecord, outputs), .shape = &STEP_OUTPUT_ANSWER},
    {0},
};
static const Shape STEP_ANSWER = {ANSWER("Step", StepRecord), .fields = STEP_ANSWER_FIELDS};

static void complete_operation_in_brief(Request *request, const void *item, json_t *answer) {
    const Operation *operation = item;
    JSON_SET(answer, "{ss ss?}", "state", operation_state_name(operation->state), "error",
             operation_error(request->ctx, operation, operation_reader(request)));
}

static const Field OPERATION_IN_BRIEF_ANSWER_FIELDS[] = {
    {"id", IN(Operation, id)},
    {"kind", IN(Operation, kind)},
    {"title", IN(Operation, title)},
    {"cluster", IN(Operation, cluster), .flags = FIELD_NULLABLE},
    {"state", COMPUTED(FIELD_TEXT), .choices = "queued|running|waiting|succeeded|failed|cancelled"},
    {"error", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE,
     .about = "The node, the step and the cause. It quotes output only to admins."},
    {"advice", IN(Operation, advice), .flags = FIELD_NULLABLE, .about = "What to do about the error."},
    {"requested_by", IN(Operation, requested_by), .flags = FIELD_NULLABLE},
    {"created_at", AS(FIELD_TIME, Operation, created_at)},
    {"started_at", AS(FIELD_TIME, Operation, started_at)},
    {"finished_at", AS(FIELD_TIME, Operation, finished_at)},
    {0},
};
const Shape OPERATION_IN_BRIEF_ANSWER = {ANSWER("OperationInBrief", Operation), .complete = complete_operation_in_brief,
                                         .fields = OPERATION_IN_BRIEF_ANSWER_FIELDS};

static void complete_operation(Request *request, const void *item, json_t *answer) {
    StepRecordList steps = operation_steps(request->ctx, ((const Operation *)item)->id, true);
    JSON_SET(answer, "{so}", "steps", JSON_OF_LIST(request, &STEP_ANSWER, steps));
}

static const Field OPERATION_ANSWER_FIELDS[] = {
    {.type = FIELD_PART, .shape = &OPERATION_IN_BRIEF_ANSWER},
    {"steps", COMPUTED(FIELD_OBJECTS), .shape = &STEP_ANSWER, .about = "Empty until a runner has taken the operation."},
    {0},
};
const Shape OPERATION_ANSWER = {ANSWER("Operation", Operation), .complete = complete_operation,
                                .fields = OPERATION_ANSWER_FIELDS};
