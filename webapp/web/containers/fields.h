// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

extern const Shape CONTAINER_INPUT, REGISTRY_INPUT, REGISTRY_CHANGE, REGISTRY_TRANSPORT;

extern const Shape CONTAINER_ANSWER, RUNTIMES_ANSWER, REGISTRY_ANSWER;
