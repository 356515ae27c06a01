// What lets a person in beside their role: keys for root, members, and links that they made for others.
#pragma once

#include "base/context.h"

typedef enum {
    WAY_ROOT_KEY,
    WAY_MEMBER,
    WAY_SUDO,
    WAY_PASTED_KEY, // one of their keys, on a member who is not theirs
    WAY_LINK,       // whoever made a one-time link can take its account
} WayKind;

// As the view `standings` counts.
enum {
    RANK_NONE,
    RANK_VIEWER,
    RANK_RESEARCHER,
    RANK_ADMIN
};

typedef struct {
    const char *id; // "default/demo/member/researcher1"
    WayKind kind;
    const char *kind_name;
    const char *description;
    Id user_id;
    const char *user;
    Id project_id; // 0, and NULL, for an operator's link
    const char *project;
    Id cluster_id; // likewise for any link
    const char *cluster;
    Id key_id;
    const char *public_key;
    Id member_id;
    const char *login; // "root" for a root key
    Id invitee_id;
    int rank;             // the person's, in that project
    int needs;            // the rank that it goes with
    int64_t cluster_keys; // how many root has there
    bool outlives_role;
} WayIn;

typedef LIST_OF(WayIn) WayInList;

// By person, project and cluster. An id of 0 is everybody, or every project.
WayInList ways_in_list(Context *ctx, Id user_id, Id project_id);

// Those that were kept when their person left, or that nobody could be asked about.
WayInList ways_in_outliving_roles(Context *ctx, Id user_id, Id project_id);

bool way_in_is_kind(const char *name);

// Whether the cluster of this root key has no other than those in the list.
bool way_in_is_among_last_keys(const WayIn *way, WayInList ways);

// Whether `names` has its id, its kind, or "all".
bool way_in_is_named(const WayIn *way, TextList names);
