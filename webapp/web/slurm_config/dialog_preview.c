#include "web/slurm_config/dialog_preview.h"

#include "web/clusters/actions.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/slurm_config/editor.h"

SlurmChange slurm_dialog_begin(Request *request) {
    const ConfigVersion *current = config_history_current(request->ctx, request->cluster->id);
    SlurmChange change = {.config = {.partitions = current->config.partitions, .has_partitions = true},
                          .now = text_equal(form_raw(&request->form, "when"), "now"),
                          .if_busy = form_raw(&request->form, "if_busy")};
    if (!text_to_int(form_raw(&request->form, "base_version"), 0, INT32_MAX, &change.base_version))
        change.base_version = current->number;
    return change;
}

void slurm_dialog_put_partition(Request *request, SlurmChange *change, size_t index, const Partition *partition) {
    PartitionList *partitions = &change->config.partitions;
    for (size_t i = 0; i < partitions->count && partition->is_default; i++)
        partitions->items[i].is_default = false;
    *(index < partitions->count ? &partitions->items[index] : LIST_PUSH(request->arena, partitions)) = *partition;
}

enum {
    PREVIEW_JOB_LIMIT = 20
};

static bool is_confirmed(const Request *request) {
    return text_equal(form_raw(&request->form, "intent"), "apply");
}

bool slurm_dialog_is_submitted(const Request *request) {
    return !request_is_read(request) && (is_confirmed(request) || text_is_empty(form_raw(&request->form, "intent")));
}

static void add_leaving(Request *request, View *shown, const SlurmPreview *preview) {
    Arena *arena = request->arena;
    view_set(shown, "leaving", text_join(arena, preview->leaving, ", "));
    view_set(shown, "running", text_count(arena, preview->running_jobs, "running job"));
    view_set(shown, "queued", text_count(arena, preview->queued_jobs, "queued job"));
    snapshot_add(request, shown, "data", SOURCE_CONTROLLER);
    for (size_t i = 0; i < preview->jobs.count && i < PREVIEW_JOB_LIMIT; i++) {
        View *job = view_append(shown, "jobs");
        view_set(job, "id", preview->jobs.items[i].id);
        view_set(job, "name", preview->jobs.items[i].name);
        view_set(job, "user", preview->jobs.items[i].user);
    }
    if (preview->running_jobs > PREVIEW_JOB_LIMIT)
        view_set_int(shown, "more_jobs", preview->running_jobs - PREVIEW_JOB_LIMIT);
}

static void add_preview(Request *request, View *view, const SlurmPreview *preview) {
    View *shown = view_child(view, "preview");
    view_set_flag(shown, "shown", true);
    slurm_diffs_add(shown, preview->diff);
    view_set_texts(shown, "effects", preview->effects);
    view_set_texts(shown, "warnings", preview->warnings);
    view_set_flag(shown, "may_end_jobs", preview->may_end_jobs);
    view_set(shown, "on_trial", text_join(request->arena, preview->trials.on_workers, ", "));
    if (preview->leaving.count)
        add_leaving(request, shown, preview);
}

View *slurm_dialog_view(Request *request, const SlurmChange *change, bool wants_preview) {
    Context *ctx = request->ctx;
    const SlurmPreview *preview = NULL;
    Id operation_id = 0;
    if (is_confirmed(request))
        preview = slurm_change_submit(ctx, request->project, request->cluster, change, &operation_id);
    if (preview && !failed(ctx)) {
        action_finish(request, NULL);
        return NULL;
    }
    if (wants_preview && !failed(ctx))
        preview = slurm_change_preview(ctx, request->project, request->cluster, change);
    // A page that only asks is not refused; it says why the change cannot be made.
    const char *obstacle =
        request_is_read(request) && failed(ctx) && !failed_fatally(ctx) ? error_take(ctx).message : NULL;
    View *view = action_dialog_view(request, action_named("configure"));
    if (!view)
        return NULL;
    if (obstacle)
        view_set(view, "dialog.obstacle", obstacle);
    if (preview)
        add_preview(request, view, preview);
    // Once its author has been told of a conflict, the form is based on the newer version, and the preview shows that.
    bool was_told = ctx->error.kind == ERROR_CONFLICT;
    view_set_int(view, "base_version",
                 was_told ? config_history_current(ctx, request->cluster->id)->number : change->base_version);
    view_set(view, "history_url", url_in_cluster(request, "/configuration"));
    return view;
}
