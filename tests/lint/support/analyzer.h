// Read by clang-tidy before each file. Its analyzer sees one file at a time, and would else follow paths on which
// `return fail(...)` is a success.
#pragma once

#include "base/context.h"

static inline bool always_false(bool result) {
    (void)result;
    return false;
}

#define fail(...) always_false(fail(__VA_ARGS__))
#define fail_field(...) always_false(fail_field(__VA_ARGS__))
#define fail_errno(...) always_false(fail_errno(__VA_ARGS__))
