#include "model/billing/billing.h"

#include "model/billing/credit.h"
#include "model/billing/ledger.h"
#include "model/billing/meter.h"
#include "model/billing/private_cluster.h"
#include "model/kit/name.h"
#include "model/machines/machine_tenants.h"

static const struct {
    const char *name;
    const char *label;
} PLAN_TYPES[] = {
    [PLAN_ON_DEMAND] = {"on-demand", "On-Demand"},
    [PLAN_COMMITTED] = {"committed", "Committed"},
    [PLAN_PRIVATE] = {"private-cluster", "Private Cluster"},
};

const char *plan_type_name(PlanType type) {
    return PLAN_TYPES[type].name;
}

const char *plan_type_label(PlanType type) {
    return PLAN_TYPES[type].label;
}

static bool require_credit(Context *ctx, Id project_id, const Order *order, int64_t workers) {
    if (order->private_cluster_id)
        return true;
    const char *nodes = text_count(ctx->arena, workers, "worker");
    const char *purpose = order->term ? text_format(ctx->arena, "The %s for %s", order->term->label, nodes)
                                      : text_format(ctx->arena, "Running %s for %d hours", nodes, CREDIT_HOURS);
    return credit_require(ctx, project_id, term_quote(order->plan->hourly_price, workers, order->term, ctx->now).due,
                          purpose);
}

static bool require_nodes(Context *ctx, const char *source, int64_t free_nodes, int64_t wanted) {
    return wanted <= free_nodes || fail_field(ctx, "workers", "Inventory not available: %s has only %s", source,
                                              text_count(ctx->arena, free_nodes, "free node"));
}

static bool require_nodes_of_plan(Context *ctx, const Plan *plan, const char *field, int64_t wanted) {
    if (plan->withheld && wanted > plan->free_nodes)
        return fail_field(ctx, field, "Inventory not available: %s has %s for this project. %s", plan->name,
                          text_count(ctx->arena, plan->free_nodes, "free node"), plan->withheld);
    return require_nodes(ctx, plan->name, plan->free_nodes, wanted);
}

static bool require_offered(Context *ctx, const Plan *plan, const Term *term) {
    return !term || plan_offers_term(plan, term->months) ||
           fail_field(ctx, "term", "%s does not offer the %s", plan->name, term->label);
}

// These two tell whether there is room for the workers.
static bool check_on_plan(Context *ctx, const OrderRequest *request, Order *order) {
    if (text_is_empty(request->plan))
        return fail_field(ctx, "plan", "Please select a plan configuration");
    Plan *plan = plan_lock(ctx, request->plan);
    tenants_narrow_plan(ctx, plan, request->project_id);
    order->plan = plan;
    if (!plan)
        return fail_field(ctx, "plan", "There is no such plan. Please select a plan configuration");
    require_offered(ctx, plan, order->term);
    if (plan->obstacle)
        return fail_field(ctx, "plan", "%s", plan->obstacle);
    if (!plan->free_nodes && !plan->withheld)
        return fail_field(ctx, "plan",
                          "Inventory not available: every %s node is in use. Choose another plan or a Private Cluster",
                          plan->name);
    return require_nodes_of_plan(ctx, plan, plan->free_nodes ? "workers" : "plan", request->workers);
}

static const PrivateCluster *private_cluster_named(Context *ctx, const OrderRequest *request) {
    PrivateClusterList all = private_cluster_list(ctx, request->project_id);
    for (size_t i = 0; i < all.count; i++)
        if (text_equal(all.items[i].name, request->private_cluster))
            return &all.items[i];
    return NULL;
}

// The Private Cluster is read twice: first to learn which plan to lock, and again under the locks. Otherwise two
// creates could both count the same free nodes.
static bool check_on_private_cluster(Context *ctx, const OrderRequest *request, Order *order) {
    const PrivateCluster *reserved = private_cluster_named(ctx, request);
    if (reserved) {
        order->plan = plan_lock(ctx, reserved->plan);
        ledger_lock(ctx, request->project_id);
        reserved = private_cluster_get(ctx, reserved->id);
    }
    if (!reserved || reserved->ended)
        return fail_field(ctx, "private_cluster", "This project has no Private Cluster named %s",
                          name_quote(ctx->arena, request->private_cluster));
    order->private_cluster_id = reserved->id;
    if (!text_is_empty(request->plan) && !text_equal(request->plan, reserved->plan))
        fail_field(ctx, "plan", "The nodes of %s are of the plan %s", reserved->name, reserved->plan);
    if (order->term)
        fail_field(ctx, "term", "A cluster on a Private Cluster has no rate of its own, and so no term");
    if (order->plan && order->plan->obstacle)
        return fail_field(ctx, "private_cluster", "%s", order->plan->obstacle);
    if (!reserved->free_nodes)
        return fail_field(ctx, "private_cluster", "Inventory not available: %s has no free node", reserved->name);
    return require_nodes(ctx, reserved->name, reserved->free_nodes, request->workers);
}

Order billing_check_order(Context *ctx, const OrderRequest *request) {
    Order order = {0};
    term_parse(ctx, "term", request->term, &order.term);
    bool has_room = text_is_empty(request->private_cluster) ? check_on_plan(ctx, request, &order)
                                                            : check_on_private_cluster(ctx, request, &order);
    if (request->workers < 1)
        fail_field(ctx, "workers", "Node count cannot be less than 1");
    else if (has_room && order.plan && !error_in_field(&ctx->error, "term"))
        require_credit(ctx, request->project_id, &order, request->workers);
    return order;
}

static Meter payer_of(const Cluster *cluster) {
    return (Meter){.project_id = cluster->project_id, .cluster_id = cluster->id};
}

static bool start_meter(Context *ctx, const Cluster *cluster, const Order *order, int64_t workers) {
    Meter meter = payer_of(cluster);
    meter.subject = cluster->name;
    meter.plan_id = cluster->plan_id;
    meter.nodes = workers;
    meter.confirmed = cluster->status == STATUS_RUNNING;
    if (order->private_cluster_id) {
        const PrivateCluster *reserved = private_cluster_get(ctx, order->private_cluster_id);
        meter.kind = METER_PRIVATE;
        meter.ends_at = reserved ? reserved->ends_at : 0;
    } else {
        Quote quote = term_quote(order->plan->hourly_price, workers, order->term, ctx->now);
        meter.kind = order->term ? METER_COMMITTED : METER_ON_DEMAND;
        meter.price = order->plan->hourly_price;
        meter.term = order->term;
        meter.prepaid = order->term ? quote.due : 0;
        meter.ends_at = quote.ends_at;
    }
    return meter_start(ctx, &meter);
}

bool billing_open(Context *ctx, Id cluster_id, const Order *order) {
    db_run(ctx, "update clusters set private_cluster_id = $2 where id = $1",
           PARAMS(DB_INT(cluster_id), DB_ID(order->private_cluster_id)));
    const Cluster *cluster = cluster_get(ctx, cluster_id);
    return cluster && start_meter(ctx, cluster, order, cluster->workers);
}

// Locks the cluster's plan and then its project's credit, and reads the plan and any Private Cluster that has not
// ended. The ledger is settled first, because that may end a Private Cluster and give its nodes back to the plan.
static bool lock_order(Context *ctx, const Cluster *cluster, Order *order) {
    plan_lock(ctx, cluster->plan);
    ledger_settle(ctx, cluster->project_id);
    Plan *plan = plan_get(ctx, cluster->plan_id);
    tenants_narrow_plan(ctx, plan, cluster->project_id);
    order->plan = plan;
    order->private_cluster_id = db_int(ctx,
                                       "select r.id from clusters c join private_clusters r"
                                       " on r.id = c.private_cluster_id where c.id = $1 and not r.released",
                                       PARAMS(DB_INT(cluster->id)));
    return !failed(ctx);
}

bool billing_reopen(Context *ctx, const Cluster *cluster) {
    Order order = {0};
    if (!lock_order(ctx, cluster, &order))
        return false;
    order.term = billing_of_cluster(ctx, cluster).term;
    if (!require_credit(ctx, cluster->project_id, &order, cluster->workers))
        return fail_fields_as_conflict(ctx);
    return start_meter(ctx, cluster, &order, cluster->workers);
}

const char *billing_reopening_in_words(Context *ctx, const Cluster *cluster) {
    Order order = {0};
    if (!lock_order(ctx, cluster, &order))
        return NULL;
    if (order.private_cluster_id)
        return "It takes its nodes from its Private Cluster again, at no further charge.";
    const Term *term = billing_of_cluster(ctx, cluster).term;
    Quote quote = term_quote(order.plan->hourly_price, cluster->workers, term, ctx->now);
    const char *currency = currency_get(ctx);
    const char *hourly = money_format(ctx->arena, quote.hourly, currency);
    if (!term)
        return text_format(ctx->arena, "Charges start again at today's price: %s an hour.", hourly);
    return text_format(ctx->arena,
                       "Its term (%s) starts again at today's price: %s an hour, and %s for the whole term.",
                       term->label, hourly, money_format(ctx->arena, quote.due, currency));
}

bool billing_confirm(Context *ctx, const Cluster *cluster) {
    Meter payer = payer_of(cluster);
    return ledger_lock(ctx, cluster->project_id) && meter_confirm(ctx, &payer);
}

bool billing_postpone(Context *ctx, const Cluster *cluster, Time start) {
    db_begin(ctx);
    ledger_lock(ctx, cluster->project_id);
    meter_postpone(ctx, cluster->id, start);
    return db_end(ctx);
}

bool billing_stop(Context *ctx, const Cluster *cluster) {
    Meter payer = payer_of(cluster);
    return ledger_lock(ctx, cluster->project_id) && meter_stop(ctx, &payer);
}

static bool require_growth(Context *ctx, const Cluster *cluster, const Order *order, int64_t added) {
    if (order->plan->obstacle)
        return fail_field(ctx, "workers", "%s", order->plan->obstacle);
    if (!order->private_cluster_id)
        return require_nodes_of_plan(ctx, order->plan, "workers", added) &&
               require_credit(ctx, cluster->project_id, order, added);
    const PrivateCluster *reserved = private_cluster_get(ctx, order->private_cluster_id);
    return reserved && require_nodes(ctx, reserved->name, reserved->free_nodes, added);
}

static bool check_size(Context *ctx, const Cluster *cluster, int64_t workers, Order *order) {
    if (!lock_order(ctx, cluster, order))
        return false;
    if (cluster->status != STATUS_RUNNING)
        return fail(ctx, ERROR_CONFLICT, "Only a running cluster can change its size.");
    if (billing_of_cluster(ctx, cluster).type == PLAN_COMMITTED)
        return fail(ctx, ERROR_CONFLICT, "A commitment fixes the cluster's size until its term ends.");
    if (workers < 1)
        return fail_field(ctx, "workers", "Node count cannot be less than 1");
    return workers <= cluster->workers || require_growth(ctx, cluster, order, workers - cluster->workers);
}

bool billing_check_size(Context *ctx, const Cluster *cluster, int64_t workers) {
    return check_size(ctx, cluster, workers, &(Order){0});
}

bool billing_resize(Context *ctx, const Cluster *cluster, int64_t workers) {
    Order order = {0};
    return check_size(ctx, cluster, workers, &order) && start_meter(ctx, cluster, &order, workers);
}

bool billing_commit(Context *ctx, const Cluster *cluster, const Term *term) {
    Order order = {.term = term};
    // Stopping first frees the credit that the cluster's own next hours had set aside.
    return lock_order(ctx, cluster, &order) && require_offered(ctx, order.plan, term) && billing_stop(ctx, cluster) &&
           require_credit(ctx, cluster->project_id, &order, cluster->workers) &&
           start_meter(ctx, cluster, &order, cluster->workers);
}

static const char *private_cluster_name(Context *ctx, Id cluster_id) {
    TextList names = db_texts(
        ctx, "select r.name from clusters c join private_clusters r on r.id = c.private_cluster_id where c.id = $1",
        PARAMS(DB_INT(cluster_id)));
    return names.count ? names.items[0] : NULL;
}

ClusterBilling billing_of_cluster(Context *ctx, const Cluster *cluster) {
    Meter meter;
    if (!meter_of_cluster(ctx, cluster->id, &meter))
        return (ClusterBilling){.type = PLAN_ON_DEMAND};
    Quote quote = term_quote(meter.price, meter.nodes, meter.term, ctx->now);
    return (ClusterBilling){
        .type = (PlanType)meter.kind,
        .term = meter.term,
        .private_cluster = meter.kind == METER_PRIVATE ? private_cluster_name(ctx, cluster->id) : NULL,
        .node_hourly = quote.node_hourly,
        .hourly = quote.hourly,
        .prepaid = meter.confirmed ? meter.prepaid : 0,
        .ends_at = meter.stopped ? 0 : meter.ends_at,
    };
}
