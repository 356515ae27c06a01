// The create form's sections that depend on the chosen plan.
#include <string.h>

#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "model/catalog/image.h"
#include "model/containers/image_containers.h"
#include "model/machines/machine_tenants.h"
#include "model/volumes/volume.h"
#include "web/catalog/image_view.h"
#include "web/clusters/create_form.h"
#include "web/kit/kit.h"

// Both tabs' cards are one group of radio buttons. No plan's name has a colon.
static const char RESERVED_PREFIX[] = "private:";

static const char *reserved_value(Arena *arena, const char *name) {
    return text_format(arena, "%s%s", RESERVED_PREFIX, name);
}

void offers_load(CreateForm *form) {
    Request *request = form->request;
    PlanList plans = tenants_plans_for(request->ctx, request->project->id);
    PrivateClusterList reservations = private_cluster_list(request->ctx, request->project->id);
    FOR_EACH (plan, plans) {
        *LIST_PUSH(request->arena, &form->offers) =
            (Offer){plan->name, plan, NULL, plan->obstacle ? 0 : plan->free_nodes};
        FOR_EACH (reserved, reservations)
            if (reserved->plan_id == plan->id)
                *LIST_PUSH(request->arena, &form->offers) =
                    (Offer){reserved_value(request->arena, reserved->name), plan, reserved,
                            plan->obstacle ? 0 : reserved->free_nodes};
    }
}

// The card that is wanted and has room; NULL where there is none.
static const Offer *offer_chosen(const CreateForm *form) {
    const ClusterRequest *wanted = &form->wanted;
    const char *value =
        wanted->private_cluster ? reserved_value(form->request->arena, wanted->private_cluster) : wanted->plan;
    FOR_EACH (offer, form->offers)
        if (offer->free_nodes > 0 && text_equal(offer->value, value))
            return offer;
    return NULL;
}

// The values of the cards that a thing (an image, a term, a volume) suits.
static TextList offers_suiting(const CreateForm *form, OfferTest *suits, const void *thing) {
    TextList values = {0};
    FOR_EACH (offer, form->offers)
        if (suits(form->request->arena, offer, thing))
            text_list_add(form->request->arena, &values, offer->value);
    return values;
}

// Whether a choice that suits these cards can be made, given the card that is chosen.
static bool offers_allow(const CreateForm *form, TextList suited) {
    const Offer *chosen = offer_chosen(form);
    return chosen ? text_list_has(suited, chosen->value) : suited.count > 0;
}

// Sets what the macro `for_offers` needs to show a choice only with these cards.
static void offers_restrict(const CreateForm *form, View *choice, TextList suited) {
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
    form->wanted.private_cluster = in_sight && reserved ? value + strlen(RESERVED_PREFIX) : NULL;
    form->wanted.plan = in_sight && !reserved ? value : NULL;
}

static void add_card(const CreateForm *form, View *tab, const Offer *offer, const char *currency) {
    Arena *arena = form->request->arena;
    View *card = field_add_choice(tab, offer->value, offer == offer_chosen(form));
    present_plan(arena, card, offer->plan);
    cluster_preview_purchase(form->request->ctx, offer->plan, offer->reserved != NULL);
    if (offer->reserved)
        view_set(card, "reserved", offer->reserved->name);
    else
        view_set(card, "price", money_format(arena, offer->plan->hourly_price, currency));
    view_set(card, "obstacle", offer->plan->obstacle);
    if (!offer->reserved || offer->reserved->missing_nodes)
        view_set(card, "withheld", offer->plan->withheld);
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
    FOR_EACH (offer, form->offers)
        add_card(form, view_child(field, offer->reserved ? "private" : "gpu"), offer, currency);
    const char *typed = form_raw(&request->form, "workers");
    View *workers = field_add(request, view, "workers", typed);
    if (!typed)
        view_set_int(workers, "value", form->wanted.workers > 0 ? form->wanted.workers : 1);
}

const CreateSection plan_section = {read_plan, show_plan};

static bool runs_image(Arena *arena, const Offer *offer, const void *image) {
    return !image_obstacle(arena, image, offer->plan);
}

// The wanted image where it can be chosen, or else the surest that can.
static const Image *image_chosen(const CreateForm *form, ImageList images) {
    const Offer *offer = offer_chosen(form);
    const Image *chosen = NULL;
    FOR_EACH (image, images) {
        if (!offers_allow(form, offers_suiting(form, runs_image, image)))
            continue;
        if (text_equal(image->name, form->wanted.image))
            return image;
        if (image_is_surer(image, chosen, offer ? offer->plan : NULL))
            chosen = image;
    }
    return chosen;
}

static bool runs_family(Arena *arena, const Offer *offer, const void *family) {
    const ImageList *versions = family;
    FOR_EACH (version, *versions)
        if (runs_image(arena, offer, version))
            return true;
    return false;
}

// The surest first, since a browser takes the first version when the family or the plan changes.
static ImageList by_sureness(Arena *arena, ImageList versions) {
    ImageList sorted = {0};
    FOR_EACH (version, versions) {
        Image *place = LIST_PUSH(arena, &sorted);
        for (; place > sorted.items && image_is_surer(version, place - 1, NULL); place--)
            *place = place[-1];
        *place = *version;
    }
    return sorted;
}

static void add_family(const CreateForm *form, View *field, ImageList versions, const Image *chosen) {
    TextList suited = offers_suiting(form, runs_family, &versions);
    if (!suited.count)
        return;
    View *family = view_append(field, "families");
    view_set(family, "value", versions.items->family);
    view_set(family, "title", versions.items->family_title);
    view_set(family, "description", versions.items->family_description);
    offers_restrict(form, family, suited);
    versions = by_sureness(form->request->arena, versions);
    FOR_EACH (image, versions) {
        bool is_chosen = chosen && image->id == chosen->id;
        suited = offers_suiting(form, runs_image, image);
        if (!suited.count)
            continue;
        View *version = field_add_choice(family, image->name, is_chosen);
        image_view_fill(form->request->ctx, version, image, NULL);
        view_set_flag(version, "untested", image->untested || !image->worked_on.count);
        view_set(version, "notes", image->notes);
        view_set(version, "caches", image_containers_in_words(form->request->arena, image));
        view_set_flag(family, "chosen", is_chosen);
        offers_restrict(form, version, suited);
    }
}

static void show_image(const CreateForm *form, View *view) {
    ImageList images = image_list(form->request->ctx);
    const Image *chosen = image_chosen(form, images);
    field_add(form->request, view, "packages", text_join(form->request->arena, form->wanted.packages, " "));
    View *field = field_add(form->request, view, "image", NULL);
    for (size_t start = 0, end = 0; start < images.count; start = end) {
        while (end < images.count && text_equal(images.items[end].family, images.items[start].family))
            end++;
        add_family(form, field, (ImageList){.items = images.items + start, .count = end - start}, chosen);
    }
}

const CreateSection image_section = {NULL, show_image};

static bool has_term(Arena *arena, const Offer *offer, const void *term) {
    (void)arena;
    return !offer->reserved && plan_offers_term(offer->plan, ((const Term *)term)->months);
}

// Gives the term that shows as chosen.
static const Term *add_terms(const CreateForm *form, View *field) {
    const Term *chosen = NULL;
    for (size_t i = 0; i < TERM_COUNT; i++) {
        const Term *term = &TERMS[i];
        TextList suited = offers_suiting(form, has_term, term);
        if (!suited.count)
            continue;
        if (text_equal(term->name, form->wanted.term) && offers_allow(form, suited))
            chosen = term;
        View *choice = field_add_choice(field, term->name, chosen == term);
        view_set(choice, "label", term->label);
        view_set_int(choice, "savings", term->savings);
        offers_restrict(form, choice, suited);
    }
    view_set_flag(field, "on_demand", !chosen);
    return chosen;
}

static void add_quote(const CreateForm *form, View *total, const Plan *plan, const Term *term) {
    Context *ctx = form->request->ctx;
    Quote quote = term_quote(plan->hourly_price, form->wanted.workers, term, ctx->now);
    Credit credit = credit_of(ctx, form->request->project->id);
    view_set(total, "workers", text_count(ctx->arena, form->wanted.workers, "worker"));
    view_set(total, "node_hourly", money_format(ctx->arena, quote.node_hourly, credit.currency));
    view_set(total, "hourly", money_format(ctx->arena, quote.hourly, credit.currency));
    view_set(total, "due", money_format(ctx->arena, quote.due, credit.currency));
    view_set_int(total, "hours", quote.hours);
    view_set_time(total, "ends_at", quote.ends_at);
    view_set(total, "available", money_format(ctx->arena, credit.available, credit.currency));
    view_set_flag(total, "short", quote.due > 0 && quote.due > credit.available);
}

static void show_pricing(const CreateForm *form, View *view) {
    const Term *term = add_terms(form, field_add(form->request, view, "term", NULL));
    View *total = view_child(view, "total");
    view_set(total, "error", error_in_field(&form->request->ctx->error, "credit"));
    const Offer *offer = offer_chosen(form);
    if (offer && offer->reserved)
        view_set(total, "reserved", offer->reserved->name);
    else if (offer && form->wanted.workers >= 1 && form->wanted.workers <= WORKER_LIMIT)
        add_quote(form, total, offer->plan, term);
}

const CreateSection pricing_section = {NULL, show_pricing};

static const char *path_field_name(Arena *arena, const char *volume) {
    return text_format(arena, "mount_path.%s", volume);
}

static void read_storage(CreateForm *form, const Form *sent) {
    Arena *arena = form->request->arena;
    TextList names = form_texts(arena, sent, "volumes");
    FOR_EACH_TEXT (name, names) {
        const char *path = form_text(arena, sent, path_field_name(arena, name));
        *LIST_PUSH(arena, &form->wanted.volumes) = (MountRequest){name, path};
    }
}

static const char *mount_fault(const CreateForm *form, size_t index, const char *part) {
    Context *ctx = form->request->ctx;
    return error_in_field(&ctx->error, text_format(ctx->arena, "volumes[%zu].%s", index, part));
}

static bool can_mount(Arena *arena, const Offer *offer, const void *volume) {
    return !volume_obstacle(arena, volume, offer->plan);
}

// The number of wanted volumes, where this is none of them.
static size_t place_among_wanted(const CreateForm *form, const Volume *volume) {
    size_t index = 0;
    while (index < form->wanted.volumes.count && !text_equal(form->wanted.volumes.items[index].name, volume->name))
        index++;
    return index;
}

static void add_path(const CreateForm *form, View *choice, const Volume *volume) {
    Request *request = form->request;
    size_t index = place_among_wanted(form, volume);
    const char *name = path_field_name(request->arena, volume->name);
    const char *path = form_raw(&request->form, name);
    if (!path)
        path = index < form->wanted.volumes.count ? form->wanted.volumes.items[index].mount_path
                                                  : text_format(request->arena, "/%s", volume->name);
    field_fill(view_child(choice, "path"), name, path, mount_fault(form, index, "mount_path"));
}

static void add_volume(const CreateForm *form, View *field, const Volume *volume, bool preselected) {
    TextList suited = offers_suiting(form, can_mount, volume);
    if (!suited.count)
        return;
    bool wanted = preselected || place_among_wanted(form, volume) < form->wanted.volumes.count;
    View *choice = field_add_choice(field, volume->name, wanted);
    view_set(choice, "kind", volume_kind_label(volume->kind));
    view_set(choice, "site", volume->site);
    view_set_flag(choice, "read_only", volume_is_read_only(volume));
    offers_restrict(form, choice, suited);
    add_path(form, choice, volume);
}

static void show_storage(const CreateForm *form, View *view) {
    VolumeList volumes = volume_list(form->request->ctx, form->request->project->id);
    View *field = field_add(form->request, view, "volumes", NULL);
    FOR_EACH (volume, volumes)
        add_volume(form, field, volume, form->untouched && volumes.count == 1);
    // A volume that was refused may no longer have a row, so its fault goes under the list.
    for (size_t i = 0; i < form->wanted.volumes.count; i++)
        view_set(field, "error", mount_fault(form, i, "name"));
}

const CreateSection storage_section = {read_storage, show_storage};
