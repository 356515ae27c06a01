#include "web/jobs/output_fields.h"

#include "web/kit/kit.h"

static const Field OUTPUT_INPUT_FIELDS[] = {
    {"errors", IN(OutputRequest, errors), .about = "Read the file that has its standard error."},
    {0},
};
const Shape OUTPUT_INPUT = {INPUT(NULL, OutputRequest), .fields = OUTPUT_INPUT_FIELDS};

static void complete_file(Request *request, const void *item, json_t *answer) {
    const JobOutput *output = item;
    Buffer text = {.arena = request->arena};
    FOR_EACH (span, output->shown.spans)
        buffer_add(&text, span->text);
    if (output->modified_at)
        JSON_SET(answer, "{ss sI}", "text", buffer_text(&text), "size", (json_int_t)output->size);
}

static const Field OUTPUT_FILE_ANSWER_FIELDS[] = {
    {"path", IN(JobOutput, path)},
    {"holds", IN(JobOutput, holds), .choices = "output|errors|both"},
    {"size", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE},
    {"modified_at", AS(FIELD_TIME, JobOutput, modified_at)},
    {"text", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE,
     .about = "Its end as a terminal shows it, without colours."},
    {"notes", IN(JobOutput, notes), .about = "Why it may not be just what this run wrote."},
    {0},
};
const Shape OUTPUT_FILE_ANSWER = {ANSWER("JobFile", JobOutput), .complete = complete_file,
                                  .fields = OUTPUT_FILE_ANSWER_FIELDS};
