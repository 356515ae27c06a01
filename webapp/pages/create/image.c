#include "model/image.h"
#include "pages/create/section.h"

static void read_image(CreateForm *form, const Form *sent) {
    form->wanted.image = form_text(form->request->arena, sent, "image");
}

static View *add_family(View *field, const Image *image) {
    View *family = view_append(field, "families");
    view_set(family, "value", image->family);
    view_set(family, "title", image->family_title);
    view_set(family, "description", image->family_description);
    return family;
}

static void show_image(const CreateForm *form, View *view) {
    ImageList images = image_list(form->request->ctx);
    View *field = field_add(form->request, view, "image", NULL);
    View *family = NULL;
    for (size_t i = 0; i < images.count; i++) {
        const Image *image = &images.items[i];
        if (i == 0 || !text_equal(image->family, images.items[i - 1].family))
            family = add_family(field, image);
        bool chosen = text_is_empty(form->wanted.image) ? i == 0 : text_equal(image->name, form->wanted.image);
        view_set_flag(field_add_choice(family, image->name, chosen), "latest", image->latest);
        view_set_flag(family, "chosen", chosen);
    }
}

const CreateSection image_section = {read_image, show_image};
