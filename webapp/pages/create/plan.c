#include "pages/create/section.h"
#include "pages/kit/present.h"

static void read_plan(CreateForm *form, const Form *sent) {
    Arena *arena = form->request->arena;
    form->wanted.plan = form_text(arena, sent, "plan");
    // What is no number counts as none, which the model refuses along with any other fault.
    if (!text_to_int(form_text(arena, sent, "workers"), INT64_MIN, INT64_MAX, &form->wanted.workers))
        form->wanted.workers = 0;
}

static void add_card(const CreateForm *form, View *field, const Plan *plan) {
    Arena *arena = form->request->arena;
    bool available = plan->free_nodes > 0;
    View *card = field_add_choice(field, plan->name, available && text_equal(plan->name, form->wanted.plan));
    present_plan(arena, card, plan);
    view_set_flag(card, "disabled", !available);
    if (!available)
        return;
    view_set(card, "free", text_count(arena, plan->free_nodes, "node"));
    view_set_int(card, "most", plan->free_nodes < WORKER_LIMIT ? plan->free_nodes : WORKER_LIMIT);
}

static void show_plan(const CreateForm *form, View *view) {
    Request *request = form->request;
    View *field = field_add(request, view, "plan", NULL);
    for (size_t i = 0; i < form->plans.count; i++)
        add_card(form, field, &form->plans.items[i]);
    field_add(request, view, "workers", form->untouched ? "1" : form_raw(&request->form, "workers"));
}

const CreateSection plan_section = {read_plan, show_plan};
