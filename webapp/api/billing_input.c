#include "api/billing_input.h"

#include "model/money.h"
#include "model/name.h"

const char *input_decimal(Input *input, const char *key) {
    const json_t *value = json_object_get(input->object, key);
    if (!json_is_number(value))
        return input_text(input, key);
    text_list_add(input->ctx->arena, &input->read, key);
    return money_text_in_json(input->ctx->arena, value);
}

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
