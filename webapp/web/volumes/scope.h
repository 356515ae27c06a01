// The same pages show a project's volumes and, in the Catalog, all of them. The request's project tells which.
#pragma once

#include "model/volumes/volume_change.h"
#include "web/kit/frame.h"

// The list's URL, followed by `rest`.
const char *volumes_url(const Request *request, const char *rest);

// A dialog that leads back to the list.
View *volumes_dialog_view(Request *request);

// The pattern's {name}.
const Volume *volumes_find(Request *request);
