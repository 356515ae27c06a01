#include "api/billing_input.h"

#include "model/kit/name.h"

const Project *input_project(Input *input, const User *user) {
    Context *ctx = input->ctx;
    const char *name = input_text(input, "project");
    ProjectList projects = project_list(ctx, user);
    for (size_t i = 0; i < projects.count; i++)
        if (text_equal(projects.items[i].name, name))
            return &projects.items[i];
    if (text_is_empty(name))
        fail_field(ctx, "project", "Project is required");
    else
        fail_field(ctx, "project", "There is no project named %s", name_quote(ctx->arena, name));
    return NULL;
}
