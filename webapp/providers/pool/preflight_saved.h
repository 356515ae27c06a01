// A machine's facts as a file that can be sent to strangers, and judged again without the machine (no I/O).
//
// It has the form of the facts themselves, between a line with the format's version and a last line. Only the facts
// that are listed here are written, with stand-ins for what tells machines and people apart. docs/operator/machines.md
// says which.
#pragma once

#include "providers/pool/preflight_judge.h"

enum {
    SAVED_FORMAT = 1,
    SAVED_FILE_LIMIT = 1024 * 1024,
};

// With all else that the verdict rests on, such as the plan's figures.
Bytes saved_report_write(const Examination *examination);

// As any editor or mail program saved it. NULL, naming the fault, for a file that is not a whole report.
Examination *saved_report_read(Context *ctx, Bytes file);
