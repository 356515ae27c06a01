// The formats are those of RFC 9580.
#include "model/catalog/signing_key.h"

#include <glib.h>
#include <string.h>

#include "base/secret.h"
#include "base/unicode.h"

enum {
    TAG_SECRET_KEY = 5,
    TAG_PUBLIC_KEY = 6,
    TAG_SECRET_SUBKEY = 7,
    LINE_BYTES = 48,
};

static const char BEGIN[] = "-----BEGIN PGP PUBLIC KEY BLOCK-----";
static const char END[] = "-----END PGP PUBLIC KEY BLOCK-----";
static const char DAMAGED[] = "is cut short or damaged. Copy or download it again";
static const char PRIVATE[] = "is a private key. Give the public one";

static const char *checksum_line(Arena *arena, Bytes packets) {
    uint32_t crc = 0xB704CE;
    for (size_t i = 0; i < packets.size; i++) {
        crc ^= (uint32_t)(unsigned char)packets.data[i] << 16U;
        for (int bit = 0; bit < 8; bit++)
            crc = (crc << 1U) ^ (crc & 0x800000U ? 0x1864CFBU : 0);
    }
    const char sum[] = {(char)(crc >> 16U), (char)(crc >> 8U), (char)crc};
    return text_format(arena, "=%s", base64_encode(arena, (Bytes){sum, sizeof sum}));
}

static const char *armour(Arena *arena, Bytes packets) {
    Buffer text = {.arena = arena};
    buffer_format(&text, "%s\n\n", BEGIN);
    for (size_t at = 0; at < packets.size; at += LINE_BYTES)
        buffer_format(&text, "%s\n",
                      base64_encode(arena, (Bytes){packets.data + at, MIN(packets.size - at, (size_t)LINE_BYTES)}));
    buffer_format(&text, "%s\n%s\n", checksum_line(arena, packets), END);
    return buffer_text(&text);
}

// Headers have a colon. In a .sources file, a dot stands for the empty line after them.
static bool add_block(Arena *arena, const char *body, Buffer *packets) {
    Buffer base64 = {.arena = arena};
    const char *checksum = NULL;
    TextList lines = text_split(arena, body, '\n');
    FOR_EACH_TEXT (line, lines) {
        TextList words = text_words(arena, strchr(line, ':') ? "" : line);
        FOR_EACH_TEXT (word, words) {
            if (*word == '=' && strlen(word) == strlen("=AAAA"))
                checksum = word;
            else if (!text_equal(word, "."))
                buffer_add(&base64, word);
        }
    }
    Bytes block;
    if (!base64_decode(arena, buffer_text(&base64), &block) || !block.size)
        return false;
    buffer_add_bytes(packets, block.data, block.size);
    return !checksum || text_equal(checksum, checksum_line(arena, block));
}

// These three give a fault, or NULL.
static const char *add_blocks(Arena *arena, const char *text, Buffer *packets) {
    if (strstr(text, "PRIVATE KEY"))
        return PRIVATE;
    for (const char *at = strstr(text, BEGIN); at; at = strstr(at, BEGIN)) {
        const char *body = at + strlen(BEGIN);
        at = strstr(body, END);
        if (!at || !add_block(arena, text_slice(arena, body, (size_t)(at - body)), packets))
            return DAMAGED;
    }
    return packets->size ? NULL : text_format(arena, "is not an OpenPGP public key, which starts with %s", BEGIN);
}

static const char *add_file(Arena *arena, Bytes file, Buffer *packets) {
    if (file.size > 8 * (size_t)SIGNING_KEY_LIMIT) // more than any spelling of a key that fits
        buffer_add_bytes(packets, file.data, SIGNING_KEY_LIMIT + 1);
    if (packets->size)
        return NULL;
    const char *text = unicode_from_file(arena, file);
    if (text)
        return add_blocks(arena, unicode_tidy(arena, text), packets);
    if (text_starts_with(text_slice(arena, file.data, file.size), "!<arch>"))
        return "is a Debian package. Unpack it with dpkg-deb -x, and give the .gpg file inside";
    if (memmem(file.data, MIN(file.size, (size_t)12), "KBXf", 4))
        return "is a GnuPG keybox, which apt cannot read. Give what gpg --export --armor prints";
    if (memmem(file.data, file.size, BEGIN, strlen(BEGIN))) // a header or a remark in another encoding
        return add_blocks(arena, unicode_scrub(arena, file), packets);
    buffer_add_bytes(packets, file.data, file.size);
    return NULL;
}

// Takes a big-endian number off the front. SIZE_MAX where the bytes end first.
static size_t take_number(Bytes *rest, size_t width) {
    if (rest->size < width)
        return SIZE_MAX;
    size_t number = 0;
    for (size_t i = 0; i < width; i++)
        number = number << 8U | (unsigned char)rest->data[i];
    *rest = (Bytes){rest->data + width, rest->size - width};
    return number;
}

// SIZE_MAX also for the open-ended lengths, which no key may have.
static size_t take_length(Bytes *rest, size_t head) {
    if (!(head & 0x40U))
        return (head & 3U) == 3 ? SIZE_MAX : take_number(rest, (size_t)1 << (head & 3U));
    size_t first = take_number(rest, 1);
    if (first < 192)
        return first;
    if (first < 224 && rest->size)
        return ((first - 192) << 8U) + take_number(rest, 1) + 192;
    return first == 255 ? take_number(rest, 4) : SIZE_MAX;
}

// NULL for a version of key that is obsolete or unknown.
static const char *fingerprint_of(Arena *arena, Bytes body) {
    int version = body.size ? body.data[0] : 0;
    if (version < 4 || version > 6)
        return NULL;
    Buffer hashed = {.arena = arena};
    buffer_add_char(&hashed, (char)(0x99 + version - 4));
    for (unsigned width = version == 4 ? 2 : 4; width--;)
        buffer_add_char(&hashed, (char)(body.size >> (8 * width)));
    buffer_add_bytes(&hashed, body.data, body.size);
    char *digest = g_compute_checksum_for_data(version == 4 ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256,
                                               (const guchar *)hashed.data, hashed.size);
    arena_defer(arena, g_free, digest);
    for (char *digit = digest; *digit; digit++)
        *digit = g_ascii_toupper(*digit);
    return digest;
}

static const char *add_fingerprints(Arena *arena, Bytes rest, TextList *fingerprints) {
    while (rest.size) {
        size_t head = take_number(&rest, 1);
        size_t tag = head & 0x40U ? head & 0x3FU : head >> 2U & 0xFU;
        if (head & 0x80U && (tag == TAG_SECRET_KEY || tag == TAG_SECRET_SUBKEY))
            return PRIVATE;
        if (!fingerprints->count && !(head & 0x80U && tag == TAG_PUBLIC_KEY))
            return "is not an OpenPGP public key";
        size_t length = take_length(&rest, head);
        if (!(head & 0x80U) || length > rest.size)
            return DAMAGED;
        if (tag == TAG_PUBLIC_KEY) {
            const char *fingerprint = fingerprint_of(arena, (Bytes){rest.data, length});
            if (!fingerprint)
                return "is of an OpenPGP version that apt does not take";
            text_list_add(arena, fingerprints, fingerprint);
        }
        rest = (Bytes){rest.data + length, rest.size - length};
    }
    return NULL;
}

SigningKey signing_key_read(Arena *arena, Bytes file) {
    Buffer packets = {.arena = arena};
    TextList fingerprints = {0};
    const char *fault = file.size ? add_file(arena, file, &packets) : "is empty";
    if (!fault && packets.size > SIGNING_KEY_LIMIT)
        fault = text_format(arena, "may have at most %d KiB", SIGNING_KEY_LIMIT / 1024);
    if (!fault)
        fault = add_fingerprints(arena, buffer_bytes(&packets), &fingerprints);
    if (fault)
        return (SigningKey){.fault = fault};
    return (SigningKey){.armoured = armour(arena, buffer_bytes(&packets)), .fingerprints = fingerprints};
}
