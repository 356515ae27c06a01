// Names of Debian packages, which reach apt's command line (no I/O).
#pragma once

#include "model/kit/pattern.h"

enum {
    FURTHER_PACKAGE_LIMIT = 100
};

extern const Pattern PACKAGE_NAME;

// From a list as people type or paste it: names between commas, spaces and lines, in any case, with a shell's comments
// and continued lines. Each name comes once. A fault fails `field`.
TextList package_names_read(Context *ctx, const char *field, TextList typed);
