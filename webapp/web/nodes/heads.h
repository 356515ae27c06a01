// The controller and the login node, in the Nodes tab and beside the API's list of workers.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/kit/shape.h"

extern const Shape HEAD_ANSWER;

// Sets the list `heads`, for console/nodes/parts/heads.cs.
void present_heads(Request *request, View *view);

// Sets `controller` and `login` in the object, which it gives back.
json_t *heads_add_to_json(Request *request, json_t *object);
