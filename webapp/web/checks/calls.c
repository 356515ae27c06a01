// The JSON calls. routes.c says what each takes and answers.
#include "model/checks/check_result.h"
#include "model/checks/check_schedule.h"
#include "web/checks/fields.h"
#include "web/checks/routes.h"
#include "web/kit/kit.h"

void call_list_checks(Request *request) {
    Listing listing;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    CheckFilter filter = {0};
    query_read(request, &CHECK_QUERY, &filter);
    int64_t total = 0;
    CheckResultList results =
        check_result_list(request->ctx, request->cluster->id, request->project->role, &filter, &listing, &total);
    CheckSchedule schedule = check_schedule_of(request->ctx, request->cluster->id);
    REPLY_PAGE(request, results, &listing, total,
               json_pack("{so}", "schedule", json_of(request, &CHECK_SCHEDULE_INPUT, &schedule)));
}

void call_set_check_schedule(Request *request) {
    CheckSchedule wanted = check_schedule_of(request->ctx, request->cluster->id);
    if (input_read(request, &CHECK_SCHEDULE_INPUT, &wanted) &&
        check_schedule_set(request->ctx, request->project, request->cluster, wanted))
        REPLY(request, &wanted);
}
