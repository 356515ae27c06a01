#include "pages/create/section.h"
#include "pages/kit/frame.h"
#include "pages/tables.h"

static const CreateSection *const SECTIONS[] = {
    &name_section, &image_section, &plan_section, &access_section, &storage_section, &security_group_section,
};

static CreateForm start_form(Request *request) {
    return (CreateForm){
        .request = request,
        .untouched = request_is_read(request),
        .plans = plan_list(request->ctx),
        .keys = ssh_key_list(request->ctx, request->project->id),
    };
}

static void send_form(const CreateForm *form) {
    Request *request = form->request;
    View *view = frame_view(request, NAV_CLUSTERS);
    view_set(view, "url", request->path);
    view_set(view, "list_url", project_url(request->arena, request->project, "/clusters"));
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        SECTIONS[i]->show(form, view);
    frame_send(request, "console/create/form.cs", view);
}

static void show_form(Request *request) {
    CreateForm form = start_form(request);
    send_form(&form);
}

static void create(CreateForm *form) {
    Request *request = form->request;
    // A key that was pasted but not yet added is meant for this cluster. A refusal rolls it back with the rest.
    if (access_has_new_key(form) && !access_add_new_key(form)) {
        send_form(form);
        return;
    }
    Id operation_id = 0;
    const Cluster *cluster = cluster_create(request->ctx, request->project, &form->wanted, &operation_id);
    if (cluster)
        respond_redirect(request, cluster_url(request->arena, request->project, cluster, "/details"), NULL);
    else
        send_form(form);
}

// Buttons inside a section submit the whole form with an `intent`, and get it back with nothing lost.
static void submit_form(Request *request) {
    CreateForm form = start_form(request);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        SECTIONS[i]->read(&form, &request->form);
    const char *intent = form_raw(&request->form, "intent");
    if (text_is_empty(intent)) {
        create(&form);
        return;
    }
    if (text_equal(intent, "add-key") && access_add_new_key(&form)) {
        form.key_added = true;
        form.keys = ssh_key_list(request->ctx, request->project->id);
    }
    send_form(&form);
}

const Route create_form_routes[] = {
    {"GET", PROJECT_PATH "/create-cluster", show_form, ACCESS_ADMIN, 0},
    {"POST", PROJECT_PATH "/create-cluster", submit_form, ACCESS_ADMIN, 0},
    {0},
};
