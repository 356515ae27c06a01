// The mail that jobs ask for, from the controller's spool to the mail server. A controller says only whose job it was:
// the address is that member's, as the console has it when the mail goes out.
#pragma once

#include "model/alerts/alert_outbox.h"
#include "slurm/mail.h"

// Messages an hour. A member gets one notice an hour at most of those that were left out.
enum {
    JOB_MAIL_OF_A_JOB = 50, // an array is one job
    JOB_MAIL_OF_A_MEMBER = 200,
    JOB_MAIL_OF_A_CLUSTER = 2000,
};

typedef struct {
    Delivery delivery; // its ids, attempts and time
    Id member_id;
    const char *to;
    const char *login;
    const char *project;
    const char *cluster;
    SlurmMail message;
} JobMail;

// Queues each message once, however often it is offered. Those for somebody who can get no mail are dropped.
bool job_mail_receive(Context *ctx, Id cluster_id, SlurmMailList messages);

// The uids of the cluster's members who have no address.
TextList job_mail_unreached(Context *ctx, Id cluster_id);

bool job_mail_is_due(Context *ctx);

// The one that has been due longest; NULL where none is. It becomes due again unless its attempt is recorded in time.
JobMail *job_mail_claim(Context *ctx);
bool job_mail_record(Context *ctx, const JobMail *mail, Attempt attempt);

bool job_mail_sweep(Context *ctx);
