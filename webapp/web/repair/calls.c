// The JSON calls. routes.c says what each takes and answers.
#include "model/repair/incident_approval.h"
#include "model/repair/repair_mode.h"
#include "web/kit/kit.h"
#include "web/machines/machine_view.h"
#include "web/repair/fields.h"
#include "web/repair/incident_view.h"
#include "web/repair/routes.h"

void call_get_repair_mode(Request *request) {
    OneText mode = {repair_mode_name(repair_mode_of(request->ctx, request->cluster->id))};
    REPLY(request, &mode);
}

void call_set_repair_mode(Request *request) {
    OneText mode = {0};
    if (input_read(request, &REPAIR_MODE_INPUT, &mode) &&
        repair_mode_set(request->ctx, request->project, request->cluster, mode.text))
        REPLY(request, &mode);
}

static void reply_incidents(Request *request, IncidentFilter filter) {
    Listing listing;
    int64_t total;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    query_read(request, &INCIDENT_QUERY, &filter);
    IncidentList incidents = incident_list(request->ctx, &filter, &listing, &total);
    REPLY_PAGE(request, incidents, &listing, total, NULL);
}

void call_list_incidents(Request *request) {
    reply_incidents(request, (IncidentFilter){.cluster_id = request->cluster->id});
}

void call_list_machine_incidents(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine)
        reply_incidents(request, (IncidentFilter){.machine_id = machine->id});
}

void call_get_incident(Request *request) {
    REPLY(request, incident_find(request->ctx, request->cluster->id, request_id_parameter(request, "id")));
}

void call_approve_repair(Request *request) {
    Approval approval;
    if (incident_approve(request->ctx, request->project, request->cluster, incident_to_approve(request), &approval))
        REPLY(request, &approval);
}
