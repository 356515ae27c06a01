// A subcommand's `--name value` and `--name=value` options.
#pragma once

#include "base/context.h"

// A table of options ends with a zeroed row. One without a `value` is a switch.
typedef struct {
    const char *name;
    const char **value;
    bool *given;
} Option;

// Anything else on the command line fails with ERROR_MALFORMED, which makes `main` print the usage.
bool options_read(Context *ctx, int argc, char **argv, const Option *options);

// For a command whose one option is `--role web|runner`. Without it, both are true.
bool options_read_role(Context *ctx, int argc, char **argv, bool *web, bool *runner);
