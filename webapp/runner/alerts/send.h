// One attempt to hand a message to its channel, through libcurl.
#pragma once

#include "model/alerts/alert_channel.h"
#include "model/alerts/alert_outbox.h"
#include "model/jobs/job_mail.h"

// Takes at most DELIVERY_TIME_LIMIT_MS. Whatever goes wrong is in the attempt, and the context does not fail.
Attempt send_delivery(Context *ctx, const AlertChannel *channel, const Delivery *delivery);
Attempt send_job_mail(Context *ctx, const JobMail *mail);
