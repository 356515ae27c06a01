// Which projects have been root on a machine. Root can plant what no cleaning finds, so until the machine is reimaged
// it is kept for that project, unless the site's projects trust each other.
#pragma once

#include "model/catalog/plan.h"
#include "model/machines/machine.h"

// The cluster is about to be set up on the machine.
bool tenants_note(Context *ctx, Id machine_id, Id cluster_id);

// The machine names the last cluster that it served, which a restored database or a new registration may not know of.
// Its word only ever narrows who may have it.
bool tenants_note_reported(Context *ctx, Id machine_id, Id cluster_id);

// The machine has been reimaged.
bool tenants_forget(Context *ctx, Id machine_id);

// Who may have it, as a sentence; NULL where any project may.
const char *tenants_restriction(Arena *arena, const Machine *machine);

// Lowers the plan's free nodes to those that the project can get, and sets `withheld`.
void tenants_narrow_plan(Context *ctx, Plan *plan, Id project_id);

// The plans as the project can order a new cluster from them.
PlanList tenants_plans_for(Context *ctx, Id project_id);

// How many of a plan's idle machines are kept from the project.
int64_t tenants_kept_from(Context *ctx, Id plan_id, Id project_id);

// Why that many free machines are of no use to a project, as a sentence.
const char *tenants_explain(Arena *arena, int64_t kept, const char *noun);
