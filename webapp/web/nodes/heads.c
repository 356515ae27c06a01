#include "web/nodes/heads.h"

#include "model/clusters/controller_copy.h"
#include "model/nodes/head_action.h"
#include "web/kit/age.h"
#include "web/kit/kit.h"
#include "web/nodes/worker_view.h"

static void add_actions(Request *request, View *row, HeadList heads, const Head *head) {
    unsigned role = head->roles & NODE_CONTROLLER ? NODE_CONTROLLER : NODE_LOGIN;
    for (const Action *action = HEAD_ACTIONS; action < HEAD_ACTIONS + HEAD_ACTION_COUNT; action++) {
        if (action->head != role || !action_is_permitted(action, request->project))
            continue;
        View *item = view_append(row, "actions");
        view_set(item, "label", action->label);
        view_set(item, "icon", action->icon);
        view_set(item, "url", url_in_cluster(request, "%s", action->path));
        view_set(item, "obstacle",
                 text_or(action_refusal(request->ctx, action, request->cluster),
                         head_action_obstacle(request->arena, action, heads)));
    }
}

static void add_copy(Request *request, View *view) {
    ControllerCopy copy = controller_copy_find(request->ctx, request->cluster->id);
    if (copy.exists)
        age_set(request->arena, view, "age", request->ctx->now - copy.checked_at);
    view_set(view, "fault", copy.fault);
    view_set_flag(view, "is_stale", copy.is_stale);
}

void present_heads(Request *request, View *view) {
    HeadList heads = head_list(request->ctx, request->cluster->id);
    FOR_EACH (head, heads) {
        View *row = view_append(view, "heads");
        view_set(row, "name", head->name);
        view_set(row, "address", head->address);
        view_set_flag(row, "is_both", head->roles == (NODE_CONTROLLER | NODE_LOGIN));
        present_health(view_child(row, "health"), head->health);
        view_set(row, "problem", head->problem);
        if (head->cpu_percent >= 0)
            view_set_int(row, "cpu", head->cpu_percent);
        view_set(row, "memory", present_space(request->arena, head->memory));
        view_set(row, "disk", present_space(request->arena, head->disk));
        add_actions(request, row, heads, head);
    }
    add_copy(request, view_child(view, "state_copy"));
    view_set_flag(view, "heads_have_actions", action_is_permitted(HEAD_ACTIONS, request->project));
}

static const Field COPY_ANSWER_FIELDS[] = {
    {"current_at", AS(FIELD_TIME, ControllerCopy, checked_at), .about = "When the controller last had nothing newer."},
    {"bytes", IN(ControllerCopy, size)},
    {"stale", IN(ControllerCopy, is_stale)},
    {"fault", IN(ControllerCopy, fault), .flags = FIELD_NULLABLE},
    {0},
};
static const Shape COPY_ANSWER = {ANSWER("StateCopy", ControllerCopy), .fields = COPY_ANSWER_FIELDS};

static void complete_head(Request *request, const void *item, json_t *answer) {
    const Head *head = item;
    JSON_SET(answer, "{ss}", "health", health_label(head->health));
    if (!(head->roles & NODE_CONTROLLER))
        return;
    ControllerCopy copy = controller_copy_find(request->ctx, request->cluster->id);
    if (copy.exists)
        JSON_SET(answer, "{so}", "state_copy", json_of(request, &COPY_ANSWER, &copy));
}

static const Field HEAD_ANSWER_FIELDS[] = {
    {"name", IN(Head, name), .about = "`controller` for a machine that is both."},
    {"address", IN(Head, address), .flags = FIELD_NULLABLE, .about = "Where the other nodes reach it."},
    {"health", COMPUTED(FIELD_TEXT), .choices = "Healthy|Rebooting|Unavailable|No data"},
    {"problem", IN(Head, problem), .flags = FIELD_NULLABLE},
    {"cpu_percent", IN(Head, cpu_percent), .flags = FIELD_NULL_IF_NEGATIVE},
    {"memory_used_mib", IN(Head, memory.used_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"memory_total_mib", IN(Head, memory.total_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"disk_used_mib", IN(Head, disk.used_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"disk_total_mib", IN(Head, disk.total_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"booted_at", AS(FIELD_TIME, Head, booted_at)},
    {"read_at", AS(FIELD_TIME, Head, read_at)},
    {"state_copy", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &COPY_ANSWER,
     .about = "Drover's copy of the controller's state. Null for the login node, and where there is none."},
    {0},
};
const Shape HEAD_ANSWER = {ANSWER("HeadNode", Head), .complete = complete_head, .fields = HEAD_ANSWER_FIELDS};

json_t *heads_add_to_json(Request *request, json_t *object) {
    HeadList heads = head_list(request->ctx, request->cluster->id);
    FOR_EACH (head, heads) {
        if (head->roles & NODE_CONTROLLER)
            json_object_set_new(object, "controller", json_of(request, &HEAD_ANSWER, head));
        if (head->roles & NODE_LOGIN)
            json_object_set_new(object, "login", json_of(request, &HEAD_ANSWER, head));
    }
    return object;
}
