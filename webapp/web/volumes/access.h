// Who may write to a volume and how a dataset is filled, as the volume's page and the Volumes tab show them.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/volumes/volume.h"

// Fills `view` for the macro `mount_folders`.
void access_present_folders(Request *request, View *view, Id cluster_id, const Mount *mount);

// Adds `access`, and for a dataset `filling`, to the volume's page.
void access_present(Request *request, View *view, const Volume *volume);
