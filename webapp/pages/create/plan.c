#include <string.h>

#include "model/billing/credit.h"
#include "pages/create/section.h"
#include "pages/kit/present.h"

// Both tabs' cards are one group of radio buttons. No plan's name has a colon.
static const char RESERVED_PREFIX[] = "private:";

static const char *reserved_value(Arena *arena, const char *name) {
    return text_format(arena, "%s%s", RESERVED_PREFIX, name);
}

void offers_load(CreateForm *form) {
    Request *request = form->request;
    PlanList plans = plan_list(request->ctx);
    PrivateClusterList reservations = private_cluster_list(request->ctx, request->project->id);
    for (size_t i = 0; i < plans.count; i++) {
        const Plan *plan = &plans.items[i];
        *LIST_PUSH(request->arena, &form->offers) =
            (Offer){plan->name, plan, NULL, plan->obstacle ? 0 : plan->free_nodes};
        for (size_t r = 0; r < reservations.count; r++) {
            const PrivateCluster *reserved = &reservations.items[r];
            if (reserved->plan_id == plan->id)
                *LIST_PUSH(request->arena, &form->offers) =
                    (Offer){reserved_value(request->arena, reserved->name), plan, reserved,
                            plan->obstacle ? 0 : reserved->free_nodes};
        }
    }
}

const Offer *offer_chosen(const CreateForm *form) {
    const ClusterRequest *wanted = &form->wanted;
    const char *value =
        wanted->private_cluster ? reserved_value(form->request->arena, wanted->private_cluster) : wanted->plan;
    for (size_t i = 0; i < form->offers.count; i++)
        if (form->offers.items[i].free_nodes > 0 && text_equal(form->offers.items[i].value, value))
            return &form->offers.items[i];
    return NULL;
}

TextList offers_suiting(const CreateForm *form, OfferTest *suits, const void *thing) {
    TextList values = {0};
    for (size_t i = 0; i < form->offers.count; i++)
        if (suits(form->request->arena, &form->offers.items[i], thing))
            text_list_add(form->request->arena, &values, form->offers.items[i].value);
    return values;
}

bool offers_allow(const CreateForm *form, TextList suited) {
    const Offer *chosen = offer_chosen(form);
    return chosen ? text_list_has(suited, chosen->value) : suited.count > 0;
}

void offers_restrict(const CreateForm *form, View *choice, TextList suited) {
    view_set(choice, "offers", text_join(form->request->arena, suited, " "));
    view_set_flag(choice, "unsuited", !offers_allow(form, suited));
}

static void read_plan(CreateForm *form, const Form *sent) {
    Arena *arena = form->request->arena;
    const char *value = form_text(arena, sent, "plan");
    const char *tab = form_raw(sent, "plan_tab");
    bool reserved = text_starts_with(value, RESERVED_PREFIX);
    // Without JavaScript a card stays chosen behind the other tab, where nobody sees it.
    bool in_sight = !tab || reserved == text_equal(tab, "private");
    if (in_sight && reserved)
        form->wanted.private_cluster = value + strlen(RESERVED_PREFIX);
    else if (in_sight)
        form->wanted.plan = value;
    // What is no number counts as none, which the model refuses along with any other fault.
    if (!text_to_int(form_text(arena, sent, "workers"), INT64_MIN, INT64_MAX, &form->wanted.workers))
        form->wanted.workers = 0;
}

static void add_card(const CreateForm *form, View *tab, const Offer *offer, const char *currency) {
    Arena *arena = form->request->arena;
    View *card = field_add_choice(tab, offer->value, offer == offer_chosen(form));
    present_plan(arena, card, offer->plan);
    if (offer->reserved)
        view_set(card, "reserved", offer->reserved->name);
    else
        view_set(card, "price", money_format(arena, offer->plan->hourly_price, currency));
    view_set(card, "obstacle", offer->plan->obstacle);
    view_set_flag(card, "disabled", offer->free_nodes < 1);
    if (offer->free_nodes < 1)
        return;
    view_set(card, "free", text_count(arena, offer->free_nodes, "node"));
    view_set_int(card, "most", offer->free_nodes < WORKER_LIMIT ? offer->free_nodes : WORKER_LIMIT);
}

static void show_plan(const CreateForm *form, View *view) {
    Request *request = form->request;
    const char *currency = currency_get(request->ctx);
    View *field = field_add(request, view, "plan", NULL);
    view_set(field, "error", error_in_field(&request->ctx->error, "private_cluster"));
    view_set_flag(field, "on_private_tab",
                  form->wanted.private_cluster || text_equal(form_raw(&request->form, "plan_tab"), "private"));
    for (size_t i = 0; i < form->offers.count; i++) {
        const Offer *offer = &form->offers.items[i];
        add_card(form, view_child(field, offer->reserved ? "private" : "gpu"), offer, currency);
    }
    const char *typed = form_raw(&request->form, "workers");
    View *workers = field_add(request, view, "workers", typed);
    if (!typed)
        view_set_int(workers, "value", form->wanted.workers > 0 ? form->wanted.workers : 1);
}

const CreateSection plan_section = {read_plan, show_plan};
