// The part of active checks that provisioning shares with the operation.
#pragma once

#include "remote/step_script.h"

enum {
    CHECK_REPORT_LIMIT = 256 * 1024
};

// Judges the short check that the test job has just run on these workers. A report that is lost fails nothing.
bool verdicts_record_joining(Run *run, NodeList workers);

// Drains the workers that have failed in this operation, and lifts such a drain from those that have passed. It asks
// the controller only where there is any.
bool verdicts_carry_out(Run *run);
