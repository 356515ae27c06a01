// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"
#include "model/machines/machine_check.h"

typedef struct {
    LIST_OF(KeyAcceptance) keys;
} HostKeysRequest;

extern const Shape MACHINE_INPUT, MACHINE_QUERY, MAINTENANCE_INPUT, FINGERPRINT_INPUT, HOST_KEYS_INPUT;

extern const Shape MACHINE_ANSWER, REGISTRATION_ANSWER, ERASURE_ANSWER, CONSOLE_KEY_ANSWER;
