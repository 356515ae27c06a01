#include "web/checks/fields.h"

#include "model/checks/check.h"
#include "model/checks/check_result.h"
#include "model/checks/check_schedule.h"

static const Field CHECK_QUERY_FIELDS[] = {
    {"node", IN(CheckFilter, node), .about = "A worker's name."},
    {"verdict", IN(CheckFilter, verdict), .choices = CHECK_VERDICTS},
    {"latest", IN(CheckFilter, latest),
     .about = "Only one result for each test of each worker: a failure that still stands, or else the newest."},
    {0},
};
const Shape CHECK_QUERY = {INPUT(NULL, CheckFilter), .fields = CHECK_QUERY_FIELDS};

static const Field CHECK_RESULT_ANSWER_FIELDS[] = {
    {"id", IN(CheckResult, id)},
    {"node", IN(CheckResult, node)},
    {"former_machine", IN(CheckResult, is_former), .about = "The worker has since been replaced or removed."},
    {"operation", IN(CheckResult, operation_id), .flags = FIELD_NULL_IF_ZERO},
    {"occasion", IN(CheckResult, occasion), .choices = "join|repair|schedule|demand"},
    {"level", IN(CheckResult, level)},
    {"test", IN(CheckResult, test), .choices = "dcgm|nccl|nccl_pair|rdma"},
    {"verdict", IN(CheckResult, verdict), .choices = CHECK_VERDICTS},
    {"bandwidth", IN(CheckResult, bandwidth), .flags = FIELD_NULL_IF_NEGATIVE},
    {"floor", IN(CheckResult, floor), .flags = FIELD_NULL_IF_NEGATIVE, .about = "The plan's, at that time."},
    {"median", IN(CheckResult, median), .flags = FIELD_NULL_IF_NEGATIVE, .about = "Of the cluster's workers."},
    {"unit", IN(CheckResult, unit), .flags = FIELD_NULLABLE, .choices = "GB/s|Gb/s"},
    {"partners", IN(CheckResult, partners)},
    {"detail", IN(CheckResult, detail), .flags = FIELD_NULLABLE, .about = "Why it did not pass."},
    {"evidence", IN(CheckResult, evidence), .flags = FIELD_NULLABLE,
     .about = "What the tool printed. Null unless you are an admin."},
    {"consequence", IN(CheckResult, consequence), .flags = FIELD_NULLABLE,
     .about = "Whether a failure led to a drain."},
    {"simulated", IN(CheckResult, simulated)},
    {"at", AS(FIELD_TIME, CheckResult, at)},
    {0},
};
const Shape CHECK_RESULT_ANSWER = {ANSWER("CheckResult", CheckResult), .fields = CHECK_RESULT_ANSWER_FIELDS};

static const Field CHECK_SCHEDULE_INPUT_FIELDS[] = {
    {"every_hours", IN(CheckSchedule, every_hours), .most = CHECK_HOURS_LIMIT, .about = "0 is never."},
    {"level", IN(CheckSchedule, level), .least = CHECK_SHORT, .most = CHECK_LONG},
    {0},
};
const Shape CHECK_SCHEDULE_INPUT = {INPUT("CheckSchedule", CheckSchedule), .fields = CHECK_SCHEDULE_INPUT_FIELDS};

static const Field BESIDE_CHECKS_ANSWER_FIELDS[] = {
    {"schedule", COMPUTED(FIELD_OBJECT), .shape = &CHECK_SCHEDULE_INPUT},
    {0},
};
const Shape BESIDE_CHECKS_ANSWER = {.fields = BESIDE_CHECKS_ANSWER_FIELDS};
