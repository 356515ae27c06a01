// The same handlers serve a project's volumes and, for operators outside any project, all of them.
#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/volumes/volume_change.h"
#include "model/volumes/volume_health.h"

static json_t *health_to_json(const Volume *volume) {
    const VolumeHealth *health = &volume->health;
    return json_pack("{s:s, s:s?, s:o, s:b, s:o, s:o}", "state", volume_state_name(health->state), "cause",
                     health->cause, "checked_at", json_time(health->checked_at), "check_pending", volume->check_pending,
                     "size_bytes", json_int_or_null(health->size_bytes), "used_bytes",
                     health->size_bytes ? json_integer(health->used_bytes) : json_null());
}

static json_t *uses_to_json(VolumeUseList uses) {
    json_t *items = json_array();
    for (size_t i = 0; i < uses.count; i++)
        json_array_append_new(items, json_pack("{s:s, s:s, s:s}", "project", uses.items[i].project, "cluster",
                                               uses.items[i].cluster, "mount_path", uses.items[i].path));
    return items;
}

static json_t *volume_to_json(Request *request, const Volume *volume) {
    Context *ctx = request->ctx;
    json_t *object =
        json_pack("{s:s, s:s, s:s, s:b, s:o, s:o}", "name", volume->name, "kind", volume_kind_name(volume->kind),
                  "site", volume->site, "read_only", volume_is_read_only(volume), "health", health_to_json(volume),
                  "mounts", uses_to_json(volume_uses(ctx, request->project, volume)));
    if (!volume_is_operated(request->project))
        return object;
    json_object_set_new(object, "mount_type", json_text(volume->source.type));
    json_object_set_new(object, "source", json_text(volume->source.source));
    json_object_set_new(object, "mount_options", json_text(volume->source.options));
    json_object_set_new(object, "folder", json_text(volume->local ? volume_folder(ctx, volume) : NULL));
    json_object_set_new(object, "checked_on", json_text(volume->health.machine));
    json_object_set_new(object, "projects", json_texts(volume_projects(ctx, volume)));
    json_object_set_new(object, "export_to", json_texts(volume_export_addresses(ctx, volume)));
    return object;
}

static const Volume *volume_of(Request *request) {
    return volume_find(request->ctx, volume_scope(request->project), request_parameter(request, "name"));
}

static void reply_volume(Request *request, int status) {
    const Volume *volume = volume_of(request);
    if (volume)
        reply(request, status, volume_to_json(request, volume));
}

static void list_volumes(Request *request) {
    VolumeList volumes = volume_list(request->ctx, volume_scope(request->project));
    json_t *items = json_array();
    for (size_t i = 0; i < volumes.count; i++)
        json_array_append_new(items, volume_to_json(request, &volumes.items[i]));
    reply_list(request, items);
}

static const char *text_or_kept(Input *input, const char *key, const char *kept) {
    const char *text = input_text(input, key);
    return json_object_get(input->object, key) ? text : kept;
}

static VolumeSource read_source(Input *input, VolumeSource source) {
    source.type = text_or_kept(input, "mount_type", source.type);
    source.source = text_or_kept(input, "source", source.source);
    source.options = text_or_kept(input, "mount_options", source.options);
    return source;
}

static void create_volume(Request *request) {
    Input input = input_of(request);
    VolumeRequest wanted = {.name = input_text(&input, "name")};
    wanted.site = input_text(&input, "site");
    wanted.kind = input_text(&input, "kind");
    wanted.source = read_source(&input, wanted.source);
    wanted.projects = input_texts(&input, "projects");
    input_finish(&input);
    const Volume *volume = volume_create(request->ctx, request->project, &wanted);
    if (volume)
        reply(request, 201, volume_to_json(request, volume));
}

static void get_volume(Request *request) {
    reply_volume(request, 200);
}

static void edit_volume(Request *request) {
    const Volume *volume = volume_of(request);
    if (!volume)
        return;
    Input input = input_of(request);
    VolumeSource source = read_source(&input, volume->source);
    TextList projects = input_texts(&input, "projects");
    if (input_finish(&input) && volume_set_source(request->ctx, volume, source) &&
        (!input_has(&input, "projects") || volume_set_projects(request->ctx, volume, projects)))
        reply_volume(request, 200);
}

static void check_volume(Request *request) {
    const Volume *volume = volume_of(request);
    if (volume && volume_request_check(request->ctx, volume_scope(request->project), volume))
        reply_volume(request, 202);
}

static void delete_volume(Request *request) {
    const Volume *volume = volume_of(request);
    if (volume && volume_delete(request->ctx, request->project, volume))
        reply(request, 200, json_pack("{s:s}", "files", volume_fate(request->ctx, volume)));
}

static void set_grant(Request *request) {
    const Volume *volume = volume_find(request->ctx, 0, request_parameter(request, "name"));
    if (volume && volume_set_grant(request->ctx, volume, request->project, text_equal(request->method, "PUT")))
        reply_done(request);
}

const Route api_volume_routes[] = {
    {"GET", PROJECT_API "/volumes", list_volumes, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/volumes", create_volume, ACCESS_ADMIN, 0},
    {"GET", PROJECT_API "/volumes/{name}", get_volume, ACCESS_VIEWER, 0},
    {"DELETE", PROJECT_API "/volumes/{name}", delete_volume, ACCESS_ADMIN, 0},
    {"POST", PROJECT_API "/volumes/{name}/check", check_volume, ACCESS_ADMIN, 0},
    {"PUT", PROJECT_API "/volumes/{name}/grant", set_grant, ACCESS_OPERATOR, 0},
    {"DELETE", PROJECT_API "/volumes/{name}/grant", set_grant, ACCESS_OPERATOR, 0},
    {"GET", API "/volumes", list_volumes, ACCESS_OPERATOR, 0},
    {"POST", API "/volumes", create_volume, ACCESS_OPERATOR, 0},
    {"GET", API "/volumes/{name}", get_volume, ACCESS_OPERATOR, 0},
    {"PATCH", API "/volumes/{name}", edit_volume, ACCESS_OPERATOR, 0},
    {"DELETE", API "/volumes/{name}", delete_volume, ACCESS_OPERATOR, 0},
    {"POST", API "/volumes/{name}/check", check_volume, ACCESS_OPERATOR, 0},
    {0},
};
