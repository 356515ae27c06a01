#include "model/machines/machine_action.h"

#include "api/input.h"
#include "api/operations.h"
#include "api/reply.h"
#include "api/routes.h"

static void begin_work(Request *request) {
    Input input = input_of(request);
    const Machine *machine = machine_find(request->ctx, request_parameter(request, "machine"));
    if (!machine || !input_finish(&input))
        return;
    MachineAction work = machine_action_in_path(request->path);
    Id operation_id = machine_action_queue(request->ctx, machine->id, work);
    json_t *body = json_object();
    if (work == MACHINE_ACTION_REIMAGE)
        json_object_set_new(body, "erases", holdings_to_json(holdings_of(request->ctx, machine)));
    reply_accepted(request, operation_id, body);
}

static void get_work(Request *request) {
    const Machine *machine = machine_find(request->ctx, request_parameter(request, "machine"));
    const Operation *operation = machine ? machine_action_newest(request->ctx, machine->id) : NULL;
    if (!operation)
        fail(request->ctx, ERROR_NOT_FOUND, "This machine has not been cleaned, rebooted, power-cycled or reimaged.");
    reply_operation(request, operation);
}

const Route api_machine_work_routes[] = {
    {"GET", API "/machines/{machine}/work", get_work, ACCESS_OPERATOR, 0},
    {"POST", API "/machines/{machine}/clean", begin_work, ACCESS_OPERATOR, 0},
    {"POST", API "/machines/{machine}/reboot", begin_work, ACCESS_OPERATOR, 0},
    {"POST", API "/machines/{machine}/power-cycle", begin_work, ACCESS_OPERATOR, 0},
    {"POST", API "/machines/{machine}/reimage", begin_work, ACCESS_OPERATOR, 0},
    {0},
};
