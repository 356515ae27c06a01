// Edit and Delete in the partition table.
#include "pages/configure/card.h"
#include "pages/configure/proposal.h"
#include "pages/kit/frame.h"
#include "pages/tables.h"

static bool find_partition(Request *request, const SlurmChange *change, size_t *index) {
    const Partition *found = partition_named(change->config.partitions, request_parameter(request, "partition"));
    if (!found)
        return fail(request->ctx, ERROR_NOT_FOUND, "This cluster has no such partition of its own");
    *index = (size_t)(found - change->config.partitions.items);
    return true;
}

static void edit_partition(Request *request) {
    SlurmChange change = proposal_begin(request);
    size_t index = 0;
    if (!find_partition(request, &change, &index))
        return;
    Partition partition = request_is_read(request) ? change.config.partitions.items[index] : card_read(request, 0);
    proposal_put_partition(request, &change, index, &partition);
    View *view = proposal_view(request, &change, proposal_is_submitted(request));
    if (!view)
        return;
    PartitionScope scope = slurm_change_scope(request->ctx, request->cluster->id);
    card_add(request, view, 0, index, &partition, &scope);
    view_format(view, "heading", "Edit Partition: %s", request_parameter(request, "partition"));
    frame_send(request, "console/slurm_config/partition.cs", view);
}

static void delete_partition(Request *request) {
    SlurmChange change = proposal_begin(request);
    PartitionList *partitions = &change.config.partitions;
    size_t index = 0;
    if (!find_partition(request, &change, &index))
        return;
    for (partitions->count--; index < partitions->count; index++)
        partitions->items[index] = partitions->items[index + 1];
    View *view = proposal_view(request, &change, true);
    if (!view)
        return;
    view_format(view, "heading", "Delete Partition: %s", request_parameter(request, "partition"));
    view_set(view, "button", "Delete Partition");
    view_set(view, "button_style", "danger");
    frame_send(request, "console/slurm_config/confirm.cs", view);
}

const Route partition_routes[] = {
    {"GET", CLUSTER_PATH "/partitions/{partition}/edit", edit_partition, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/partitions/{partition}/edit", edit_partition, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_PATH "/partitions/{partition}/delete", delete_partition, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/partitions/{partition}/delete", delete_partition, ACCESS_ADMIN, 0},
    {0},
};
