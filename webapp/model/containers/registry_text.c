#include "model/containers/registry_text.h"

#include <glib.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <string.h>

#include "base/unicode.h"
#include "model/access/public_key.h"

// From the grammar of an image's reference.
#define HOST_LABEL "[a-z0-9]([a-z0-9-]*[a-z0-9])?"
#define HOST_PATTERN "\\A" HOST_LABEL "(\\." HOST_LABEL ")*(:[1-9][0-9]{0,4})?\\z"
#define PATH_PATTERN "\\A(/[a-z0-9]++((\\.|__?|-++)[a-z0-9]++)*+)*+\\z"

#define HTTPS_PORT ":443"

static const char *const HUB_NAMES[] = {DOCKER_HUB, "index.docker.io", "registry-1.docker.io", "hub.docker.com",
                                        "registry.hub.docker.com"};

static bool matches(const char *pattern, const char *text) {
    return g_regex_match_simple(pattern, text, 0, 0);
}

static const char *without_scheme(const char *address) {
    static const char *const SCHEMES[] = {"https://", "http://", "docker://"};
    for (size_t i = 0; i < COUNT_OF(SCHEMES); i++)
        if (text_starts_with(address, SCHEMES[i]))
            return address + strlen(SCHEMES[i]);
    return address;
}

static const char *host_fault(const char *host) {
    const char *colon = strchr(host, ':');
    int64_t port;
    if (!matches(HOST_PATTERN, host))
        return "Use a host name or an IPv4 address, with a port and a path if need be: registry.example:5000/team";
    if (colon && !text_to_int(colon + 1, 1, UINT16_MAX, &port))
        return "The port must be from 1 to 65535";
    if (!colon && !strchr(host, '.') && !text_equal(host, "localhost"))
        return "In an image's name, a first part without a dot or a port is an account on Docker Hub. Write "
               "docker.io/ACCOUNT, or give the host its domain or its port";
    return NULL;
}

static const char *path_fault(const char *path) {
    if (strchr(path, ':'))
        return "Leave the tag out. An entry serves every image below its path";
    return matches(PATH_PATTERN, path)
               ? NULL
               : "Each part of the path may have letters and digits, with dots, underscores or hyphens between them";
}

static const char *usual_host(Arena *arena, const char *host) {
    if (text_ends_with(host, HTTPS_PORT) && strchr(host, '.'))
        host = text_slice(arena, host, strlen(host) - strlen(HTTPS_PORT));
    return text_index(host, HUB_NAMES, COUNT_OF(HUB_NAMES)) >= 0 ? DOCKER_HUB : host;
}

static const char *typed_fault(const char *typed, bool plain_http) {
    if (text_is_empty(typed))
        return "Address is required";
    if (strchr(typed, '@'))
        return "Leave credentials and digests out of the address";
    if (text_starts_with(typed, "http://") && !plain_http)
        return "An http:// address needs Plain HTTP turned on";
    return NULL;
}

const char *registry_address_parse(Context *ctx, const char *typed, bool plain_http) {
    Arena *arena = ctx->arena;
    typed = text_lower(arena, text_or(typed, ""));
    char *address = text_copy(arena, without_scheme(typed));
    // Enroot's references have it after the host.
    g_strdelimit(address, "#", '/');
    for (size_t length = strlen(address); length && address[length - 1] == '/'; length--)
        address[length - 1] = '\0';
    const char *host = registry_host(arena, address);
    const char *path = address + strlen(host);
    const char *fault = typed_fault(typed, plain_http);
    if (!fault && strlen(typed) > REGISTRY_ADDRESS_LIMIT)
        fault = text_format(arena, "The address may have at most %d characters", REGISTRY_ADDRESS_LIMIT);
    fault = fault ? fault : text_or(host_fault(host), path_fault(path));
    if (fault) {
        fail_field(ctx, "address", "%s", fault);
        return NULL;
    }
    // As in https://index.docker.io/v1/, these are the root of the registry's API, and no part of an image's name.
    bool is_api_root = text_equal(path, "/v1") || text_equal(path, "/v2");
    return text_format(arena, "%s%s", usual_host(arena, host), is_api_root ? "" : path);
}

const char *registry_host(Arena *arena, const char *address) {
    return text_slice(arena, address, strcspn(address, "/"));
}

TextList registry_spellings(Arena *arena, const char *address) {
    const char *host = registry_host(arena, address);
    const char *path = address + strlen(host);
    TextList spellings = {0};
    text_list_add(arena, &spellings, address);
    if (text_equal(host, DOCKER_HUB)) {
        // skopeo itself rewrites only index.docker.io.
        text_list_format(arena, &spellings, "registry-1.docker.io%s", path);
        text_list_format(arena, &spellings, "registry.hub.docker.com%s", path);
    } else if (!strchr(host, ':') && strchr(host, '.')) {
        text_list_format(arena, &spellings, "%s" HTTPS_PORT "%s", host, path);
    }
    return spellings;
}

// OpenSSL would otherwise ask the terminal about a block that claims to be encrypted.
static int no_passphrase(char *into, int size, int is_writing, void *data) {
    (void)is_writing;
    (void)data;
    memset(into, 0, (size_t)size);
    return -1;
}

// Empty unless every one could be read.
static const char *rewrite_certificates(Arena *arena, const char *text) {
    BIO *in = BIO_new_mem_buf(text, -1);
    BIO *out = BIO_new(BIO_s_mem());
    ERR_clear_error();
    for (X509 *certificate; (certificate = PEM_read_bio_X509(in, NULL, no_passphrase, NULL)); X509_free(certificate))
        PEM_write_bio_X509(out, certificate);
    bool is_whole = ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE;
    ERR_clear_error();
    char *written = NULL;
    long size = BIO_get_mem_data(out, &written);
    const char *certificates = is_whole && size > 0 ? text_slice(arena, written, (size_t)size) : "";
    BIO_free(in);
    BIO_free(out);
    return certificates;
}

const char *registry_certificates_parse(Context *ctx, const char *pasted) {
    Arena *arena = ctx->arena;
    if (public_key_is_private(pasted)) {
        fail_field(ctx, "ca_certificate", "This holds a private key. It was not stored; paste only the certificate");
        return NULL;
    }
    // One that was copied out of a YAML file is indented.
    TextList lines = text_split(arena, unicode_from_file(arena, bytes_of(pasted)), '\n');
    TextList tidied = {0};
    FOR_EACH_TEXT (line, lines) {
        const char *tidy = unicode_tidy(arena, line);
        if (*tidy)
            text_list_format(arena, &tidied, "%s\n", tidy);
    }
    const char *certificates = rewrite_certificates(arena, text_join(arena, tidied, ""));
    if (*certificates)
        return certificates;
    fail_field(ctx, "ca_certificate",
               "This is no whole certificate in PEM format. Paste it from its BEGIN CERTIFICATE line to its END line");
    return NULL;
}
