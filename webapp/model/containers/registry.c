#include "model/containers/registry.h"

#include <string.h>

#include "base/unicode.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/access/public_key.h"
#include "model/containers/registry_delivery.h"
#include "model/kit/name.h"
#include "model/kit/sealed.h"

RegistryList registry_list(Context *ctx, Id project_id) {
    Rows rows = db_query(ctx, "select * from registries where project_id = $1 order by address collate \"C\"",
                         PARAMS(DB_INT(project_id)));
    RegistryList registries = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &registries) = (Registry){.id = row_int(row, "id"),
                                                         .project_id = project_id,
                                                         .address = row_text(row, "address"),
                                                         .username = row_text(row, "username"),
                                                         .sealed_password = row_text(row, "sealed_password"),
                                                         .ca_certificate = row_text(row, "ca_certificate"),
                                                         .plain_http = row_bool(row, "plain_http"),
                                                         .changed_at = row_time(row, "changed_at")};
    return registries;
}

const Registry *registry_find(Context *ctx, Id project_id, Id id) {
    RegistryList registries = registry_list(ctx, project_id);
    FOR_EACH (registry, registries)
        if (registry->id == id)
            return registry;
    fail(ctx, ERROR_NOT_FOUND, "There is no such registry in this project");
    return NULL;
}

RegistryRequest registry_request(const Registry *old) {
    if (!old)
        return (RegistryRequest){0};
    return (RegistryRequest){
        .username = old->username, .ca_certificate = old->ca_certificate, .plain_http = old->plain_http};
}

static void check_credentials(Context *ctx, const Registry *old, const RegistryRequest *wanted) {
    bool has_password = !text_is_empty(wanted->password);
    if (text_is_empty(wanted->username)) {
        if (has_password)
            fail_field(ctx, "username", "A password or token needs a user name. For nvcr.io it is $oauthtoken");
        return;
    }
    if (public_key_is_private(wanted->username))
        fail_field(ctx, "username", "This is a private key, not a user name. It was not stored");
    else if (label_check(ctx, "username", "User name", wanted->username, REGISTRY_USERNAME_LIMIT) &&
             strchr(wanted->username, ':'))
        fail_field(ctx, "username", "A user name cannot have a colon. The password has a field of its own");
    if (!has_password && !(old && old->sealed_password))
        fail_field(ctx, "password", "A user name needs a password or token");
    // Some clouds' password is a whole key file in JSON.
    if (has_password && wanted->password[0] != '{' && unicode_has_control(wanted->password))
        fail_field(ctx, "password", "There is a line break or a control character inside it. Copy it again");
}

// All but its ids and its password.
static Registry read_request(Context *ctx, const Registry *old, const RegistryRequest *wanted) {
    bool has_certificate = !text_is_empty(wanted->ca_certificate);
    Registry entry = {.address = old ? old->address : registry_address_parse(ctx, wanted->address, wanted->plain_http),
                      .username = text_or(wanted->username, NULL),
                      .ca_certificate =
                          has_certificate ? registry_certificates_parse(ctx, wanted->ca_certificate) : NULL,
                      .plain_http = wanted->plain_http};
    check_credentials(ctx, old, wanted);
    if (entry.plain_http && has_certificate)
        fail_field(ctx, "plain_http", "With Plain HTTP no certificate is checked. Turn it off, or give no certificate");
    else if (entry.plain_http && entry.address && text_equal(registry_host(ctx->arena, entry.address), DOCKER_HUB))
        fail_field(ctx, "plain_http", "Docker Hub is reached only over HTTPS");
    if (!failed(ctx) && !entry.username && !has_certificate && !entry.plain_http)
        fail_field(ctx, "username",
                   "Give credentials, a CA certificate or Plain HTTP. A public registry needs no entry");
    return entry;
}

static bool lock_registries(Context *ctx, Id project_id) {
    return db_lock(ctx, text_format(ctx->arena, "registries of %s", DB_INT(project_id)));
}

static Id insert_entry(Context *ctx, Id project_id, const Registry *entry) {
    if (registry_list(ctx, project_id).count >= REGISTRY_LIMIT) {
        fail(ctx, ERROR_CONFLICT, "A project may have at most %d registries", REGISTRY_LIMIT);
        return 0;
    }
    Id id = db_int(ctx,
                   "insert into registries (project_id, address, username, sealed_password, ca_certificate, plain_http,"
                   " changed_at) values ($1, $2, $3, $4, $5, $6, $7) on conflict do nothing returning id",
                   PARAMS(DB_INT(project_id), entry->address, entry->username, entry->sealed_password,
                          entry->ca_certificate, DB_BOOL(entry->plain_http), DB_TIME(ctx->now)));
    if (!id)
        fail_field(ctx, "address", "There is already an entry for %s. Edit that one", entry->address);
    return id;
}

// A password that is kept is not written back, since a rotation of the key may have sealed it anew meanwhile.
static Id update_entry(Context *ctx, Id id, const Registry *entry) {
    return db_int(ctx,
                  "update registries set username = $2, ca_certificate = $4, plain_http = $5, changed_at = $6,"
                  " sealed_password = case when $2::text is not null then coalesce($3, sealed_password) end,"
                  " mark = default where id = $1 returning id",
                  PARAMS(DB_INT(id), entry->username, entry->sealed_password, entry->ca_certificate,
                         DB_BOOL(entry->plain_http), DB_TIME(ctx->now)));
}

// Without the user name, which for some registries is the token.
static const char *describe(Arena *arena, const Registry *entry) {
    const char *credentials = entry->sealed_password ? "new password" : "same password";
    const char *transport = entry->ca_certificate ? "own CA certificate" : "HTTPS";
    return text_format(arena, "%s, %s", entry->username ? credentials : "no credentials",
                       entry->plain_http ? "plain HTTP" : transport);
}

static Id store(Context *ctx, Id project_id, const Registry *old, const RegistryRequest *wanted) {
    Registry entry = read_request(ctx, old, wanted);
    if (failed(ctx))
        return 0;
    entry.sealed_password = sealed_from_text(ctx, wanted->password);
    Id id = old ? update_entry(ctx, old->id, &entry) : insert_entry(ctx, project_id, &entry);
    if (id && registries_queue_for_project(ctx, project_id))
        audit_record(ctx, project_id, old ? "registry.change" : "registry.add", entry.address,
                     describe(ctx->arena, &entry));
    return id;
}

const Registry *registry_save(Context *ctx, Id project_id, const Registry *old, const RegistryRequest *wanted) {
    Id id = 0;
    db_begin(ctx);
    if (lock_registries(ctx, project_id) && (!old || (old = registry_find(ctx, project_id, old->id))))
        id = store(ctx, project_id, old, wanted);
    return db_end(ctx) ? registry_find(ctx, project_id, id) : NULL;
}

bool registry_remove(Context *ctx, const Registry *registry) {
    db_begin(ctx);
    lock_registries(ctx, registry->project_id);
    if (db_change(ctx, "delete from registries where id = $1", PARAMS(DB_INT(registry->id))) &&
        registries_queue_for_project(ctx, registry->project_id))
        audit_record(ctx, registry->project_id, "registry.remove", registry->address, NULL);
    return db_end(ctx);
}
