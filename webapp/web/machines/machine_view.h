// A machine as the templates in console/machines show it.
#pragma once

#include "model/machines/machine_request.h"
#include "web/kit/frame.h"

#define MACHINES_PATH "/machines"

// The pattern's {machine}.
const Machine *machine_of_request(Request *request);
const char *machine_url(Arena *arena, const Machine *machine);

// All but its findings.
void machine_view_fill(Request *request, View *view, const Machine *machine);

// Adds `form.NAME` for every field, with the choices of site and plan.
void machine_form_add(Request *request, View *view, const MachineRequest *values);
