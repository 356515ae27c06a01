// Operations of the request's cluster, for the macros in operations/macros/operation.cs.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/operations/operation.h"

// The operation in the URL's {id}. Fails with ERROR_NOT_FOUND, also for one of another cluster.
const Operation *operation_of_request(Request *request);

// The role by which an operation's output is shown or not. Outside a project, only operators get this far.
Role operation_reader(const Request *request);

// Its progress while it runs; afterwards the step, nodes and output of its failure.
void operation_fill_banner(Request *request, View *view, const Operation *operation);

// Every step, each with the output of at most `output_limit` nodes.
void operation_fill_steps(Request *request, View *view, const Operation *operation, size_t output_limit);
