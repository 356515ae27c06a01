// Making, granting and deleting volumes.
//
// `project` is where the request was made, with the role of who made it. NULL is an operator outside any project.
#pragma once

#include "model/access/project.h"
#include "model/volumes/volume.h"

enum {
    VOLUME_PROJECT_LIMIT = 100 // how many one project's admins may make
};

typedef struct {
    const char *name;
    const char *site;
    const char *kind;
    VolumeSource source;
    TextList projects; // to grant it to, besides the one in which it is made
} VolumeRequest;

// Where a live cluster has it mounted.
typedef struct {
    const char *project;
    const char *cluster;
    const char *path;
    Id cluster_id;
} VolumeUse;

typedef LIST_OF(VolumeUse) VolumeUseList;

// Only operators name a source, or see it and the other projects.
bool volume_is_operated(const Project *project);

// 0 for NULL: what the functions of volume.h take.
Id volume_scope(const Project *project);

// In the project's clusters or, for NULL, in all.
VolumeUseList volume_uses(Context *ctx, const Project *project, const Volume *volume);

// The names of the projects that it is granted to.
TextList volume_projects(Context *ctx, const Volume *volume);

// The addresses of its site's machines, which its file server must export it to.
TextList volume_export_addresses(Context *ctx, const Volume *volume);

// Fields: "name", "site", "kind", "mount_type", "source", "mount_options", "projects".
Volume *volume_create(Context *ctx, const Project *project, const VolumeRequest *request);

// These three are for operators. A source cannot change, nor a grant end, under a cluster that has it mounted.
bool volume_set_source(Context *ctx, const Volume *volume, VolumeSource source);
bool volume_set_projects(Context *ctx, const Volume *volume, TextList projects);
bool volume_set_grant(Context *ctx, const Volume *volume, const Project *project, bool granted);

// An admin may delete only what the project made and has to itself.
bool volume_is_deletable_by(Context *ctx, const Project *project, const Volume *volume);
bool volume_require_deletable(Context *ctx, const Project *project, const Volume *volume);

// Names the live clusters that have it mounted; NULL where there are none.
const char *volume_delete_obstacle(Context *ctx, const Volume *volume);

// Removes no file. ERROR_CONFLICT at an obstacle.
bool volume_delete(Context *ctx, const Project *project, const Volume *volume);

// A sentence that tells where its files are once it is deleted.
const char *volume_fate(Context *ctx, const Volume *volume);
