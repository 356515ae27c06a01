// Makes a restored record say what its cluster really has. What nodes report is checked as a form's fields are, and
// what fails becomes an obstacle. Each call is one transaction, is safe to repeat, and changes no node.
#pragma once

#include "model/clusters/provisioning.h"
#include "model/members/member_group.h"
#include "model/nodes/node.h"
#include "model/slurm_config/slurm_config.h"

typedef struct {
    const Cluster *cluster;
    TextList news;      // sentences: what the record has taken over
    TextList obstacles; // sentences: what it could not, and a change might harm
} Adoption;

void adoption_object(Context *ctx, Adoption *adoption, const char *what, TextList names);

// Turns the context's failure, if it has one that is not fatal, into an obstacle. `subject` is "The member ada".
void adoption_take_failure(Context *ctx, Adoption *adoption, const char *subject);

// ---- Members and groups

typedef struct {
    const char *login;
    const char *uid;
    const char *home;
    bool is_missing; // the node has Drover's note of it and no account, so nothing else is known
    bool is_open;
    bool sudo;
    TextList keys;
    const char *default_account;
} FoundMember;

typedef struct {
    const char *name;
    const char *gid;
    int64_t values[GROUP_VALUE_COUNT];
    TextList members;
} FoundGroup;

typedef struct {
    LIST_OF(FoundMember) members;
    LIST_OF(FoundGroup) groups;
} FoundRoster;

void adopt_roster(Context *ctx, Adoption *adoption, const FoundRoster *found);

// ---- The Slurm configuration

typedef struct {
    const char *slurm_conf;                // the controller's
    const char *platform;                  // the platform's part of it, as Drover would write it now
    const char *scripts[JOB_SCRIPT_COUNT]; // NULL for one that no node has
} FoundSlurm;

// Stores what was found as a new version, if it differs from the one in force.
void adopt_slurm_config(Context *ctx, Adoption *adoption, const FoundSlurm *found);

// ---- Workers and images

typedef struct {
    Node node;     // its id is that of its record, or 0 for a new one
    Id machine_id; // where it is a registered one
    Id earlier_id; // the id that its lost record had, or 0
    bool has_joined;
    NodeFacts facts;
    NodeDevices devices;
} FoundWorker;

typedef LIST_OF(FoundWorker) FoundWorkerList;

// The machines of those that are gone are held, not touched. The bill follows from now on.
void adopt_workers(Context *ctx, Adoption *adoption, FoundWorkerList found, NodeList gone);

typedef struct {
    const char *node;
    Id image_id;
} FoundImage;

typedef LIST_OF(FoundImage) FoundImageList;

// The cluster's image becomes `image_id`. Nodes that are not listed keep the image on record.
void adopt_images(Context *ctx, Adoption *adoption, Id image_id, FoundImageList found);

// ---- Mounts and root's keys

typedef struct {
    const char *path;
    const char *volume; // NULL where the project has none like it
} FoundMount;

typedef LIST_OF(FoundMount) FoundMountList;

void adopt_mounts(Context *ctx, Adoption *adoption, FoundMountList found);

// Adopts only keys that the project has. A project's key can open other clusters too, so no node may add one.
void adopt_root_keys(Context *ctx, Adoption *adoption, TextList lines);
