#include "model/volumes/volume.h"
#include "pages/create/section.h"

static const char *path_field_name(Arena *arena, const char *volume) {
    return text_format(arena, "mount_path.%s", volume);
}

static void read_storage(CreateForm *form, const Form *sent) {
    Arena *arena = form->request->arena;
    TextList names = form_texts(arena, sent, "volumes");
    for (size_t i = 0; i < names.count; i++) {
        const char *path = form_text(arena, sent, path_field_name(arena, names.items[i]));
        *LIST_PUSH(arena, &form->wanted.volumes) = (MountRequest){names.items[i], path};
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
    for (size_t i = 0; i < volumes.count; i++)
        add_volume(form, field, &volumes.items[i], form->untouched && volumes.count == 1);
    // A volume that was refused may no longer have a row, so its fault goes under the list.
    for (size_t i = 0; i < form->wanted.volumes.count; i++)
        view_set(field, "error", mount_fault(form, i, "name"));
}

const CreateSection storage_section = {read_storage, show_storage};
