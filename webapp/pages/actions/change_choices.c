#include "pages/actions/change_choices.h"

#include "model/access/ssh_key.h"
#include "model/monitoring/watch.h"
#include "model/nodes/worker.h"
#include "pages/cluster/snapshot_view.h"

void choices_add_keys(Request *request, View *view, const ChangeRequest *wanted) {
    SshKeyList keys = ssh_key_list(request->ctx, request->project->id);
    View *field = field_add(request, view, "ssh_keys", NULL);
    for (size_t i = 0; i < keys.count; i++) {
        const SshKey *key = &keys.items[i];
        View *choice = field_add_choice(field, key->name, text_list_has(wanted->ssh_keys, key->name));
        view_set(choice, "fingerprint", key->fingerprint);
        view_set(choice, "owner", key->owner);
    }
    view_set(view, "keys_url", project_url(request->arena, request->project, "/ssh-keys"));
}

void choices_add_images(Request *request, View *view, const ChangeRequest *wanted) {
    Context *ctx = request->ctx;
    const Plan *plan = plan_get(ctx, request->cluster->plan_id);
    ImageList images = image_list(ctx);
    View *field = field_add(request, view, "image", NULL);
    const Image *current = image_get(ctx, request->cluster->image_id);
    const char *chosen = wanted->image;
    bool is_possible = false;
    for (size_t i = 0; plan && i < images.count; i++) {
        const Image *image = &images.items[i];
        if (image_obstacle(ctx->arena, image, plan))
            continue;
        const char *obstacle = change_image_obstacle(ctx, request->cluster, image);
        is_possible = is_possible || !obstacle;
        // Another family is never chosen unasked.
        if (!obstacle && current && text_equal(image->family, current->family))
            chosen = text_or(chosen, image->name);
        View *choice = field_add_choice(field, image->name, !obstacle && text_equal(image->name, chosen));
        view_set(choice, "family", image->family_title);
        view_set(choice, "obstacle", obstacle);
        view_set_flag(choice, "disabled", obstacle != NULL);
        view_set_flag(choice, "latest", image->latest);
        view_set_flag(choice, "current", image->id == request->cluster->image_id);
        view_set_flag(choice, "untested", image->untested);
    }
    view_set(view, "backlog", change_image_backlog(ctx, request->cluster->id));
    if (is_possible || action_refusal(ctx, ACTION_UPDATE_IMAGE, request->cluster))
        return;
    view_set(view, "dialog.obstacle", "There is no version that this cluster can go to.");
    view_set_flag(view, "dialog.blocked", true);
}

void choices_add_size(Request *request, View *view, const ChangeRequest *wanted) {
    const Cluster *cluster = request->cluster;
    View *direction = field_add_sent(request, view, "direction");
    view_set_flag(direction, "down", text_equal(form_raw(&request->form, "direction"), "down"));
    View *count = field_add(request, view, "count", text_or(form_raw(&request->form, "count"), "1"));
    view_set(count, "error",
             text_or(error_in_field(&request->ctx->error, "workers"), error_in_field(&request->ctx->error, "credit")));
    view_set(view, "size", text_count(request->arena, cluster->workers, "worker"));
    View *field = field_add(request, view, "remove", NULL);
    WorkerList workers = worker_list(request->ctx, cluster->id);
    for (size_t i = 0; i < workers.count; i++) {
        const Worker *worker = &workers.items[i];
        View *choice = field_add_choice(field, worker->name, text_list_has(wanted->remove, worker->name));
        view_set(choice, "state", worker_state_label(worker));
        view_set(choice, "reason", worker->slurm ? worker->slurm->reason : NULL);
    }
    snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
    watch_note_viewer(request->ctx, cluster->id);
}
