#include "model/access/public_key.h"

#include <string.h>

#include "base/secret.h"
#include "base/unicode.h"

enum {
    RSA_LEAST_BYTES = 2048 / 8,
    COMMENT_LIMIT = 500,
    PART_LIMIT = 4
};

// A key's blob is its type and then `parts` strings, each after its length.
typedef struct {
    const char *name;
    size_t parts;
    size_t key_part;
    size_t key_size; // 0 for RSA, whose size varies
} KeyType;

static const KeyType TYPES[] = {
    {"ssh-ed25519", 1, 1, 32},
    {"ssh-rsa", 2, 2, 0},
    {"ecdsa-sha2-nistp256", 2, 2, 65},
    {"ecdsa-sha2-nistp384", 2, 2, 97},
    {"ecdsa-sha2-nistp521", 2, 2, 133},
    {"sk-ssh-ed25519@openssh.com", 2, 1, 32},
    {"sk-ecdsa-sha2-nistp256@openssh.com", 3, 2, 65},
};

static const char DAMAGED[] = "This key is cut off or damaged. Copy the whole of the .pub file again";

bool public_key_is_private(const char *text) {
    // The last is how every OpenSSH private key begins, for a paste that missed the first line.
    static const char *const MARKS[] = {"PRIVATE KEY--", "PRIVATE KEY --", "PuTTY-User-Key-File",
                                        "b3BlbnNzaC1rZXktdjE"};
    for (size_t i = 0; text && i < COUNT_OF(MARKS); i++)
        if (strstr(text, MARKS[i]))
            return true;
    return false;
}

static const KeyType *type_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (text_equal(name, TYPES[i].name))
            return &TYPES[i];
    return NULL;
}

// 0 where the blob is not a whole number of parts.
static size_t split_blob(Bytes blob, Bytes parts[PART_LIMIT]) {
    size_t count = 0;
    while (blob.size >= 4 && count < PART_LIMIT) {
        const unsigned char *head = (const unsigned char *)blob.data;
        size_t size = (size_t)head[0] << 24 | (size_t)head[1] << 16 | (size_t)head[2] << 8 | head[3];
        if (size > blob.size - 4)
            return 0;
        parts[count++] = (Bytes){blob.data + 4, size};
        blob = (Bytes){blob.data + 4 + size, blob.size - 4 - size};
    }
    return blob.size ? 0 : count;
}

typedef struct {
    const KeyType *type; // NULL unless the text was a whole key
    Bytes blob;
    size_t key_size;
} Decoded;

static Decoded decode(Arena *arena, const char *base64) {
    Decoded key = {0};
    Bytes parts[PART_LIMIT];
    size_t count = base64_decode(arena, base64, &key.blob) ? split_blob(key.blob, parts) : 0;
    const KeyType *type = count ? type_named(text_slice(arena, parts[0].data, parts[0].size)) : NULL;
    if (!type || count != type->parts + 1 || parts[0].size != strlen(type->name))
        return key;
    key.key_size = parts[type->key_part].size;
    key.type = !type->key_size || key.key_size == type->key_size ? type : NULL;
    return key;
}

// RFC 4716: headers, which a backslash continues, and then the key over several lines.
static Decoded read_exported(Arena *arena, const char *text, const char **comment) {
    Buffer base64 = {.arena = arena};
    Buffer header = {.arena = arena};
    TextList lines = text_split(arena, text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = text_trim(arena, lines.items[i]);
        if (!header.size && !strchr(line, ':')) {
            buffer_add(&base64, text_starts_with(line, "----") ? "" : line);
            continue;
        }
        bool continued = text_ends_with(line, "\\");
        buffer_add_bytes(&header, line, strlen(line) - continued);
        if (!continued && text_starts_with(header.data, "Comment:")) {
            const char *value = text_trim(arena, header.data + strlen("Comment:"));
            bool quoted = strlen(value) > 1 && *value == '"' && text_ends_with(value, "\"");
            *comment = quoted ? text_slice(arena, value + 1, strlen(value) - 2) : value;
        }
        header = continued ? header : (Buffer){.arena = arena};
    }
    return decode(arena, buffer_text(&base64));
}

// Mail programs and terminals wrap long lines, so the key is as many words as it takes to be whole.
static Decoded read_line(Arena *arena, TextList words, const char **comment) {
    enum {
        WRAPPED_PIECE_LIMIT = 100
    };
    Buffer base64 = {.arena = arena};
    for (size_t i = 1; i < words.count && i <= WRAPPED_PIECE_LIMIT; i++) {
        buffer_add(&base64, words.items[i]);
        Decoded key = decode(arena, buffer_text(&base64));
        if (key.type && key.type == type_named(words.items[0])) {
            *comment = text_join(arena, (TextList){.items = words.items + i + 1, .count = words.count - i - 1}, " ");
            return key;
        }
    }
    return (Decoded){0};
}

// Why the words are not one key in OpenSSH's form; NULL where they may be.
static const char *objection(TextList words) {
    size_t keys = 0;
    for (size_t i = 0; i + 1 < words.count; i++)
        keys += type_named(words.items[i]) && text_starts_with(words.items[i + 1], "AAAA");
    if (keys > 1)
        return "This holds several keys. Add them one at a time";
    if (type_named(words.items[0]))
        return NULL;
    if (keys)
        return "Remove what stands before the key's type: options and host names are not supported";
    if (text_equal(words.items[0], "ssh-dss"))
        return "OpenSSH no longer accepts DSA keys. Make a new key with: ssh-keygen -t ed25519";
    if (text_ends_with(words.items[0], "-cert-v01@openssh.com"))
        return "This is a certificate. Paste the public key that it was made for";
    if (text_equal(words.items[0], "-----BEGIN"))
        return "This is in PEM form. Convert a public key with: ssh-keygen -i -m PKCS8 -f FILE";
    return "This is not an SSH public key. Paste the content of a .pub file, which starts like ssh-ed25519 AAAA";
}

static const char *fingerprint_of(Arena *arena, Bytes blob) {
    const char *digest = base64_encode(arena, secret_sha256(arena, blob));
    return text_format(arena, "SHA256:%.*s", (int)strcspn(digest, "="), digest);
}

bool public_key_parse(Context *ctx, const char *field, const char *text, PublicKey *key) {
    Arena *arena = ctx->arena;
    if (public_key_is_private(text))
        return fail_field(ctx, field,
                          "This is a private key. It was not stored; keep it to yourself, and paste the public key "
                          "(the file that ends in .pub)");
    if (bytes_of(text).size > PUBLIC_KEY_LIMIT)
        return fail_field(ctx, field, "A public key may be at most %d KiB", PUBLIC_KEY_LIMIT / 1024);
    text = unicode_tidy(arena, unicode_from_file(arena, bytes_of(text)));
    if (!*text)
        return fail_field(ctx, field, "Public key is required");

    const char *comment = "";
    bool exported = text_starts_with(text, "---- BEGIN SSH2 PUBLIC KEY");
    TextList words = text_words(arena, text);
    if (!exported && objection(words))
        return fail_field(ctx, field, "%s", objection(words));
    Decoded decoded = exported ? read_exported(arena, text, &comment) : read_line(arena, words, &comment);
    if (!decoded.type)
        return fail_field(ctx, field, DAMAGED);
    if (!decoded.type->key_size && decoded.key_size < RSA_LEAST_BYTES)
        return fail_field(ctx, field,
                          "An RSA key needs at least 2048 bits. Make a new key with: ssh-keygen -t ed25519");
    if (unicode_has_control(comment) || unicode_length(comment) > COMMENT_LIMIT)
        return fail_field(ctx, field, "The key's comment may have at most %d characters, and no control characters",
                          COMMENT_LIMIT);

    const char *line = text_format(arena, "%s %s %s", decoded.type->name, base64_encode(arena, decoded.blob), comment);
    if (public_key_is_private(line) || objection(text_words(arena, line)))
        return fail_field(ctx, field, "The key's comment looks like part of another key. Remove it");
    *key = (PublicKey){decoded.type->name, text_trim(arena, line), comment, fingerprint_of(arena, decoded.blob)};
    return true;
}
