#include "model/kit/sealed.h"

#include "base/secret.h"

const char *sealed_from_text(Context *ctx, const char *text) {
    return text_is_empty(text) ? NULL : secret_seal(ctx, bytes_of(text));
}

const char *sealed_to_text(Context *ctx, const char *sealed) {
    Bytes text;
    return sealed && secret_open(ctx, sealed, &text) ? text.data : NULL;
}
