#include "runner/provision/members.h"

#include <inttypes.h>

#include "model/members/member.h"
#include "model/members/member_group.h"
#include "model/members/roster.h"
#include "model/members/unix_id.h"
#include "remote/step_script.h"
#include "runner/provision/folders.h"
#include "runner/provision/member_ssh.h"

enum {
    STEP_SECONDS = 300,
    FAULT_LIMIT = 400,
    REPORT_LIMIT = 256 * 1024, // a line about every member
};

static const char MEMBER_ADVICE[] =
    "Mend the cause and retry, or change or remove what failed in Login User Management.";
static const char NODE_ADVICE[] = "The other nodes have the change. This one gets it once it answers again, and at "
                                  "Reconfigure Cluster.";

// One pass over the cluster. A node that fails stops nothing, and is blamed at the end.
typedef struct {
    Run *run;
    Id cluster_id;
    int64_t version;
    MemberList members; // the faults in these two are this pass's
    MemberGroupList groups;
    NodeList nodes;   // that have not failed
    NodeList targets; // if there are any, only they are blamed
    TextList culprits;
    const char *cause;
    bool incomplete; // the login node or the controller failed, so nobody's state is known
} Pass;

static void read_roster(Pass *pass) {
    Context *ctx = pass->run->ctx;
    pass->members = member_list(ctx, pass->cluster_id, NULL, NULL);
    pass->groups = member_group_list(ctx, pass->cluster_id);
    for (size_t i = 0; i < pass->members.count; i++)
        pass->members.items[i].fault = NULL;
    for (size_t i = 0; i < pass->groups.count; i++)
        pass->groups.items[i].fault = NULL;
}

// The pass goes to the targets and, with `everywhere`, to the other nodes that are at work. The roster's version is
// read before the roster, so a change that comes in between is never recorded as applied.
static Pass begin_pass(Run *run, NodeList targets, bool everywhere) {
    Pass pass = {.run = run, .cluster_id = run->blueprint->cluster->id, .targets = targets};
    pass.version = roster_version(run->ctx, pass.cluster_id);
    read_roster(&pass);
    for (size_t i = 0; i < run->blueprint->nodes.count; i++) {
        const Node *node = &run->blueprint->nodes.items[i];
        bool is_at_work = node->joined_at || !(node->roles & NODE_WORKER);
        if (node->ssh_route && (node_named(targets, node->name) || (everywhere && is_at_work)))
            *LIST_PUSH(run->ctx->arena, &pass.nodes) = *node;
    }
    step_log_expect_nodes(run->ctx, run->place, pass.nodes.count);
    return pass;
}

static const char *member_line(Arena *arena, const Member *member) {
    bool is_faulty = member->fault && member->access == MEMBER_ACTIVE;
    return text_format(arena, "%s %" PRId64 " %s %s %s %s %s", member->login, member->uid,
                       is_faulty ? "faulty" : member_access_name(member->access), member->home,
                       member->sudo ? "sudo" : "-", member->cancel_jobs ? "cancel" : "-",
                       text_or(text_join(arena, member->groups, ","), UNGROUPED_ACCOUNT));
}

static const char *limits_line(Arena *arena, const MemberGroup *group) {
    Buffer line = {.arena = arena};
    buffer_add(&line, group->name);
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++)
        buffer_format(&line, " %" PRId64 "@%" PRId64, group->wanted[i], group->changed_at[i]);
    return buffer_text(&line);
}

// kit/accounts.sh describes these files.
static void add_roster(const Pass *pass, Buffer *files) {
    Arena *arena = pass->run->ctx->arena;
    TextList members = {0};
    TextList groups = {0};
    for (size_t i = 0; i < pass->members.count; i++)
        text_list_add(arena, &members, member_line(arena, &pass->members.items[i]));
    FOR_EACH (group, pass->groups)
        text_list_format(arena, &groups, "%s %" PRId64 " %s", group->name, group->gid,
                         text_join(arena, group->members, ","));
    bundle_add_lines(files, "members", members);
    bundle_add_lines(files, "groups", groups);
}

static void add_controller_files(const Pass *pass, Buffer *files) {
    Arena *arena = pass->run->ctx->arena;
    TextList limits = {0};
    TextList earlier = {0};
    for (size_t i = 0; i < pass->groups.count; i++)
        text_list_add(arena, &limits, limits_line(arena, &pass->groups.items[i]));
    FOR_EACH (member, pass->members)
        if (member->earlier_default)
            text_list_format(arena, &earlier, "%s %s %s", member->login, member->earlier_default,
                             text_join(arena, member->earlier_open, ","));
    bundle_add_lines(files, "limits", limits);
    bundle_add_lines(files, "earlier", earlier);
}

static void add_keys(const Pass *pass, Buffer *files) {
    Arena *arena = pass->run->ctx->arena;
    TextList keys = {0};
    FOR_EACH (member, pass->members) {
        for (size_t k = 0; k < member->keys.count; k++)
            text_list_format(arena, &keys, "%s %s", member->login, member->keys.items[k]);
        FOR_EACH_TEXT (linked_key, member->linked_keys)
            text_list_format(arena, &keys, "%s %s", member->login, linked_key);
    }
    bundle_add_lines(files, "keys", keys);
}

static void add_login_files(const Pass *pass, Buffer *files) {
    TextList mounts = {0};
    FOR_EACH (mount, pass->run->blueprint->mounts)
        text_list_add(pass->run->ctx->arena, &mounts, mount->path);
    bundle_add_lines(files, "mounts", mounts);
    bundle_add_flag(files, "is-login", true);
}

static bool add_shared_files(const Pass *pass, Script *script, ScriptCalls calls) {
    add_roster(pass, &script->files);
    add_keys(pass, &script->files);
    return member_ssh_add_files(pass->run->ctx, pass->run->blueprint, calls);
}

bool members_add_files(Run *run, Script *script, ScriptCalls calls) {
    Pass pass = {.run = run, .cluster_id = run->blueprint->cluster->id};
    if (!roster_is_used(run->ctx, pass.cluster_id))
        return !failed(run->ctx);
    read_roster(&pass);
    return add_shared_files(&pass, script, calls);
}

static void read_fault(Arena *arena, const ScriptCall *call, const char *name, const char **fault) {
    const char *why = *fault ? NULL : script_reported(arena, call, text_format(arena, "fault %s", name));
    if (why)
        *fault =
            text_format(arena, "On %s: %s", call->node->name, step_log_printable(arena, bytes_of(why), FAULT_LIMIT));
}

static void blame(Pass *pass, const Node *node, const char *cause) {
    if (pass->targets.count && !node_named(pass->targets, node->name))
        return;
    text_list_add(pass->run->ctx->arena, &pass->culprits, node->name);
    pass->cause = text_or(pass->cause, cause);
}

// A new worker on which a working member's jobs would fail must not join.
static void read_faults(Pass *pass, const ScriptCall *call) {
    Arena *arena = pass->run->ctx->arena;
    bool must_suit = call->node->roles & NODE_WORKER && !call->node->joined_at;
    for (size_t i = 0; i < pass->members.count; i++) {
        Member *member = &pass->members.items[i];
        bool worked = member->was_ready && !member->fault;
        read_fault(arena, call, member->login, &member->fault);
        if (must_suit && worked && member->fault) {
            blame(pass, call->node, text_format(arena, "%s cannot be set up. %s", member->login, member->fault));
            must_suit = false;
        }
    }
    for (size_t i = 0; i < pass->groups.count; i++)
        read_fault(arena, call, pass->groups.items[i].name, &pass->groups.items[i].fault);
}

static bool record_output(Context *ctx, const ScriptCall *call, void *pass) {
    return step_log_output(ctx, ((Pass *)pass)->run->place, call->node->name, call->exit_code, call->output);
}

// On those of the remaining nodes that have one of the roles.
static ScriptCalls run_on(Pass *pass, unsigned roles, const char *path) {
    Context *ctx = pass->run->ctx;
    NodeList chosen = {0};
    NodeList left = {0};
    for (size_t i = 0; i < pass->nodes.count; i++) {
        NodeList *list = pass->nodes.items[i].roles & roles ? &chosen : &left;
        *LIST_PUSH(ctx->arena, list) = pass->nodes.items[i];
    }
    Script script = step_script(pass->run, path, STEP_SECONDS);
    script.output_limit = REPORT_LIMIT;
    ScriptCalls calls = script_calls(ctx->arena, chosen);
    for (size_t i = 0; i < calls.count; i++) {
        if (calls.items[i].node->roles & NODE_LOGIN)
            add_login_files(pass, &calls.items[i].files);
        if (calls.items[i].node->roles & NODE_CONTROLLER)
            add_controller_files(pass, &calls.items[i].files);
    }
    if (!add_shared_files(pass, &script, calls) || !script_run(ctx, &script, calls, record_output, pass))
        return (ScriptCalls){0};
    FOR_EACH (call, calls) {
        if (call->outcome == SCRIPT_SUCCEEDED) {
            read_faults(pass, call);
            *LIST_PUSH(ctx->arena, &left) = *call->node;
        } else {
            blame(pass, call->node, step_script_cause(ctx->arena, call));
            pass->incomplete = pass->incomplete || call->node->roles & (NODE_LOGIN | NODE_CONTROLLER);
        }
    }
    pass->nodes = left;
    return calls;
}

static bool end_pass(const Pass *pass, const char *advice) {
    if (failed(pass->run->ctx))
        return false;
    return !pass->culprits.count || run_blame(pass->run, pass->culprits, pass->cause, advice);
}

// Members who are being removed and have no jobs left lose their accounts, and only then their records.
static void forget_idle_members(Pass *pass, const ScriptCall *controller) {
    Context *ctx = pass->run->ctx;
    MemberList staying = {0};
    MemberList idle = {0};
    for (size_t i = 0; i < pass->members.count; i++) {
        const Member *member = &pass->members.items[i];
        bool is_idle = member->access == MEMBER_REMOVING &&
                       script_reported(ctx->arena, controller, text_format(ctx->arena, "idle %s", member->login));
        MemberList *list = is_idle ? &idle : &staying;
        *LIST_PUSH(ctx->arena, list) = *member;
    }
    if (!idle.count)
        return;
    pass->members = staying;
    run_on(pass, NODE_ANY, "members/accounts.sh");
    for (size_t i = 0; i < idle.count && !pass->incomplete && !failed(ctx); i++)
        roster_forget_member(ctx, idle.items[i].id, pass->version);
}

static void record_pass(const Pass *pass) {
    Context *ctx = pass->run->ctx;
    db_begin(ctx);
    for (size_t i = 0; i < pass->nodes.count; i++)
        roster_record_node(ctx, pass->nodes.items[i].id, pass->version);
    if (!pass->incomplete) {
        for (size_t i = 0; i < pass->members.count; i++)
            roster_record_member(ctx, pass->members.items[i].id, pass->version, pass->members.items[i].fault);
        for (size_t i = 0; i < pass->groups.count; i++)
            roster_record_group(ctx, pass->groups.items[i].id, pass->groups.items[i].fault);
        roster_record_groups(ctx, pass->cluster_id, pass->version);
    }
    db_end(ctx);
}

static void record_group_values(const Pass *pass, const ScriptCall *controller) {
    Context *ctx = pass->run->ctx;
    FOR_EACH (group, pass->groups) {
        const char *found = script_reported(ctx->arena, controller, text_format(ctx->arena, "limits %s", group->name));
        member_group_record_values(ctx, group,
                                   found ? step_log_printable(ctx->arena, bytes_of(found), FAULT_LIMIT) : NULL);
    }
}

// Homes come last, so that a file server that hangs cannot keep anybody's access from ending.
static void apply(Pass *pass) {
    run_on(pass, NODE_ANY, "members/accounts.sh");
    ScriptCalls controller = run_on(pass, NODE_CONTROLLER, "members/associations.sh");
    if (controller.count && controller.items->outcome == SCRIPT_SUCCEEDED)
        record_group_values(pass, controller.items);
    if (controller.count && !pass->incomplete)
        forget_idle_members(pass, controller.items);
    run_on(pass, NODE_LOGIN, "members/homes.sh");
    if (!pass->incomplete)
        folders_apply(pass->run);
    record_pass(pass);
}

bool members_add_accounts(Run *run) {
    if (!roster_is_used(run->ctx, run->blueprint->cluster->id))
        return !failed(run->ctx);
    Pass pass = begin_pass(run, run->blueprint->targets, false);
    run_on(&pass, NODE_ANY, "members/accounts.sh");
    return end_pass(&pass, NULL);
}

bool members_apply(Run *run) {
    if (!roster_is_used(run->ctx, run->blueprint->cluster->id))
        return !failed(run->ctx);
    Pass pass = begin_pass(run, run->blueprint->targets, true);
    apply(&pass);
    return end_pass(&pass, NULL);
}

// An old fault fails no new change, and no follow-up of Drover's own. In a person's retry, every fault counts.
static const char *first_fault(const Pass *pass, bool is_retry) {
    Arena *arena = pass->run->ctx->arena;
    TextList counted = {0};
    FOR_EACH (member, pass->members)
        if (member->fault && (member->pending || is_retry))
            text_list_format(arena, &counted, "%s. %s", member->login, member->fault);
    FOR_EACH (group, pass->groups)
        if (group->fault && (group->pending || is_retry))
            text_list_format(arena, &counted, "%s. %s", group->name, group->fault);
    if (counted.count > 1)
        return text_format(arena, "%zu could not be set up, first %s", counted.count, counted.items[0]);
    return counted.count ? text_format(arena, "Could not set up %s", counted.items[0]) : NULL;
}

bool members_apply_change(Run *run) {
    Pass pass = begin_pass(run, (NodeList){0}, true);
    bool is_retry = run->operation->requested_by && !roster_has_change(run->ctx, pass.cluster_id);
    apply(&pass);
    if (!end_pass(&pass, pass.incomplete ? NULL : NODE_ADVICE))
        return false;
    const char *fault = first_fault(&pass, is_retry);
    return !fault || run_blame(run, (TextList){0}, fault, MEMBER_ADVICE);
}
