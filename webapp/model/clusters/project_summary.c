#include "model/clusters/project_summary.h"

#include "db/db.h"
#include "model/billing/credit.h"

ProjectSummary project_summary(Context *ctx, Id project_id) {
    Row row;
    if (!db_find(
            ctx,
            "select credit_low, array(select c.name from snapshots s join clusters c on c.id = s.cluster_id"
            "  where s.source = 'controller' and s.fault is not null and c.project_id = $1 and c.status = 'running')"
            " as unanswering from project_summaries where project_id = $1",
            PARAMS(DB_INT(project_id)), &row))
        return (ProjectSummary){0};
    ProjectSummary summary = {.unanswering = row_texts(row, "unanswering")};
    if (row_bool(row, "credit_low")) {
        Credit credit = credit_of(ctx, project_id);
        summary.credit_warning = credit_warning(ctx->arena, &credit);
    }
    return summary;
}
