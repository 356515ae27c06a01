#include "model/jobs/job_mail.h"

#include "base/settings.h"
#include "db/db.h"

enum {
    RECEIPT_LIMIT = 10000,
    NOTICE_DELAY_MS = MINUTE_MS, // so that a short flood makes one notice
    KEPT_DAYS = 7,
};

#define IS_REACHED "m.mail is not null and m.access = 'active'"

// Adds to the notice that is waiting, or else queues one, an hour after the last.
static void leave_out(Context *ctx, const char *cluster, const char *member, int64_t count) {
    if (db_change(ctx,
                  "update job_mail set left_out = left_out + $2"
                  " where member_id = $1 and job is null and attempts = 0",
                  PARAMS(member, DB_INT(count))))
        return;
    db_run(ctx,
           "insert into job_mail (cluster_id, member_id, left_out, happened_at, created_at, due_at)"
           " select $1, $2, $3, $4, due, due from greatest($5::timestamptz, (select max(created_at) + interval '1 hour'"
           "  from job_mail where member_id = $2 and job is null)) due",
           PARAMS(cluster, member, DB_INT(count), DB_TIME(ctx->now), DB_TIME(ctx->now + NOTICE_DELAY_MS)));
}

static bool has_room(Context *ctx, const char *cluster, const char *member, const char *job) {
    return db_exists(ctx,
                     "select from job_mail where cluster_id = $1 and created_at > $4 and job is not null"
                     " having count(*) < $5 and count(*) filter (where member_id = $2) < $6"
                     " and count(*) filter (where member_id = $2"
                     "  and split_part(job, '_', 1) = split_part($3, '_', 1)) < $7",
                     PARAMS(cluster, member, job, DB_TIME(ctx->now - HOUR_MS), DB_INT(JOB_MAIL_OF_A_CLUSTER),
                            DB_INT(JOB_MAIL_OF_A_MEMBER), DB_INT(JOB_MAIL_OF_A_JOB)));
}

static void receive(Context *ctx, const char *cluster, const SlurmMail *message) {
    Row row;
    if (!db_find(ctx, "select id from members m where cluster_id = $1 and uid = $2 and " IS_REACHED " for key share",
                 PARAMS(cluster, DB_INT(message->uid)), &row) ||
        !db_change(ctx,
                   "insert into job_mail_receipts (cluster_id, name, received_at) values ($1, $2, $3)"
                   " on conflict do nothing",
                   PARAMS(cluster, message->name, DB_TIME(ctx->now))))
        return;
    const char *member = row_text(row, "id");
    if (message->left_out || !has_room(ctx, cluster, member, message->job)) {
        leave_out(ctx, cluster, member, message->left_out ? message->left_out : 1);
        return;
    }
    db_run(ctx,
           "insert into job_mail (cluster_id, member_id, job, subject, asked_recipient, nodes, folder, happened_at,"
           " created_at, due_at) values ($1, $2, $3, $4, $5, $6, $7, least($8::timestamptz, $9), $9, $9)",
           PARAMS(cluster, member, message->job, message->subject, message->asked_recipient, message->nodes,
                  message->folder, DB_TIME(message->at), DB_TIME(ctx->now)));
}

bool job_mail_receive(Context *ctx, Id cluster_id, SlurmMailList messages) {
    if (!messages.count || !ctx->settings->smtp_url)
        return !failed(ctx);
    const char *cluster = DB_INT(cluster_id);
    db_begin(ctx);
    FOR_EACH (message, messages)
        receive(ctx, cluster, message);
    db_run(ctx,
           "delete from job_mail_receipts where cluster_id = $1"
           " and id <= (select id from job_mail_receipts where cluster_id = $1 order by id desc offset $2 limit 1)",
           PARAMS(cluster, DB_INT(RECEIPT_LIMIT)));
    return db_end(ctx);
}

TextList job_mail_unreached(Context *ctx, Id cluster_id) {
    return db_texts(ctx, "select uid from members where cluster_id = $1 and mail is null order by uid",
                    PARAMS(DB_INT(cluster_id)));
}

#define DUE "from job_mail j join members m on m.id = j.member_id where due_at <= $1 and " IS_REACHED

bool job_mail_is_due(Context *ctx) {
    return ctx->settings->smtp_url && db_exists(ctx, "select " DUE " limit 1", PARAMS(DB_TIME(ctx->now)));
}

JobMail *job_mail_claim(Context *ctx) {
    Row row;
    if (!db_find(ctx,
                 "update job_mail j set attempts = attempts + 1, due_at = $2 from members m, clusters c, projects p"
                 " where m.id = j.member_id and c.id = j.cluster_id and p.id = c.project_id"
                 " and j.id = (select j.id " DUE " order by due_at, j.id limit 1 for update of j skip locked)"
                 " returning j.*, m.mail, m.login, c.name as cluster, p.name as project",
                 PARAMS(DB_TIME(ctx->now), DB_TIME(ctx->now + DELIVERY_LEASE_MS)), &row))
        return NULL;
    JobMail *mail = ARENA_NEW(ctx->arena, JobMail);
    *mail = (JobMail){
        .delivery = {.id = row_int(row, "id"),
                     .public_id = row_text(row, "public_id"),
                     .attempts = (int)row_int(row, "attempts"),
                     .created_at = row_time(row, "created_at")},
        .member_id = row_int(row, "member_id"),
        .to = row_text(row, "mail"),
        .login = row_text(row, "login"),
        .project = row_text(row, "project"),
        .cluster = row_text(row, "cluster"),
        .message = {.at = row_time(row, "happened_at"),
                    .left_out = row_int(row, "left_out"),
                    .job = row_text(row, "job"),
                    .subject = row_text(row, "subject"),
                    .asked_recipient = row_text(row, "asked_recipient"),
                    .nodes = row_text(row, "nodes"),
                    .folder = row_text(row, "folder")},
    };
    return mail;
}

bool job_mail_record(Context *ctx, const JobMail *mail, Attempt attempt) {
    bool delivered = attempt.outcome == ATTEMPT_DELIVERED;
    Time next = delivery_next_attempt(ctx, &mail->delivery, attempt);
    db_run(ctx, "update job_mail set due_at = $3 where id = $1 and ($4 or attempts = $2 and due_at is not null)",
           PARAMS(DB_INT(mail->delivery.id), DB_INT(mail->delivery.attempts), next ? DB_TIME(next) : NULL,
                  DB_BOOL(delivered)));
    return db_run(ctx,
                  "update members set mail_fault = $3 where id = $1 and mail = $2 and mail_fault is distinct from $3",
                  PARAMS(DB_INT(mail->member_id), mail->to, delivered ? NULL : attempt.result));
}

// What is still waiting after days is for somebody who has lost their address or access, or there is no mail server.
bool job_mail_sweep(Context *ctx) {
    const char *oldest = DB_TIME(ctx->now - (Time)KEPT_DAYS * DAY_MS);
    db_run(ctx, "delete from job_mail where due_at is null and created_at < $1 or created_at < $2",
           PARAMS(DB_TIME(ctx->now - DAY_MS), oldest));
    return db_run(ctx, "delete from job_mail_receipts where received_at < $1", PARAMS(oldest));
}
