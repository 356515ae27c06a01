#include <inttypes.h>

#include "model/members/member_group.h"
#include "model/monitoring/watch.h"
#include "model/slurm_config/partition_use.h"
#include "web/kit/kit.h"
#include "web/members/fields.h"
#include "web/members/member_view.h"
#include "web/members/routes.h"

static const Column COLUMNS[] = {
    {.label = "Group"},
    {.label = "State"},
    {.label = "Members", .style = "number secondary"},
    {.label = "Fair Share", .style = "number secondary"},
    {.label = "GPU Cap", .style = "number secondary"},
    {.label = "Job Cap", .style = "number secondary"},
    {.label = "Time Limit", .style = "secondary"},
    {.label = "Partitions", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

static const char *limit_text(Arena *arena, int64_t limit) {
    return limit == NO_LIMIT ? NULL : text_format(arena, "%" PRId64, limit);
}

static const char *value_in_words(Arena *arena, GroupValue which, int64_t value) {
    if (which == GROUP_TIME_LIMIT)
        return duration_in_words(arena, value);
    return text_or(limit_text(arena, value), which == GROUP_FAIR_SHARE ? "parent" : "no limit");
}

static void fill_row(Request *request, View *row, const MemberGroup *group) {
    view_set(row, "name", group->name);
    view_set_int(row, "gid", group->gid);
    view_set_int(row, "members", (int64_t)group->members.count);
    view_set(row, "members_url", url_in_cluster(request, MEMBERS_TAB "?group=%s", group->name));
    for (GroupValue i = 0; i < GROUP_VALUE_COUNT; i++) {
        View *value = view_child(row, GROUP_FIELDS[i]);
        view_set(value, "text", value_in_words(request->arena, i, group->actual[i]));
        view_set_flag(value, "by_hand", group->is_by_hand[i]);
    }
    view_set_texts(row, "partitions", partitions_allowing(request->ctx, request->cluster->id, group->name));
    members_present_state(row, group->state, group->fault);
    if (request->project->role < ROLE_ADMIN)
        return;
    members_add_action(row, "Edit Group", "pencil", url_in_cluster(request, "/groups/%s/edit", group->name), false);
    members_add_action(row, "Give a Partition", "sliders-horizontal", url_in_cluster(request, "/actions/configure"),
                       false);
    members_add_action(row, "Delete Group", "trash-2", url_in_cluster(request, "/groups/%s/delete", group->name), true);
}

void page_show_member_groups(Request *request) {
    View *view = members_tab_view(request, GROUPS_TAB);
    if (!view)
        return;
    watch_note_viewer(request->ctx, request->cluster->id);
    bool may_change = request->project->role >= ROLE_ADMIN;
    MemberGroupList groups = member_group_list(request->ctx, request->cluster->id);
    FOR_EACH (group, groups) {
        fill_row(request, view_append(view, "groups"), group);
        if (text_equal(group->state, "applying"))
            view_set_flag(view, "changing", true);
    }
    view_set(view, "create_url", may_change ? url_in_cluster(request, "/create-group") : NULL);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_change, NULL);
    frame_send(request, "console/members/groups.cs", view);
}

// The edit form carries what it was opened with, since root may set another value while it is open.
static const char *shown_value(Request *request, GroupValue which) {
    return form_raw(&request->form, text_format(request->arena, "shown_%s", GROUP_FIELDS[which]));
}

static MemberGroupRequest changes_sent(Request *request, const MemberGroup *group) {
    MemberGroupRequest changes = {.name = group ? group->name : NULL};
    input_read(request, group ? &GROUP_LIMITS_INPUT : &MEMBER_GROUP_INPUT, &changes);
    for (GroupValue i = 0; i < GROUP_VALUE_COUNT; i++)
        if (shown_value(request, i) && text_equal(changes.values[i], shown_value(request, i)))
            changes.values[i] = NULL;
    return changes;
}

static void add_values(Request *request, View *view, const MemberGroup *group) {
    for (GroupValue i = 0; i < GROUP_VALUE_COUNT; i++) {
        if (!group || !request_is_read(request)) {
            view_set(field_add_sent(request, view, GROUP_FIELDS[i]), "shown", shown_value(request, i));
            continue;
        }
        const char *value = limit_text(request->arena, group->actual[i]);
        view_set(field_add(request, view, GROUP_FIELDS[i], value), "shown", value);
    }
    for (GroupValue i = 0; group && i < GROUP_VALUE_COUNT; i++)
        if (group->is_by_hand[i])
            view_set_flag(view, "has_values_by_hand", true);
}

void page_save_member_group(Request *request) {
    Context *ctx = request->ctx;
    const char *name = request_parameter(request, "group");
    const MemberGroup *group = name ? member_group_find(ctx, request->cluster->id, name) : NULL;
    if (failed(ctx))
        return;
    MemberGroupRequest values = changes_sent(request, group);
    if (!request_is_read(request) &&
        (group ? member_group_update : member_group_create)(ctx, request->project, request->cluster, &values)) {
        members_finish(request, GROUPS_TAB, group ? "Updating" : "Creating", text_lower(request->arena, values.name));
        return;
    }
    View *view = dialog_view(request, NAV_CLUSTERS, url_in_cluster(request, GROUPS_TAB));
    view_set(view, "group", name);
    view_set(view, "time_hint", DURATION_HINT);
    field_add(request, view, "name", values.name);
    field_add(request, view, "inherit_files", values.inherit_files ? "yes" : NULL);
    add_values(request, view, group);
    frame_send(request, "console/members/group_form.cs", view);
}

void page_delete_member_group(Request *request) {
    Context *ctx = request->ctx;
    const MemberGroup *group = member_group_find(ctx, request->cluster->id, request_parameter(request, "group"));
    if (!group)
        return;
    if (!request_is_read(request) && member_group_delete(ctx, request->project, request->cluster, group->name)) {
        members_finish(request, GROUPS_TAB, "Deleting", group->name);
        return;
    }
    confirm_send(
        request, NAV_CLUSTERS, url_in_cluster(request, GROUPS_TAB),
        &(Confirmation){.title = "Delete Group",
                        .question = text_format(request->arena, "Delete %s, which has %s?", group->name,
                                                text_count(request->arena, (int64_t)group->members.count, "member")),
                        .effect = "Its members, their jobs and its files stay. Members who are then in no group "
                                  "have no limits. The controller keeps its name for any partition, reservation or "
                                  "account that root has made with it.",
                        .obstacle = member_group_delete_obstacle(ctx, request->cluster, group),
                        .button = "Delete",
                        .is_destructive = true});
}
