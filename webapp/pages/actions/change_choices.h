// The fields in which a change's dialog asks what is wanted. Each shows `wanted`, and the context's faults.
#pragma once

#include "model/clusters/change.h"
#include "pages/kit/field.h"

typedef void ChangeChoices(Request *request, View *view, const ChangeRequest *wanted);

ChangeChoices choices_add_keys;
ChangeChoices choices_add_images;
ChangeChoices choices_add_size;
