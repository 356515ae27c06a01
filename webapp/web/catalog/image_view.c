#include "web/catalog/image_view.h"

#include "model/catalog/slurm_support.h"

void image_view_fill(Context *ctx, View *view, const Image *image, const char *provider) {
    Arena *arena = ctx->arena;
    TextList providers = provider ? text_words(arena, provider) : image->providers;
    TextList releases = {0};
    TextList others = {0};
    TextList notes = {0};
    FOR_EACH_TEXT (each, providers) {
        const Image *there = image_on(arena, image, each);
        if (!text_equal(there->slurm_version, image->declared_slurm_version))
            text_list_format(arena, &others, "%s last got %s",
                             text_equal(each, "local") ? "local nodes" : "registered machines", there->found_slurm);
        if (text_list_has(releases, there->slurm_version))
            continue;
        text_list_add(arena, &releases, there->slurm_version);
        const char *note = slurm_support_note(arena, there->slurm_version, ctx->now);
        if (note)
            text_list_format(arena, &notes, "%s.", note);
    }
    view_set(view, "slurm", text_join(arena, releases, " or "));
    view_set(view, "past_support", text_or(text_join(arena, notes, " "), NULL));
    if (others.count)
        view_format(view, "other_slurm", "It declares Slurm %s, but %s.", image->declared_slurm_version,
                    text_join(arena, others, ", and "));
    if (image_lack(arena, image))
        view_format(view, "lack", "%s.", image_lack(arena, image));
    view_set_flag(view, "latest", image->latest);
    view_set_flag(view, "opt_in", image->opt_in);
}
