#include "model/catalog/image.h"
#include "pages/create/section.h"

static void read_image(CreateForm *form, const Form *sent) {
    form->wanted.image = form_text(form->request->arena, sent, "image");
}

static bool runs_image(Arena *arena, const Offer *offer, const void *image) {
    return !image_obstacle(arena, image, offer->plan);
}

// The wanted image where it can be chosen, or else the first that can.
static const Image *image_chosen(const CreateForm *form, ImageList images) {
    const Image *chosen = NULL;
    for (size_t i = 0; i < images.count; i++) {
        const Image *image = &images.items[i];
        if (offers_allow(form, offers_suiting(form, runs_image, image)) &&
            (!chosen || text_equal(image->name, form->wanted.image)))
            chosen = image;
    }
    return chosen;
}

static bool runs_family(Arena *arena, const Offer *offer, const void *family) {
    const ImageList *versions = family;
    for (size_t i = 0; i < versions->count; i++)
        if (runs_image(arena, offer, &versions->items[i]))
            return true;
    return false;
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
    for (size_t i = 0; i < versions.count; i++) {
        const Image *image = &versions.items[i];
        suited = offers_suiting(form, runs_image, image);
        if (!suited.count)
            continue;
        View *version = field_add_choice(family, image->name, image == chosen);
        view_set_flag(version, "latest", image->latest);
        view_set_flag(version, "untested", image->untested);
        view_set(version, "notes", image->notes);
        view_set_flag(family, "chosen", image == chosen);
        offers_restrict(form, version, suited);
    }
}

static void show_image(const CreateForm *form, View *view) {
    ImageList images = image_list(form->request->ctx);
    const Image *chosen = image_chosen(form, images);
    View *field = field_add(form->request, view, "image", NULL);
    for (size_t start = 0, end = 0; start < images.count; start = end) {
        while (end < images.count && text_equal(images.items[end].family, images.items[start].family))
            end++;
        add_family(form, field, (ImageList){.items = images.items + start, .count = end - start}, chosen);
    }
}

const CreateSection image_section = {read_image, show_image};
