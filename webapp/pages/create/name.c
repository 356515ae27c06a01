#include "model/kit/name.h"
#include "pages/create/section.h"

static void read_name(CreateForm *form, const Form *sent) {
    form->wanted.name = form_text(form->request->arena, sent, "name");
}

static void show_name(const CreateForm *form, View *view) {
    const char *name = form->untouched ? cluster_suggest_name(form->request->ctx) : form->wanted.name;
    view_set_int(field_add(form->request, view, "name", name), "limit", NAME_LIMIT);
}

const CreateSection name_section = {read_name, show_name};
