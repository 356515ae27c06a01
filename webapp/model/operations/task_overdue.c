#include "model/operations/task_overdue.h"

#include "db/db.h"

bool task_fail_overdue(Context *ctx) {
    return db_run(
        ctx,
        "update tasks set state = 'failed', finished_at = deadline, in_doubt = state = 'running',"
        " error = case state when 'queued' then $1 else $2 end where finished_at is null and deadline <= now()",
        PARAMS(TASK_NEVER_TAKEN, TASK_ABANDONED));
}
