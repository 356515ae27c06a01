// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

extern const Shape SITE_ENTRY, FAMILY_ENTRY, IMAGE_ENTRY, PLAN_ENTRY, CATALOG_FILE;

extern const Shape PLAN_ANSWER, IMAGE_ANSWER, IMAGE_FILE_ANSWER, CATALOG_IMPORT_ANSWER;
