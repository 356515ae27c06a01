#include "api/reply.h"
#include "api/routes.h"
#include "model/volume.h"

static void list_volumes(Request *request) {
    VolumeList volumes = volume_list(request->ctx, request->project->id);
    json_t *items = json_array();
    for (size_t i = 0; i < volumes.count; i++) {
        const Volume *volume = &volumes.items[i];
        json_array_append_new(items, json_pack("{s:s, s:s, s:s, s:b}", "name", volume->name, "kind",
                                               volume_kind_name(volume->kind), "site", volume->site, "read_only",
                                               volume_is_read_only(volume)));
    }
    reply_list(request, items);
}

const Route api_volume_routes[] = {
    {"GET", PROJECT_API "/volumes", list_volumes, ACCESS_VIEWER, 0},
    {0},
};
