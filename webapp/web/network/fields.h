// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

extern const Shape SITE_INPUT, ADDRESS_INPUT, GROUP_NAME_INPUT, SECURITY_GROUP_INPUT, SOURCE_INPUT, SECURITY_RULE_INPUT;

extern const Shape ADDRESS_ANSWER, ADDRESS_POOL_ANSWER, NETWORK_ANSWER, SECURITY_RULE_ANSWER, SECURITY_GROUP_ANSWER;
