// Incidents as the templates in console/repair show them, on their own pages and on others.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/repair/incident.h"

// The path's {id}, or ALL_WAITING where it has none.
Id incident_to_approve(const Request *request);

// For the macros of macros/incident.cs, with the list `jobs`.
void incident_fill(const Request *request, View *view, const Incident *incident);

// Sets `incident` for the macro `incident_mark`, if one of them is that worker's.
void incident_mark_worker(const Request *request, View *view, OpenIncidentList open, Id node_id);

// For the macro `repair_links`: the mode, and the way to the list.
void incidents_add_links(const Request *request, View *view, OpenIncidentList open);

// For the macro `repair_banners`: the breaker, and the incidents and jobs that wait for a person.
void incidents_add_banners(const Request *request, View *view);

// For parts/overview.cs.
void incidents_add_lost_time(const Request *request, View *view);

// These three fill `incidents`, for parts/of_worker.cs, parts/of_job.cs and parts/of_machine.cs.
void incidents_add_of_worker(const Request *request, View *view, const char *name);
void incidents_add_of_job(const Request *request, View *view, const Job *job);
void incidents_add_of_machine(const Request *request, View *view, Id machine_id);
