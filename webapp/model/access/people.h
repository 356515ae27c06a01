// Everybody who may sign in, as operators manage them.
#pragma once

#include "model/access/revocation.h"
#include "model/kit/listing.h"

typedef struct {
    User user;
    bool is_disabled;
    Id invited_to;     // the project whose admins hold their first link; 0 where none does
    TextList projects; // "default (admin)"
    Time created_at;
    Time link_expires_at; // 0 where no link is open
} Person;

typedef LIST_OF(Person) PersonList;

// "active", "invited" (no password yet) or "disabled".
const char *person_state(const Person *person);

// By name, which is also what is searched.
PersonList people_list(Context *ctx, const Listing *listing, int64_t *total);

// Ignores case. Both fail with ERROR_NOT_FOUND; the second keeps others from changing the person until the commit.
Person *person_find(Context *ctx, const char *name);
Person *person_lock(Context *ctx, const char *name);

// They have no password until they use a link. The name is put in lower case. Field: "name".
Person *person_create(Context *ctx, const char *name, bool is_operator);

// Disabling ends their sessions, tokens and link for good. Both fail with ERROR_CONFLICT rather than leave no operator.
// The second concerns the role that is given by hand, and fails likewise to take away one that a group gives.
bool person_set_disabled(Context *ctx, const Person *person, bool disabled, Revocation *revocation);
bool person_set_operator(Context *ctx, const Person *person, bool is_operator, Revocation *revocation);

// Whoever holds a link can become its person. So while a project's admins hold one, the person gets no rights outside
// that project: why not, or NULL. `project_id` is 0 for an operator's rights.
const char *person_grant_obstacle(Arena *arena, const Person *person, Id project_id);
