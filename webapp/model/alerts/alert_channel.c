#include "model/alerts/alert_channel.h"

#include <string.h>

#include "base/mail_address.h"
#include "base/secret.h"
#include "base/settings.h"
#include "model/access/audit.h"
#include "model/alerts/alert.h"
#include "model/alerts/alert_message.h"
#include "model/alerts/alert_outbox.h"
#include "model/alerts/webhook_policy.h"
#include "model/kit/name.h"

enum {
    TESTS_A_MINUTE = 5
};

static const char *const KIND_NAMES[CHANNEL_KIND_COUNT] = {"mail", "webhook", "slack"};
static const char *const KIND_LABELS[CHANNEL_KIND_COUNT] = {"Mail", "Webhook", "Slack"};

#define SELECT_CHANNELS                                                                                                \
    "select c.*, array(select r.name from alert_rule_channels join alert_rules r on r.id = rule_id"                    \
    " where channel_id = c.id order by r.id) as rules from alert_channels c where "

const char *channel_kind_name(ChannelKind kind) {
    return KIND_NAMES[kind];
}

const char *channel_kind_label(ChannelKind kind) {
    return KIND_LABELS[kind];
}

static AlertChannelList read_channels(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    AlertChannelList channels = {0};
    FOR_EACH_ROW (row, rows) {
        ChannelKind kind = (ChannelKind)text_index(row_text(row, "kind"), KIND_NAMES, CHANNEL_KIND_COUNT);
        *LIST_PUSH(ctx->arena, &channels) = (AlertChannel){
            .id = row_int(row, "id"),
            .project_id = row_int(row, "project_id"),
            .name = row_text(row, "name"),
            .kind = kind,
            .recipients = row_texts(row, "recipients"),
            .host = row_text(row, "host"),
            .sealed_url = row_text(row, "sealed_url"),
            .sealed_secret = row_text(row, "sealed_secret"),
            .problem = kind == CHANNEL_MAIL && !ctx->settings->smtp_url ? NO_MAIL_SERVER : NULL,
            .rules = row_texts(row, "rules"),
        };
    }
    return channels;
}

static AlertChannel *read_one(Context *ctx, const char *sql, DbParams params) {
    AlertChannelList channels = read_channels(ctx, sql, params);
    if (!channels.count)
        fail(ctx, ERROR_NOT_FOUND, "This project has no such channel");
    return channels.items;
}

AlertChannelList alert_channel_list(Context *ctx, Id project_id) {
    return read_channels(ctx, SELECT_CHANNELS "project_id = $1 order by name", PARAMS(DB_INT(project_id)));
}

const AlertChannel *alert_channel_find(Context *ctx, Id project_id, const char *name) {
    return read_one(ctx, SELECT_CHANNELS "project_id = $1 and name = $2", PARAMS(DB_INT(project_id), name));
}

const AlertChannel *alert_channel_get(Context *ctx, Id id) {
    return read_one(ctx, SELECT_CHANNELS "id = $1", PARAMS(DB_INT(id)));
}

// The addresses of "Name <a@b>; c@d, "Last, First" <e@f>", between spaces.
static const char *without_names(Arena *arena, const char *text) {
    Buffer bare = {.arena = arena};
    while (*text) {
        const char *start = text;
        for (bool quoted = false; *text && (quoted || !strchr(",;\n>", *text)); text++)
            quoted ^= *text == '"';
        const char *entry = text_slice(arena, start, (size_t)(text - start));
        const char *bracket = strrchr(entry, '<');
        // What stands before the bracket is a name, unless it is an address of its own.
        bool is_named = bracket && (strchr(entry, '"') || !memchr(entry, '@', (size_t)(bracket - entry)));
        buffer_format(&bare, "%s ", is_named ? bracket + 1 : entry);
        text += *text != '\0';
    }
    return buffer_text(&bare);
}

static TextList check_recipients(Context *ctx, const char *text) {
    TextList words = text_words(ctx->arena, without_names(ctx->arena, text_or(text, "")));
    TextList recipients = {0};
    for (size_t i = 0; i < words.count && recipients.count <= RECIPIENTS_LIMIT; i++) {
        const char *address = words.items[i] + (text_starts_with(words.items[i], "mailto:") ? strlen("mailto:") : 0);
        if (!mail_address_is_valid(address)) {
            fail_field(ctx, "recipients", "Give addresses such as team@example.org, not %s",
                       name_quote(ctx->arena, address));
            return recipients;
        }
        if (!text_list_has(recipients, address))
            text_list_add(ctx->arena, &recipients, address);
    }
    if (!recipients.count || recipients.count > RECIPIENTS_LIMIT)
        fail_field(ctx, "recipients", "Give from 1 to %d mail addresses", RECIPIENTS_LIMIT);
    return recipients;
}

static void check_name(Context *ctx, Id project_id, const AlertChannel *old, const char *name) {
    AlertChannelList channels = alert_channel_list(ctx, project_id);
    name_check(ctx, "name", "Channel name", name);
    FOR_EACH (channel, channels)
        if (text_equal(channel->name, name) && !(old && old->id == channel->id))
            fail_field(ctx, "name", "There is already a channel named %s", name);
    if (!old && channels.count >= ALERT_CHANNELS_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A project may have at most %d channels", ALERT_CHANNELS_LIMIT);
}

static void take_destination(Context *ctx, AlertChannel *channel, const AlertChannelRequest *request) {
    int kind = text_index(request->kind, KIND_NAMES, CHANNEL_KIND_COUNT);
    if (kind < 0 || (channel->id && kind != (int)channel->kind)) {
        fail_field(ctx, "kind", "%s",
                   channel->id ? "A channel keeps its kind. Create another channel"
                               : "Choose one of: mail, webhook, slack");
        return;
    }
    channel->kind = (ChannelKind)kind;
    bool is_mail = kind == CHANNEL_MAIL;
    const char *recipients = text_join(ctx->arena, request->recipients, ",");
    if (!text_is_empty(is_mail ? request->url : recipients))
        fail_field(ctx, is_mail ? "url" : "recipients", "Leave this empty for a %s channel", request->kind);
    if (is_mail) {
        channel->recipients = check_recipients(ctx, recipients);
    } else if (!channel->id || !text_is_empty(request->url)) {
        channel->host = webhook_check_url(ctx, request->url);
        channel->sealed_url = failed(ctx) ? NULL : secret_seal(ctx, bytes_of(request->url));
    }
    if (kind == CHANNEL_WEBHOOK && !channel->id && !failed(ctx)) {
        channel->secret = secret_token(ctx->arena);
        channel->sealed_secret = secret_seal(ctx, bytes_of(channel->secret));
    }
}

static AlertChannel *store(Context *ctx, const AlertChannel *channel, const AlertChannelRequest *request) {
    Id id = db_int(ctx,
                   channel->id ? "update alert_channels set (name, kind, recipients, host, sealed_url, sealed_secret)"
                                 " = ($2, $3, $4, $5, $6, $7) where id = $1 returning id"
                               : "insert into alert_channels (project_id, name, kind, recipients, host, sealed_url,"
                                 " sealed_secret) values ($1, $2, $3, $4, $5, $6, $7) returning id",
                   PARAMS(DB_INT(channel->id ? channel->id : channel->project_id), request->name, request->kind,
                          db_array(ctx->arena, channel->recipients), channel->host, channel->sealed_url,
                          channel->sealed_secret));
    if (request->every_rule)
        db_run(ctx,
               "insert into alert_rule_channels select r.id, c.id from alert_rules r"
               " join alert_channels c using (project_id) where c.id = $1 on conflict do nothing",
               PARAMS(DB_INT(id)));
    audit_record(ctx, channel->project_id, channel->id ? "alert_channel.update" : "alert_channel.create", request->name,
                 text_format(ctx->arena, "%s to %s", channel_kind_label(channel->kind),
                             text_or(channel->host, text_join(ctx->arena, channel->recipients, ", "))));
    return read_one(ctx, SELECT_CHANNELS "id = $1", PARAMS(DB_INT(id)));
}

const AlertChannel *alert_channel_save(Context *ctx, Id project_id, const AlertChannel *old,
                                       const AlertChannelRequest *request) {
    AlertChannel wanted = old ? *old : (AlertChannel){.project_id = project_id};
    db_begin(ctx);
    alert_lock(ctx, project_id);
    check_name(ctx, project_id, old, request->name);
    take_destination(ctx, &wanted, request);
    AlertChannel *channel = failed(ctx) ? NULL : store(ctx, &wanted, request);
    if (channel)
        channel->secret = wanted.secret;
    return db_end(ctx) ? channel : NULL;
}

bool alert_channel_delete(Context *ctx, const AlertChannel *channel) {
    db_begin(ctx);
    alert_lock(ctx, channel->project_id);
    db_run(ctx, "delete from alert_channels where id = $1", PARAMS(DB_INT(channel->id)));
    audit_record(ctx, channel->project_id, "alert_channel.delete", channel->name, NULL);
    return db_end(ctx);
}

bool alert_channel_test(Context *ctx, const Project *project, const AlertChannel *channel) {
    if (channel->problem)
        return fail(ctx, ERROR_CONFLICT, "%s", channel->problem);
    db_begin(ctx);
    alert_lock(ctx, project->id);
    if (db_int(ctx, "select count(*) from alert_deliveries where channel_id = $1 and is_test and created_at > $2",
               PARAMS(DB_INT(channel->id), DB_TIME(ctx->now - MINUTE_MS))) >= TESTS_A_MINUTE)
        fail(ctx, ERROR_TOO_OFTEN, "A channel takes at most %d tests a minute", TESTS_A_MINUTE);
    else if (alert_channel_get(ctx, channel->id))
        alert_outbox_add(ctx, channel->id, alert_message_for_test(ctx, project->name, channel->name), true);
    audit_record(ctx, project->id, "alert_channel.test", channel->name, NULL);
    return db_end(ctx);
}
