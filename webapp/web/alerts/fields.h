// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

typedef struct {
    int64_t minutes;
    bool whole_rule;
} SilenceRequest;

typedef struct {
    TextList rules;
} AttachmentRequest;

extern const Shape ALERT_QUERY, SILENCE_INPUT, ALERT_RULE_INPUT, ATTACHMENT_INPUT, CHANNEL_INPUT;

extern const Shape ALERT_ANSWER, SILENCE_ANSWER, ALERT_RULE_ANSWER, CHANNEL_ANSWER, DELIVERY_ANSWER;
