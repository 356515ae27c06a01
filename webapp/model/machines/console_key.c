#include "model/machines/console_key.h"

#include "base/secret.h"
#include "db/db.h"

const char *console_key_public(Context *ctx) {
    Row row;
    return db_find(ctx, "select public_key from console_key", NO_PARAMS, &row) ? row_text(row, "public_key") : NULL;
}

bool console_key_private(Context *ctx, Bytes *key) {
    Row row;
    if (!db_find(ctx, "select sealed_private_key from console_key", NO_PARAMS, &row))
        return fail(ctx, ERROR_NOT_FOUND, "The console has no key yet");
    return secret_open(ctx, row_text(row, "sealed_private_key"), key);
}

bool console_key_store(Context *ctx, const char *public_key, Bytes private_key) {
    const char *sealed = secret_seal(ctx, private_key);
    return sealed &&
           db_run(ctx,
                  "insert into console_key (public_key, sealed_private_key) values ($1, $2) on conflict do nothing",
                  PARAMS(public_key, sealed));
}
