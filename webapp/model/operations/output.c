#include "model/operations/output.h"

#include "model/kit/sealed.h"

bool operation_shows_output(Role reader) {
    return reader >= ROLE_ADMIN;
}

const char *operation_error(Context *ctx, const Operation *operation, Role reader) {
    return operation->sealed_error && operation_shows_output(reader) ? sealed_to_text(ctx, operation->sealed_error)
                                                                     : operation->error;
}

const char *step_output_text(Context *ctx, const StepOutput *output, Role reader) {
    return operation_shows_output(reader) ? text_or(sealed_to_text(ctx, output->sealed), "") : NULL;
}
