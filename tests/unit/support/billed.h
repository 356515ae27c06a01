// Clusters with billing and no machines, in the project `default`, under a clock that the test sets.
#pragma once

#include "model/access/project.h"
#include "model/billing/billing.h"
#include "support/database.h"

// Acts as `admin` from now on. The project's balance becomes `credit`, and local-gpu8 costs `price` with every term.
const Project *billed_set_up(Context *ctx, const char *now, const char *credit, const char *price);

void billed_set_clock(Context *ctx, const char *now);
void billed_set_price(Context *ctx, const char *price);

// On local-gpu8 unless the order names a private cluster. NULL where it is refused.
const Cluster *billed_submit(Context *ctx, const char *name, OrderRequest order);

// Submitted, and Running at once.
const Cluster *billed_run(Context *ctx, const char *name, OrderRequest order);

// All that the project has been charged, posted or not; and what of that is posted.
const char *billed_total(Context *ctx);
const char *billed_posted(Context *ctx);

// The context has failed in this field with a message that holds `part`. Clears the failure.
void assert_fault(Context *ctx, const char *field, const char *part);
void assert_conflict(Context *ctx, const char *part);

// Takes the action as the project's admin, and gives its operation's id. `term` is for "commit".
Id billed_act(Context *ctx, const Project *project, const Cluster *cluster, const char *action, const char *term);
