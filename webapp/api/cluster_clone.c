#include "model/clusters/cluster_clone.h"
#include "api/reply.h"
#include "api/routes.h"

// What is not set is left out, so that the result can be posted as it is.
static json_t *request_as_json(Arena *arena, const ClusterRequest *wanted) {
    json_t *mounts = json_array();
    for (size_t i = 0; i < wanted->volumes.count; i++)
        json_array_append_new(mounts, json_pack("{s:s, s:s}", "name", wanted->volumes.items[i].name, "mount_path",
                                                wanted->volumes.items[i].mount_path));
    return json_pack("{s:s, s:s*, s:s*, s:s*, s:s*, s:I, s:o, s:o, s:o, s:s*, s:o*}", "name", wanted->name, "image",
                     wanted->image, "plan", wanted->plan, "private_cluster", wanted->private_cluster, "term",
                     wanted->term, "workers", (json_int_t)wanted->workers, "ssh_keys", json_texts(wanted->ssh_keys),
                     "volumes", mounts, "security_groups", json_texts(wanted->security_groups), "lifecycle_script",
                     text_or(wanted->lifecycle_script, NULL), "slurm",
                     *slurm_config_summary(arena, &wanted->slurm) ? slurm_config_to_json(&wanted->slurm) : NULL);
}

static void get_clone(Request *request) {
    const ClusterClone *clone = cluster_clone(request->ctx, request->project, request->cluster);
    if (clone)
        reply(request, 200,
              json_pack("{s:o, s:o}", "request", request_as_json(request->arena, &clone->request), "notes",
                        json_texts(clone->notes)));
}

const Route api_cluster_clone_routes[] = {
    {"GET", CLUSTER_API "/clone", get_clone, ACCESS_ADMIN, 0},
    {0},
};
