#include "web/members/fields.h"

#include "model/members/member_change.h"
#include "model/members/member_group.h"
#include "model/members/member_import.h"
#include "model/members/worker_ssh.h"
#include "model/slurm_config/partition_use.h"
#include "web/kit/kit.h"

static const Field MEMBER_CHANGE_INPUT_FIELDS[] = {
    {"public_keys", IN(MemberValues, keys), .most = MEMBER_KEY_LIMIT},
    {"sudo", IN(MemberValues, sudo)},
    {"user", IN(MemberValues, user), .flags = FIELD_NULLABLE, .about = "The console user to link; null ends the link."},
    {"mail", IN(MemberValues, mail), .flags = FIELD_NULLABLE, .most = 254,
     .about = "Where the mail of `--mail-type` goes; null for nowhere."},
    {"groups", IN(MemberValues, groups), .about = "The first is the default Slurm account."},
    {0},
};
const Shape MEMBER_CHANGE_INPUT = {INPUT("MemberChange", MemberValues),
                                   .about = "What is left out stays as it is. A member needs a key or a console user.",
                                   .fields = MEMBER_CHANGE_INPUT_FIELDS};

static const Field MEMBER_INPUT_FIELDS[] = {
    {"login", IN(MemberValues, login), .flags = FIELD_REQUIRED, .most = 32},
    {.type = FIELD_PART, .shape = &MEMBER_CHANGE_INPUT},
    {"uid", IN(MemberValues, uid), .flags = FIELD_OR_NUMBER, .about = "The owner of an existing home."},
    {"home", IN(MemberValues, home), .most = 255, .about = "Inside a read-write volume."},
    {"inherit_files", IN(MemberValues, inherit_files), .usual = "false",
     .about = "Where a removed member had this login: take their uid and files. Otherwise uid and home are new."},
    {0},
};
const Shape MEMBER_INPUT = {INPUT("MemberRequest", MemberValues), .fields = MEMBER_INPUT_FIELDS};

const Shape MEMBERS_QUERY = ONE_TEXT("group", .most = 32, .about = "Only the members of this group.");

const Shape ACCESS_INPUT = ONE_TEXT("jobs", .flags = FIELD_REQUIRED, .choices = "finish|cancel");

#define LIMIT(value) IN(MemberGroupRequest, values[value]), .flags = FIELD_NULLABLE | FIELD_OR_NUMBER

static const Field GROUP_LIMITS_INPUT_FIELDS[] = {
    {"fair_share", LIMIT(GROUP_FAIR_SHARE), .about = "From 1 to 1,000,000."},
    {"gpu_cap", LIMIT(GROUP_GPU_CAP), .about = "From 0 to 1,000,000."},
    {"job_cap", LIMIT(GROUP_JOB_CAP), .about = "From 0 to 1,000,000."},
    {"time_limit", LIMIT(GROUP_TIME_LIMIT), .about = "Minutes, or Slurm's notation."},
    {0},
};
const Shape GROUP_LIMITS_INPUT = {INPUT("MemberGroupLimits", MemberGroupRequest),
                                  .about = "What is left out stays as it is, and null takes a limit away.",
                                  .fields = GROUP_LIMITS_INPUT_FIELDS};

static const Field MEMBER_GROUP_INPUT_FIELDS[] = {
    {"name", IN(MemberGroupRequest, name), .flags = FIELD_REQUIRED, .most = 32},
    {.type = FIELD_PART, .shape = &GROUP_LIMITS_INPUT},
    {"inherit_files", IN(MemberGroupRequest, inherit_files), .usual = "false",
     .about = "Where a deleted group had this name: take its gid and files. Otherwise gid and folders are new."},
    {0},
};
const Shape MEMBER_GROUP_INPUT = {INPUT("MemberGroupRequest", MemberGroupRequest), .fields = MEMBER_GROUP_INPUT_FIELDS};

static void complete_member(Request *request, const void *item, json_t *answer) {
    const Member *member = item;
    JSON_SET(answer, "{ss}", "access", member_access_name(member->access));
    if (member->access != MEMBER_ACTIVE || !member->was_ready)
        return;
    const char *fingerprint = workers_host_key_fingerprint(request->ctx, request->cluster->id);
    JSON_SET(answer, "{ss? ss? ss?}", "ssh_command",
             cluster_ssh_command_as(request->arena, request->cluster, member->login), "ssh_config",
             ssh_config_as(request->arena, request->cluster, member->login, fingerprint),
             "workers_host_key_fingerprint", fingerprint);
}

static const Field MEMBER_ANSWER_FIELDS[] = {
    {"login", IN(Member, login)},
    {"uid", IN(Member, uid)},
    {"home", IN(Member, home)},
    {"sudo", IN(Member, sudo)},
    {"public_keys", IN(Member, keys)},
    {"user", IN(Member, user), .flags = FIELD_NULLABLE},
    {"user_keys", IN(Member, linked_keys), .about = "The linked console user's."},
    {"mail", IN(Member, mail), .flags = FIELD_NULLABLE},
    {"mail_error", IN(Member, mail_fault), .flags = FIELD_NULLABLE,
     .about = "Why the last attempt to send there failed."},
    {"groups", IN(Member, groups)},
    {"access", COMPUTED(FIELD_TEXT), .choices = "active|disabled|removing", .about = "What is wanted."},
    {"state", IN(Member, state), .choices = "applying|ready|disabled|removing|failed"},
    {"error", IN(Member, fault), .flags = FIELD_NULLABLE},
    {"ssh_command", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"ssh_config", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE,
     .about = "Lines for `~/.ssh/config`. They name the login node CLUSTER, and each worker CLUSTER-worker-N."},
    {"workers_host_key_fingerprint", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE,
     .about = "Of the key that every worker shows to those lines."},
    {"created_at", AS(FIELD_TIME, Member, created_at)},
    {0},
};
const Shape MEMBER_ANSWER = {ANSWER("Member", Member), .complete = complete_member, .fields = MEMBER_ANSWER_FIELDS};

static const Field BESIDE_MEMBERS_ANSWER_FIELDS[] = {
    {"lagging_nodes", COMPUTED(FIELD_TEXTS), .about = "Nodes that missed a change."},
    {0},
};
const Shape BESIDE_MEMBERS_ANSWER = {.fields = BESIDE_MEMBERS_ANSWER_FIELDS};

static const Field MEMBER_IMPORT_ANSWER_FIELDS[] = {
    {"items", AS(FIELD_OBJECTS, MemberImport, members), .shape = &MEMBER_ANSWER},
    {"ignored_columns", IN(MemberImport, ignored_columns)},
    {0},
};
const Shape MEMBER_IMPORT_ANSWER = {ANSWER("MemberImport", MemberImport), .fields = MEMBER_IMPORT_ANSWER_FIELDS};

static void complete_member_group(Request *request, const void *item, json_t *answer) {
    const MemberGroup *group = item;
    TextList by_hand = {0};
    for (size_t i = 0; i < GROUP_VALUE_COUNT; i++)
        if (group->is_by_hand[i])
            text_list_add(request->arena, &by_hand, GROUP_FIELDS[i]);
    JSON_SET(answer, "{so so}", "set_by_hand", json_texts(by_hand), "partitions",
             json_texts(partitions_allowing(request->ctx, request->cluster->id, group->name)));
}

static const Field MEMBER_GROUP_ANSWER_FIELDS[] = {
    {"name", IN(MemberGroup, name)},
    {"gid", IN(MemberGroup, gid)},
    {"fair_share", IN(MemberGroup, actual[GROUP_FAIR_SHARE]), .flags = FIELD_NULL_IF_NEGATIVE,
     .about = "Null where root has set it to `parent`"},
    {"gpu_cap", IN(MemberGroup, actual[GROUP_GPU_CAP]), .flags = FIELD_NULL_IF_NEGATIVE},
    {"job_cap", IN(MemberGroup, actual[GROUP_JOB_CAP]), .flags = FIELD_NULL_IF_NEGATIVE},
    {"time_limit", IN(MemberGroup, actual[GROUP_TIME_LIMIT]), .flags = FIELD_NULL_IF_NEGATIVE, .about = "Minutes."},
    {"set_by_hand", COMPUTED(FIELD_TEXTS), .choices = "fair_share|gpu_cap|job_cap|time_limit",
     .about = "Those that root has set with sacctmgr."},
    {"partitions", COMPUTED(FIELD_TEXTS), .about = "Those whose `groups` name it."},
    {"members", IN(MemberGroup, members)},
    {"state", IN(MemberGroup, state), .choices = "applying|ready|failed"},
    {"error", IN(MemberGroup, fault), .flags = FIELD_NULLABLE},
    {0},
};
const Shape MEMBER_GROUP_ANSWER = {ANSWER("MemberGroup", MemberGroup),
                                   .about = "The four values are those that Slurm has, or is about to get.",
                                   .complete = complete_member_group, .fields = MEMBER_GROUP_ANSWER_FIELDS};
