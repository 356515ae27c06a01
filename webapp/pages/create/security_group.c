#include "model/network/security_group.h"
#include "pages/create/section.h"

static void read_groups(CreateForm *form, const Form *sent) {
    form->wanted.security_groups = form_texts(form->request->arena, sent, "security_groups");
}

static void show_groups(const CreateForm *form, View *view) {
    SecurityGroupList groups = security_group_list(form->request->ctx, form->request->project->id);
    View *field = field_add(form->request, view, "security_groups", NULL);
    for (size_t i = 0; i < groups.count; i++) {
        const SecurityGroup *group = &groups.items[i];
        bool wanted =
            form->untouched ? text_equal(group->name, "ssh") : text_list_has(form->wanted.security_groups, group->name);
        View *choice = field_add_choice(field, group->name, wanted && group->allows_ssh);
        view_set(choice, "description", group->description);
        view_set_flag(choice, "disabled", !group->allows_ssh);
    }
}

const CreateSection security_group_section = {read_groups, show_groups};
