// Which jobs a URL asks for: `view` (queue or history), `state`, `user`, `partition` and `node`.
#pragma once

#include "http/request.h"
#include "model/job.h"

// A bad value fails the field of its name.
JobFilter job_filter_from_query(Request *request);

// The pattern's {job}. Fails with ERROR_NOT_FOUND.
const Job *job_of_request(Request *request);
