// What a cluster costs, and the calls that keep its charges in step with its life.
//
// Those that change something belong inside the caller's transaction. Locks are taken in the order cluster, plan,
// project's credit.
#pragma once

#include "model/billing/money.h"
#include "model/billing/term.h"
#include "model/catalog/plan.h"
#include "model/clusters/cluster.h"

typedef enum {
    PLAN_ON_DEMAND,
    PLAN_COMMITTED,
    PLAN_PRIVATE,
} PlanType;

// "on-demand", "committed", "private-cluster"; and "On-Demand", "Committed", "Private Cluster".
const char *plan_type_name(PlanType type);
const char *plan_type_label(PlanType type);

// What a new cluster asks for.
typedef struct {
    Id project_id;
    const char *plan; // may be empty on a private cluster, which has its own
    int64_t workers;
    const char *term;            // as `term_parse` reads it; empty for On-Demand
    const char *private_cluster; // a name, or empty
} OrderRequest;

typedef struct {
    const Plan *plan; // NULL where none could be found
    const Term *term;
    Id private_cluster_id;
} Order;

// Checks the plan, the least and the free number of workers, the term and the credit, and holds inventory and credit
// still until the transaction ends. Fields: "plan", "workers", "term", "private_cluster" and "credit".
Order billing_check_order(Context *ctx, const OrderRequest *request);

// Once the checked order is stored as a cluster: sets its credit aside. Nothing is charged yet.
bool billing_open(Context *ctx, Id cluster_id, const Order *order);

// Retry is a new submit, at today's price and dated from now. A Failed cluster still has its place in the inventory,
// so only credit can be short: ERROR_CONFLICT.
bool billing_reopen(Context *ctx, const Cluster *cluster);

// What that would charge, as a sentence for its preview.
const char *billing_reopening_in_words(Context *ctx, const Cluster *cluster);

// Creation succeeded: charges start, dated from the submit.
bool billing_confirm(Context *ctx, const Cluster *cluster);

// At the request to terminate or delete, and when creation fails. It may be repeated.
bool billing_stop(Context *ctx, const Cluster *cluster);

// Growth beyond `clusters.workers` needs inventory and credit (fields "workers" and "credit"); a committed cluster is
// refused with ERROR_CONFLICT. The second also charges for that size from now on.
bool billing_check_size(Context *ctx, const Cluster *cluster, int64_t workers);
bool billing_resize(Context *ctx, const Cluster *cluster, int64_t workers);

// Charges an On-Demand cluster's whole term now. Fields: "term", "credit".
bool billing_commit(Context *ctx, const Cluster *cluster, const Term *term);

// How a cluster is billed now, or was when it ended.
typedef struct {
    PlanType type;
    const Term *term;            // where committed
    const char *private_cluster; // where on one
    Money node_hourly;           // less a term's savings; 0 on a private cluster
    Money hourly;                // for all the workers
    Money prepaid;               // for the whole term; 0 until creation has succeeded
    Time ends_at;                // when the term or the private cluster ends, and On-Demand follows; or 0
} ClusterBilling;

ClusterBilling billing_of_cluster(Context *ctx, const Cluster *cluster);

// The cluster is charged nothing for its creation up to that time. One that has been created is left as it is.
bool billing_postpone(Context *ctx, const Cluster *cluster, Time start);
