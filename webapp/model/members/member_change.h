// Creating, changing and removing members. Each call gives the id of the operation that carries it out, or 0.
#pragma once

#include "model/jobs/job.h"
#include "model/members/member.h"
#include "model/members/roster.h"

enum {
    MEMBER_LIMIT = 500, // in a cluster
    MEMBER_KEY_LIMIT = 20,
};

// The fields have these names. What is NULL is left as it is, or gets its default.
typedef struct {
    const char *login;
    const TextList *public_keys; // as pasted; each text may hold several, one after another
    const bool *sudo;
    const char *user; // empty for no link
    const char *mail; // empty for none
    const TextList *groups;
    // For files that exist already; only at creation.
    const char *uid;
    const char *home;
    bool inherit_files; // of the removed member who had this login name
} MemberRequest;

Id member_create(Context *ctx, const Project *project, const Cluster *cluster, const MemberRequest *request);

// Changes the member that the request names.
Id member_update(Context *ctx, const Project *project, const Cluster *cluster, const MemberRequest *request);

// Disabling and removing end the member's sessions and keep their files. For those two the field "jobs" is required:
// "finish" or "cancel".
Id member_set_access(Context *ctx, const Project *project, const Cluster *cluster, const char *login,
                     MemberAccess access, const char *jobs);

// `member_create` in two parts, for many members in one transaction.
RosterChange member_begin_adding(Context *ctx, const Project *project, const Cluster *cluster);
bool member_add(Context *ctx, const Cluster *cluster, RosterChange change, const MemberRequest *request);

// For a restored console, in its transaction: stores the member as the cluster has them, after the checks of a form.
// One without an id is new, and gets the uid. It queues nothing.
bool member_adopt(Context *ctx, const Cluster *cluster, const char *uid, const Member *found);

// The preview of ending a member's access. Only cancelling their jobs is bound to it.
JobCountList member_preview_jobs(Context *ctx, Id cluster_id, const char *login);
