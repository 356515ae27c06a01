// Where a project's alerts are sent. URLs and signing secrets are sealed, and only the sender opens them.
#pragma once

#include "model/access/project.h"

#define NO_MAIL_SERVER "No mail can be sent: the operator has set no mail server (smtp_url)"

enum {
    ALERT_CHANNELS_LIMIT = 20,
    RECIPIENTS_LIMIT = 20,
};

typedef enum {
    CHANNEL_MAIL,
    CHANNEL_WEBHOOK,
    CHANNEL_SLACK,
    CHANNEL_KIND_COUNT,
} ChannelKind;

typedef struct {
    Id id;
    Id project_id;
    const char *name;
    ChannelKind kind;
    TextList recipients;
    const char *host;
    const char *sealed_url;
    const char *sealed_secret;
    const char *secret;  // only in a webhook that has just been made
    const char *problem; // why it cannot work at all, or NULL
    TextList rules;
} AlertChannel;

typedef LIST_OF(AlertChannel) AlertChannelList;

// The fields have these names.
typedef struct {
    const char *name;
    const char *kind;
    TextList recipients; // each as a mail program lists them: with commas, semicolons or lines between, names or not
    const char *url;     // in a change, empty keeps the old one
    bool every_rule;     // adds it to all of the project's rules
} AlertChannelRequest;

// "mail", "webhook", "slack"; and "Mail", "Webhook", "Slack".
const char *channel_kind_name(ChannelKind kind);
const char *channel_kind_label(ChannelKind kind);

AlertChannelList alert_channel_list(Context *ctx, Id project_id);

// Both fail with ERROR_NOT_FOUND.
const AlertChannel *alert_channel_find(Context *ctx, Id project_id, const char *name);
const AlertChannel *alert_channel_get(Context *ctx, Id id);

// Makes a channel, or changes `old`, whose kind and secret stay.
const AlertChannel *alert_channel_save(Context *ctx, Id project_id, const AlertChannel *old,
                                       const AlertChannelRequest *request);

// Its queued messages and its log go with it.
bool alert_channel_delete(Context *ctx, const AlertChannel *channel);

// Queues a test message.
bool alert_channel_test(Context *ctx, const Project *project, const AlertChannel *channel);
