// A stored message as each kind of channel gets it (no I/O).
#pragma once

#include "model/alerts/alert_outbox.h"
#include "model/jobs/job_mail.h"

// With its headers and SMTP's line ends. `from` and `to` are checked addresses.
const char *wording_mail(Arena *arena, const Delivery *delivery, const json_t *message, const char *from, TextList to);
const char *wording_job_mail(Arena *arena, const JobMail *mail, const char *from, const char *public_url);

// The body for one of Slack's incoming webhooks.
const char *wording_slack(Arena *arena, const json_t *message);

// "v1=" and the HMAC-SHA256, in hexadecimal, of the timestamp, a full stop and the body.
const char *wording_signature(Arena *arena, Bytes secret, const char *timestamp, const char *body);
