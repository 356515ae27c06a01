// What templates/node/preflight/facts.sh printed (no I/O). A machine may send anything: values are cut short and
// scrubbed, and what is not of the expected form counts as missing.
#pragma once

#include "base/buffer.h"
#include "model/machines/machine.h"

typedef struct {
    const char *name;
    const char *value;
} Fact;

typedef LIST_OF(Fact) FactList;

typedef struct {
    Arena *arena;
    FactList lines;  // "name: value"
    FactList quotes; // "name|text": the lines of a tool's own output
} Facts;

Facts facts_parse(Arena *arena, Bytes output);

// The first value of that name, or NULL.
const char *facts_text(const Facts *facts, const char *name);

// -1 where it is missing, or is no number from 0 up.
int64_t facts_number(const Facts *facts, const char *name);
TextList facts_all(const Facts *facts, const char *name);
bool facts_have(const Facts *facts, const char *name, const char *value);
TextList facts_quoted(const Facts *facts, const char *name);

MachineHardware facts_hardware(const Facts *facts);
