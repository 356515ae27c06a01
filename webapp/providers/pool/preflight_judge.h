// What a machine's facts mean for its use (no I/O).
#pragma once

#include "providers/pool/preflight_verdict.h"

// Errors first.
FindingList preflight_judge(const Examination *examination);

bool preflight_is_console_host(const Examination *exam);

// Why the script gave no facts, from what ssh or sudo printed.
Finding preflight_judge_silence(Arena *arena, const Machine *machine, Bytes output, bool timed_out);

// For a machine with an `offered_key`.
Finding preflight_judge_key(Context *ctx, const Machine *machine);
