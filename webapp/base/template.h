// ClearSilver, which no module outside `base` sees. Templates below `console/` escape every variable for HTML; all
// others (the files for nodes) escape nothing, so they take only values that a rule has checked.
#pragma once

#include "base/view.h"

// Parses every template below the folder ("console", "node") now, so that a fault shows at start and forked workers
// share the result. The console's pages must be loaded so. Files in `parts` and `macros` are only ever included, and
// those in `macros` hold nothing but macros, whose names are unique in the console.
bool template_load_all(Context *ctx, const char *folder);

// `path` is relative to templates/: "console/access/account/sign_in.cs". Each template is parsed once in a process's
// life.
const char *template_render(Context *ctx, const char *path, View *view);
