// Operations as the API shows them.
#pragma once

#include "http/request.h"
#include "model/operations/operation.h"

// Answers with the operation, its steps and their output. Does nothing for NULL.
void reply_operation(Request *request, const Operation *operation);
