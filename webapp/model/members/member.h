// The people who log in to a cluster, as they are stored. member_change.h changes them.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"

typedef enum {
    MEMBER_ACTIVE,
    MEMBER_DISABLED,
    MEMBER_REMOVING, // disabled, and gone once their last job has ended
} MemberAccess;

typedef struct {
    Id id;
    const char *login;
    int64_t uid; // also the gid of their own group
    const char *home;
    bool sudo;
    TextList keys;          // lines for authorized_keys
    const char *user;       // the console user that they are linked to, or NULL
    TextList linked_keys;   // that user's
    const char *mail;       // where their jobs' mail goes, or NULL
    const char *mail_fault; // why the last attempt to send there failed, or NULL
    TextList groups;        // the first is their default Slurm account
    MemberAccess access;
    bool cancel_jobs;
    bool pending;   // the newest change has yet to be acted on
    bool was_ready; // at any time
    // "applying", "ready", "disabled", "removing" or "failed". Ready means that account, home and association work.
    const char *state;
    const char *fault; // NULL unless it has failed
    // What Drover had set in Slurm before the controller kept notes of it: the default account (NULL where that is not
    // known), and the accounts that were open to their jobs.
    const char *earlier_default;
    TextList earlier_open;
    Time created_at;
} Member;

typedef LIST_OF(Member) MemberList;

// "active", "disabled", "removing".
const char *member_access_name(MemberAccess access);

// By login name. The listing (may be NULL) searches login names, groups, mail addresses and console users. `total` may
// be NULL.
MemberList member_list(Context *ctx, Id cluster_id, const Listing *listing, int64_t *total);

// The same for the members of one group, or for all where `group` is empty.
MemberList member_list_of_group(Context *ctx, Id cluster_id, const char *group, const Listing *listing, int64_t *total);

// Fails with ERROR_NOT_FOUND.
Member *member_find(Context *ctx, Id cluster_id, const char *login);

// The active member that is linked to the console user; NULL, without failing, where there is none.
Member *member_of_user(Context *ctx, Id cluster_id, Id user_id);

// Whether any member's home is below the mount path.
bool member_homes_are_on(Context *ctx, Id cluster_id, const char *mount_path);

// The path of the read-write mount that holds `home`. For NULL, that of the one where new homes go. NULL for none.
const char *member_home_mount(Context *ctx, Id cluster_id, const char *home);

// Why the cluster can have no new members, as a sentence; NULL where it can.
const char *member_obstacle(Context *ctx, const Cluster *cluster);
