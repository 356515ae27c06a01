#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/access/ssh_key.h"

static json_t *key_to_json(const SshKey *key) {
    return json_pack("{s:I, s:s, s:s, s:s, s:s, s:s, s:o, s:o}", "id", (json_int_t)key->id, "name", key->name, "type",
                     key->type, "public_key", key->public_key, "fingerprint", key->fingerprint, "owner", key->owner,
                     "created_at", json_time(key->created_at), "clusters", json_texts(key->clusters));
}

static const SshKey *key_of(Request *request) {
    return ssh_key_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

static void list_keys(Request *request) {
    SshKeyList keys = ssh_key_list(request->ctx, request->project->id);
    json_t *items = json_array();
    for (size_t i = 0; i < keys.count; i++)
        json_array_append_new(items, key_to_json(&keys.items[i]));
    reply_list(request, items);
}

static void add_key(Request *request) {
    Input input = input_of(request);
    const char *name = input_text(&input, "name");
    const char *public_key = input_raw(&input, "public_key");
    input_finish(&input);
    const SshKey *key = ssh_key_add(request->ctx, request->project, name, public_key);
    if (key)
        reply(request, 201, key_to_json(key));
}

static void get_key(Request *request) {
    const SshKey *key = key_of(request);
    if (key)
        reply(request, 200, key_to_json(key));
}

static void delete_key(Request *request) {
    const SshKey *key = key_of(request);
    if (key && ssh_key_delete(request->ctx, request->project, key))
        reply_done(request);
}

const Route api_ssh_key_routes[] = {
    {"GET", PROJECT_API "/ssh-keys", list_keys, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/ssh-keys", add_key, ACCESS_RESEARCHER, 0},
    {"GET", PROJECT_API "/ssh-keys/{id}", get_key, ACCESS_VIEWER, 0},
    {"DELETE", PROJECT_API "/ssh-keys/{id}", delete_key, ACCESS_RESEARCHER, 0},
    {0},
};
