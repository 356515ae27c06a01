#include "model/clusters/cluster_commit.h"

#include "model/access/audit.h"
#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "model/clusters/action.h"
#include "model/operations/operation.h"

static const Term *check_term(Context *ctx, const char *text) {
    const Term *term = NULL;
    if (term_parse(ctx, "term", text, &term) && !term)
        fail_field(ctx, "term", "Please select a term");
    return term;
}

static Id record(Context *ctx, const Cluster *cluster) {
    ClusterBilling billing = billing_of_cluster(ctx, cluster);
    if (!billing.term)
        return 0;
    const char *summary = text_format(ctx->arena, "%s for %s", billing.term->label,
                                      money_format(ctx->arena, billing.prepaid, currency_get(ctx)));
    audit_record(ctx, cluster->project_id, "cluster.commit", cluster->name, summary);
    Id id = operation_queue(ctx, &(OperationRequest){.kind = "commit",
                                                     .title = "Convert to committed plan",
                                                     .project_id = cluster->project_id,
                                                     .cluster_id = cluster->id});
    db_run(ctx,
           "with done as (update operations set state = 'succeeded', started_at = $2, finished_at = $2 where id = $1)"
           " insert into operation_steps (operation_id, position, name, title, state, started_at, finished_at)"
           " values ($1, 0, 'commit', $3, 'succeeded', $2, $2)",
           PARAMS(DB_INT(id), DB_TIME(ctx->now), text_format(ctx->arena, "Start the %s", summary)));
    return id;
}

Id cluster_commit(Context *ctx, const Project *project, const Cluster *cluster, const char *term_text) {
    Id operation_id = 0;
    db_begin(ctx);
    cluster = action_begin(ctx, ACTION_COMMIT, project, cluster);
    const Term *term = cluster ? check_term(ctx, term_text) : NULL;
    if (term && billing_commit(ctx, cluster, term))
        operation_id = record(ctx, cluster);
    return db_end(ctx) ? operation_id : 0;
}
