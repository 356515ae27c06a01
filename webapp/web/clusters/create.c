#include "model/clusters/cluster_clone.h"
#include "model/clusters/user_script.h"
#include "web/clusters/create_form.h"
#include "web/clusters/fields.h"
#include "web/clusters/routes.h"
#include "web/kit/kit.h"

static const CreateSection *const SECTIONS[] = {
    &name_section,    &image_section,          &plan_section,      &pricing_section, &access_section,
    &storage_section, &security_group_section, &lifecycle_section, &slurm_section,
};

static CreateForm start_form(Request *request) {
    CreateForm form = {.request = request, .keys = ssh_key_list(request->ctx, request->project->id)};
    offers_load(&form);
    return form;
}

static View *form_view(const CreateForm *form) {
    Request *request = form->request;
    View *view = frame_view(request, NAV_CLUSTERS);
    view_set(view, "url", url_in_project(request, "/create-cluster"));
    view_set(view, "project_url", url_in_project(request, "%s", ""));
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        SECTIONS[i]->show(form, view);
    if (text_equal(form->wanted.auto_repair, "ask") || text_equal(form->wanted.auto_repair, "off"))
        view_set(view, "auto_repair", form->wanted.auto_repair);
    view_set(view, "frame.manual", "/docs/creating-a-cluster");
    return view;
}

static void send_form(const CreateForm *form) {
    frame_send(form->request, "console/clusters/create/form.cs", form_view(form));
}

// The query may choose the plan, workers and term. That is also how the page asks for a new total.
void page_show_create_form(Request *request) {
    CreateForm form = start_form(request);
    form.untouched = true;
    plan_section.read(&form, &request->query);
    form.wanted.term = form_text(request->arena, &request->query, "term");
    const char *workers = form_raw(&request->query, "workers");
    form.wanted.workers = workers ? 0 : 1;
    text_to_int(workers, 1, INT64_MAX, &form.wanted.workers);
    send_form(&form);
}

void page_show_clone(Request *request) {
    const ClusterClone *clone = cluster_clone(request->ctx, request->project, request->cluster);
    if (!clone)
        return;
    CreateForm form = start_form(request);
    form.wanted = clone->request;
    View *view = form_view(&form);
    view_set(view, "clone.source", request->cluster->name);
    view_set_texts(view, "clone.notes", clone->notes);
    frame_send(request, "console/clusters/create/form.cs", view);
}

static void create(CreateForm *form) {
    Request *request = form->request;
    // A key that was pasted but not yet added is meant for this cluster. A refusal rolls it back with the rest.
    if (access_has_new_key(form) && !access_add_new_key(form)) {
        send_form(form);
        return;
    }
    if (form->upload_fault)
        fail_field(request->ctx, "lifecycle_file", "%s", form->upload_fault);
    Id operation_id = 0;
    const Cluster *cluster = cluster_create(request->ctx, request->project, &form->wanted, &operation_id);
    if (cluster)
        respond_redirect(request, cluster_url(request->arena, request->project, cluster, "/details"), NULL);
    else
        send_form(form);
}

// Buttons inside a section submit the whole form with an `intent`, and get it back with nothing lost.
void page_submit_create_form(Request *request) {
    CreateForm form = start_form(request);
    const char *intent = form_raw(&request->form, "intent");
    input_read(request, &CLUSTER_INPUT, &form.wanted);
    // The model judges the fields, and only once the form is finished: a fault now would stop a key from being added.
    error_take(request->ctx);
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        if (SECTIONS[i]->read)
            SECTIONS[i]->read(&form, &request->form);
    if (text_is_empty(intent)) {
        create(&form);
        return;
    }
    if (text_equal(intent, "add-key") && access_add_new_key(&form)) {
        form.key_added = true;
        form.keys = ssh_key_list(request->ctx, request->project->id);
    }
    if (text_equal(intent, "load-script"))
        user_script_check(request->ctx, "lifecycle_script", form.wanted.lifecycle_script);
    send_form(&form);
}
