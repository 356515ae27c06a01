#include "model/clusters/cluster_create.h"
#include "api/billing_input.h"
#include "api/clusters.h"
#include "api/input.h"
#include "api/routes.h"
#include "api/slurm_input.h"

static void read_mounts(Input *input, ClusterRequest *wanted) {
    for (size_t i = 0, count = input_count(input, "volumes"); i < count; i++) {
        Input item = input_item(input, "volumes", i);
        MountRequest *mount = LIST_PUSH(input->ctx->arena, &wanted->volumes);
        mount->name = input_text(&item, "name");
        mount->mount_path = input_text(&item, "mount_path");
        input_finish(&item);
    }
}

static void create_cluster(Request *request) {
    Input input = input_of(request);
    ClusterRequest wanted = {0};
    wanted.name = input_text(&input, "name");
    wanted.image = input_text(&input, "image");
    wanted.plan = input_text(&input, "plan");
    wanted.private_cluster = input_text(&input, "private_cluster");
    wanted.term = input_decimal(&input, "term");
    wanted.workers = input_int(&input, "workers", 0);
    wanted.ssh_keys = input_texts(&input, "ssh_keys");
    read_mounts(&input, &wanted);
    wanted.security_groups = input_texts(&input, "security_groups");
    wanted.lifecycle_script = input_raw(&input, "lifecycle_script");
    wanted.slurm = input_slurm(&input);
    input_finish(&input);

    // Also after a fault above, so that one answer names them all.
    Id operation_id = 0;
    const Cluster *cluster = cluster_create(request->ctx, request->project, &wanted, &operation_id);
    if (cluster)
        api_reply_with_cluster(request, cluster->id, operation_id);
}

const Route api_cluster_create_routes[] = {
    {"POST", PROJECT_API "/clusters", create_cluster, ACCESS_ADMIN, 0},
    {0},
};
