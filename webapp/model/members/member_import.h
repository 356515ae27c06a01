// A team from a CSV file: all of it, or nobody.
#pragma once

#include "base/buffer.h"
#include "model/members/member.h"

typedef struct {
    MemberList members; // empty on failure
    TextList ignored_columns;
    Id operation_id; // 0 for a preview
} MemberImport;

// Faults go to the field "file", with their lines. A login name may have several rows, one for each key. A preview
// changes nothing, and shows the ids that the members would get just now.
// Where the confirmed preview is out of date, this fails and gives the new one.
MemberImport members_import(Context *ctx, const Project *project, const Cluster *cluster, Bytes file, bool preview);
