// The Slurm Configuration dialog, and Edit and Delete in the partition table.
#include <inttypes.h>

#include "base/unicode.h"
#include "web/kit/kit.h"
#include "web/slurm_config/card.h"
#include "web/slurm_config/dialog_preview.h"
#include "web/slurm_config/editor.h"
#include "web/slurm_config/routes.h"

// The partitions after the stored ones are the cards.
static void send_dialog(Request *request, View *view, const SlurmChange *change, const char *tab) {
    PartitionScope scope = slurm_change_scope(request->ctx, request->cluster->id);
    PartitionList partitions = change->config.partitions;
    View *slurm = slurm_fields_add(request, view, "", &change->config, tab, request->cluster->image_id);
    view_set_flag(slurm, "has_partitions", true);
    for (size_t i = 0; i < scope.stored.count; i++)
        view_set(view_append(view, "configured"), "name", scope.stored.items[i].name);
    for (size_t i = scope.stored.count; i < partitions.count; i++)
        card_add(request, view, i - scope.stored.count, i, &partitions.items[i], &scope);
    view_set(view, "table_url", url_in_cluster(request, "/overview#overview-partitions"));
    frame_send(request, "console/slurm_config/dialog.cs", view);
}

static void add_card(Request *request, SlurmChange *change, Partition partition) {
    slurm_dialog_put_partition(request, change, change->config.partitions.count, &partition);
}

// The version that `from` names, or else the one in force.
static const ConfigVersion *starting_version(Request *request) {
    const char *from = form_raw(&request->query, "from");
    return from ? config_history_named(request->ctx, request->cluster->id, from)
                : config_history_current(request->ctx, request->cluster->id);
}

static void add_failure(View *view, const ConfigVersion *start) {
    if (start->note && !text_equal(start->state, "applied") && !text_equal(start->state, "pending"))
        view_format(view, "failure", "Version %" PRId64 " was %s. %s", start->number, start->state, start->note);
}

// A partition that the cluster has is edited in a dialog of its own. Gives the first that `start` has otherwise.
static const Partition *edited_partition(Context *ctx, const SlurmConfig *start, PartitionList stored) {
    FOR_EACH (partition, start->partitions) {
        SlurmConfig before = {.partitions = {.items = partition_named(stored, partition->name), .count = 1}};
        SlurmConfig after = {.partitions = {.items = partition, .count = 1}};
        if (before.partitions.items && slurm_config_diff(ctx->arena, &before, &after).count)
            return partition;
    }
    return NULL;
}

static const char *tab_with(const char *part) {
    if (text_equal(part, "extra_conf"))
        return "conf";
    return text_equal(part, "partitions") ? "partitions" : "scripts";
}

// `from` starts with an earlier version's text, and its partitions that the cluster does not have.
void page_show_configure(Request *request) {
    Context *ctx = request->ctx;
    const char *tab = form_raw(&request->query, "tab");
    const ConfigVersion *start = starting_version(request);
    if (!start)
        return;
    SlurmChange change = slurm_dialog_begin(request);
    PartitionList stored = change.config.partitions;
    ConfigDiffList diff =
        slurm_config_diff(ctx->arena, &config_history_current(ctx, request->cluster->id)->config, &start->config);
    const Partition *edited = diff.count == 1 ? edited_partition(ctx, &start->config, stored) : NULL;
    if (edited) {
        respond_redirect(
            request, url_in_cluster(request, "/partitions/%s/edit?from=%" PRId64, edited->name, start->number), NULL);
        return;
    }
    change.config = start->config;
    change.config.partitions = stored;
    for (size_t i = 0; i < start->config.partitions.count; i++)
        if (!partition_named(stored, start->config.partitions.items[i].name))
            add_card(request, &change, start->config.partitions.items[i]);
    if (text_equal(tab, "partitions"))
        add_card(request, &change, card_blank());
    View *view = slurm_dialog_view(request, &change, false);
    if (!view)
        return;
    add_failure(view, start);
    send_dialog(request, view, &change, !tab && diff.count ? tab_with(diff.items->name) : tab);
}

static void follow(Arena *arena, const char **typed, const char *started_with, const char *in_force) {
    if (text_equal(text_trim(arena, unicode_from_file(arena, bytes_of(*typed))), text_trim(arena, started_with)))
        *typed = in_force;
}

// After a conflict, what this author left alone becomes what the other one made it.
static void follow_newer_version(Request *request, SlurmChange *change) {
    const ConfigVersion *current = config_history_current(request->ctx, request->cluster->id);
    if (change->base_version >= current->number)
        return;
    const ConfigVersion *base = config_history_find(request->ctx, request->cluster->id, change->base_version);
    if (!base)
        return;
    follow(request->arena, &change->config.extra_conf, base->config.extra_conf, current->config.extra_conf);
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        follow(request->arena, &change->config.scripts[i], base->config.scripts[i], current->config.scripts[i]);
}

void page_submit_configure(Request *request) {
    Arena *arena = request->arena;
    const char *intent = form_raw(&request->form, "intent");
    SlurmChange change = slurm_dialog_begin(request);
    PartitionList stored = change.config.partitions;
    change.config = slurm_fields_read(request, "");
    change.config.partitions = stored;
    change.config.has_partitions = true;
    size_t cards = form_texts(arena, &request->form, "card").count;
    for (size_t i = 0; i < cards && i <= PARTITION_LIMIT; i++)
        if (!text_equal(intent, text_format(arena, "remove-%zu", i)))
            add_card(request, &change, card_read(request, i));
    if (text_equal(intent, "add"))
        add_card(request, &change, card_blank());
    View *view = slurm_dialog_view(request, &change, slurm_dialog_is_submitted(request));
    if (!view)
        return;
    if (request->ctx->error.kind == ERROR_CONFLICT)
        follow_newer_version(request, &change);
    send_dialog(request, view, &change, NULL);
}

static bool find_partition(Request *request, const SlurmChange *change, size_t *index) {
    const Partition *found = partition_named(change->config.partitions, request_parameter(request, "partition"));
    if (!found)
        return fail(request->ctx, ERROR_NOT_FOUND, "This cluster has no such partition of its own");
    *index = (size_t)(found - change->config.partitions.items);
    return true;
}

void page_edit_partition(Request *request) {
    SlurmChange change = slurm_dialog_begin(request);
    size_t index = 0;
    if (!find_partition(request, &change, &index))
        return;
    const ConfigVersion *start = starting_version(request);
    if (!start)
        return;
    const Partition *earlier = partition_named(start->config.partitions, request_parameter(request, "partition"));
    Partition partition = earlier ? *earlier : change.config.partitions.items[index];
    if (!request_is_read(request))
        partition = card_read(request, 0);
    slurm_dialog_put_partition(request, &change, index, &partition);
    View *view = slurm_dialog_view(request, &change, slurm_dialog_is_submitted(request));
    if (!view)
        return;
    PartitionScope scope = slurm_change_scope(request->ctx, request->cluster->id);
    card_add(request, view, 0, index, &partition, &scope);
    if (request_is_read(request))
        add_failure(view, start);
    view_format(view, "heading", "Edit Partition: %s", request_parameter(request, "partition"));
    frame_send(request, "console/slurm_config/partition.cs", view);
}

void page_delete_partition(Request *request) {
    SlurmChange change = slurm_dialog_begin(request);
    PartitionList *partitions = &change.config.partitions;
    size_t index = 0;
    if (!find_partition(request, &change, &index))
        return;
    for (partitions->count--; index < partitions->count; index++)
        partitions->items[index] = partitions->items[index + 1];
    View *view = slurm_dialog_view(request, &change, true);
    if (!view)
        return;
    view_format(view, "heading", "Delete Partition: %s", request_parameter(request, "partition"));
    view_set(view, "button", "Delete Partition");
    view_set(view, "button_style", "danger");
    frame_send(request, "console/slurm_config/confirm.cs", view);
}
