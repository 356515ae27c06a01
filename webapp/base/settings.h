// Settings are `name = value` lines in `$DROVER_HOME/drover.conf`, or an installation's file in /etc. A variable
// `DROVER_NAME` overrides one.
#pragma once

#include "base/context.h"

typedef struct Settings {
    const char *home;    // the state folder, absolute
    const char *program; // this executable, absolute
    const char *file;    // where the settings are read from; it need not exist
    bool installed;      // the home is that of base/installation.h

    const char *database;        // a libpq connection string
    const char *public_url;      // how people reach the console, without a trailing slash
    const char *share;           // holds templates/, static/, sql/, conf/ and docs/
    const char *runtime;         // a private folder with a short path, for sockets
    const char *cache;           // built node images, which homes share
    const char *fastcgi;         // where web workers listen: a socket's path, or host:port
    const char *secret_key;      // the file with the key that seals secrets in the database
    const char *local_nodes;     // "runner", "service" or "off"; see base/local_nodes.h
    const char *local_outbound;  // "on" or "off": whether local nodes reach what the host can
    int64_t web_workers;         // processes that answer requests
    int64_t operations;          // how many one runner works on at once
    int64_t parallel_nodes;      // how many nodes a step reaches at once
    int64_t lease_seconds;       // how long a silent runner keeps its claims
    int64_t session_hours;       // how long a sign-in lasts
    int64_t sign_in_attempts;    // failed sign-ins for one name from one address in 15 minutes
    int64_t history_days;        // how long finished jobs and operations are kept
    int64_t audit_days;          // how long the audit log's entries are
    const char *operator_ranges; // addresses that no security group can cut off, separated by spaces or commas
    const char *hardware_xids;   // XIDs that drain a node, beside those that always do
    int64_t first_member_id;     // the range of members' user ids and groups' ids
    int64_t last_member_id;
    const char *smtp_url; // smtp://host:587 or smtps://host; NULL where there is no mail
    const char *smtp_user;
    const char *smtp_password;
    const char *mail_from;
    const char *webhook_ranges; // loopback, link-local and private ranges that webhooks may reach all the same
    const char *https_proxy;
    const char *oidc_issuer; // NULL where there is no single sign-on
    const char *oidc_client_id;
    const char *oidc_client_secret;
    const char *oidc_title; // the provider, as the sign-in page names it
    const char *oidc_scopes;
    const char *oidc_name_claim;
    const char *oidc_groups_claim;
    const char *oidc_ca_file; // in place of the host's certificate authorities
} Settings;

// The settings live in the context's arena. A missing file is no failure; an unknown name or a bad value is.
const Settings *settings_load(Context *ctx);

// The defaults alone, for a command that must work where the file cannot be read.
const Settings *settings_presets(Context *ctx);

// A path below the state folder, or below the files that ship with Drover.
char *home_path(Context *ctx, const char *relative);
char *share_path(Context *ctx, const char *relative);
