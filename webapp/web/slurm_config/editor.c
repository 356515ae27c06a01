#include "web/slurm_config/editor.h"

#include "model/clusters/cluster_release.h"
#include "model/clusters/user_script.h"
#include "web/kit/kit.h"

#define MANUALS "https://slurm.schedmd.com"

SlurmConfig slurm_fields_read(const Request *request, const char *prefix) {
    SlurmConfig config = {0};
    input_read_group(request, &SLURM_TEXTS_INPUT, prefix, &config);
    return config;
}

static const char *tab_of(const Request *request, const char *wanted) {
    const Error *error = &request->ctx->error;
    for (size_t i = 0; i < error->fields.count; i++) {
        const char *field = error->fields.items[i].field;
        if (text_ends_with(field, "extra_conf"))
            return "conf";
        if (text_starts_with(field, "partitions"))
            return "partitions";
        if (text_ends_with(field, "_prolog") || text_ends_with(field, "_epilog"))
            return "scripts";
    }
    const char *tab = text_or(wanted, form_raw(&request->form, "slurm_tab"));
    return text_equal(tab, "partitions") || text_equal(tab, "scripts") ? tab : "conf";
}

static void set_manual(Request *request, View *slurm, Id image_id) {
    const Image *image = NULL;
    if (request->cluster && request->cluster->image_id == image_id)
        image = image_of_cluster(request->ctx, request->cluster);
    else if (image_id)
        image = image_get(request->ctx, image_id);
    if (image)
        view_format(slurm, "manual_url", MANUALS "/archive/slurm-%s-latest/slurm.conf.html",
                    url_encode(request->arena, image->slurm_version));
    else
        view_set(slurm, "manual_url", MANUALS "/slurm.conf.html");
}

static void fill(Request *request, View *field, const char *prefix, const char *key, const char *text) {
    const char *name = text_format(request->arena, "%s%s", prefix, key);
    field_fill(field, name, text, error_in_field(&request->ctx->error, name));
}

View *slurm_fields_add(Request *request, View *view, const char *prefix, const SlurmConfig *config, const char *tab,
                       Id image_id) {
    View *slurm = view_child(view, "slurm");
    fill(request, view_child(slurm, "extra_conf"), prefix, "extra_conf", config->extra_conf);
    view_set_int(slurm, "extra_conf.limit_kib", CONF_TEXT_KIB);
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++) {
        View *script = view_append(slurm, "scripts");
        fill(request, script, prefix, JOB_SCRIPTS[i].name, config->scripts[i]);
        view_set_int(script, "limit_kib", USER_SCRIPT_KIB);
        view_set(script, "label", JOB_SCRIPTS[i].label);
        view_set(script, "when", JOB_SCRIPTS[i].when);
    }
    view_set(slurm, "tab", tab_of(request, tab));
    set_manual(request, slurm, image_id);
    return slurm;
}

void slurm_diffs_add(View *view, ConfigDiffList diffs) {
    FOR_EACH (diff, diffs) {
        View *part = view_append(view, "diffs");
        view_set(part, "label", diff->label);
        for (size_t n = 0; n < diff->lines.count; n++) {
            const char *text = diff->lines.items[n];
            View *line = view_append(part, "lines");
            view_set(line, "text", text);
            view_set_flag(line, "added", *text == '+');
            view_set_flag(line, "removed", *text == '-');
        }
    }
}
