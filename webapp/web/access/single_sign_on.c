// The operator's view of single sign-on: what to register at the provider, and which group gives which role.
#include "model/access/group_mapping.h"
#include "model/access/sso.h"
#include "web/access/fields.h"
#include "web/access/routes.h"
#include "web/access/ways_in.h"

#define PAGE_PATH "/single-sign-on"

static const Column COLUMNS[] = {
    {.label = "Group"},
    {.label = "Role"},
    {.label = "Project"},
    {.label = "People", .style = "number secondary"},
    {.label = "Actions", .style = "center"},
};

static const char *describe(Arena *arena, const GroupMapping *mapping) {
    return text_format(arena, "%s as %s%s%s", text_equal(mapping->group, "*") ? "everybody" : mapping->group,
                       role_name(mapping->role), mapping->project ? " of " : "", text_or(mapping->project, ""));
}

void page_show_single_sign_on(Request *request) {
    const Settings *settings = request->ctx->settings;
    View *view = frame_view(request, NAV_PEOPLE);
    view_set(view, "frame.manual", "/docs/single-sign-on");
    view_set(view, "issuer", settings->oidc_issuer);
    view_set(view, "client_id", settings->oidc_client_id);
    view_set(view, "groups_claim", settings->oidc_groups_claim);
    view_set(view, "redirect_uri", sso_redirect_uri(request->ctx));
    GroupMappingList mappings = group_mapping_list(request->ctx);
    FOR_EACH (mapping, mappings) {
        View *row = view_append(view, "mappings");
        view_set(row, "group", mapping->group);
        view_set_flag(row, "is_everybody", text_equal(mapping->group, "*"));
        view_set(row, "role", role_name(mapping->role));
        view_set(row, "project", mapping->project);
        view_set_int(row, "people", mapping->people);
        view_set(row, "description", describe(request->arena, mapping));
        view_format(row, "remove_url", PAGE_PATH "/mappings/%s/remove", DB_INT(mapping->id));
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    frame_send(request, "console/access/single_sign_on/mappings.cs", view);
}

void page_show_new_mapping(Request *request) {
    View *view = dialog_view(request, NAV_PEOPLE, PAGE_PATH);
    fields_add(request, view, &MAPPING_INPUT, NULL);
    View *roles = field_add_sent(request, view, "role");
    const char *chosen = text_or(form_raw(&request->form, "role"), role_name(ROLE_RESEARCHER));
    for (Role role = ROLE_VIEWER; role <= ROLE_OPERATOR; role++)
        view_set(field_add_choice(roles, role_name(role), text_equal(role_name(role), chosen)), "meaning",
                 role_meaning(role));
    View *choices = field_add_sent(request, view, "project");
    ProjectList projects = project_list(request->ctx, request->user);
    FOR_EACH (project, projects)
        field_add_choice(choices, project->name, text_equal(project->name, form_raw(&request->form, "project")));
    frame_send(request, "console/access/single_sign_on/add.cs", view);
}

void page_add_mapping(Request *request) {
    MappingRequest wanted = {0};
    input_read(request, &MAPPING_INPUT, &wanted);
    const GroupMapping *mapping = group_mapping_add(request->ctx, wanted.group, wanted.role, wanted.project);
    if (mapping)
        respond_notice(request, PAGE_PATH, "Mapped %s.", describe(request->arena, mapping));
    else
        page_show_new_mapping(request);
}

static bool remove_mapping(Request *request, const void *mapping, Revocation *revocation) {
    return group_mapping_remove(request->ctx, mapping, revocation);
}

void page_remove_mapping(Request *request) {
    const GroupMapping *mapping = group_mapping_find(request->ctx, request_id_parameter(request, "id"));
    if (!mapping)
        return;
    if (ways_in_submit(request, remove_mapping, mapping)) {
        // It may have been what made them an operator.
        bool may_return = !request->user->is_operator_by_group || mapping->project;
        respond_redirect(request, may_return ? PAGE_PATH : "/", "Removed the mapping.");
        return;
    }
    ways_in_confirm(
        request, NAV_PEOPLE, PAGE_PATH,
        &(Confirmation){.title = "Remove Mapping",
                        .question =
                            text_format(request->arena, "Stop admitting %s?", describe(request->arena, mapping)),
                        .effect = "They lose this role at once. Roles that were given by hand or by another "
                                  "mapping stay, and clusters run on.",
                        .button = "Remove"},
        remove_mapping, mapping);
}
