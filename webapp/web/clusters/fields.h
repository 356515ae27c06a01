// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

extern const Shape MOUNT_INPUT, CLUSTER_INPUT, WITH_PREVIEW;

extern const Shape CLUSTER_IN_BRIEF_ANSWER, CLUSTER_ANSWER, PREVIEW_ANSWER, LIFECYCLE_SCRIPT_ANSWER, CLONE_ANSWER,
    OVERVIEW_ANSWER;
