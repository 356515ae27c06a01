#include "model/machines/machine_address.h"

#include <arpa/inet.h>
#include <string.h>

#include "model/kit/name.h"

#define DIGITS "0123456789"
#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz._-" DIGITS

enum {
    USER_LIMIT = 32
};

bool address_is_word(const char *text) {
    return !text_is_empty(text) && !strchr(".-", *text) && !text[strspn(text, WORD_CHARACTERS)];
}

const char *address_as_ip(Arena *arena, const char *text) {
    struct in6_addr binary;
    char spelling[INET6_ADDRSTRLEN];
    int family = strchr(text, ':') ? AF_INET6 : AF_INET;
    if (inet_pton(family, text, &binary) != 1)
        return NULL;
    return text_copy(arena, inet_ntop(family, &binary, spelling, sizeof spelling));
}

bool address_is_loopback(const char *ip) {
    return text_starts_with(ip, "127.") || text_equal(ip, "::1");
}

bool address_check_user(Context *ctx, const char *field, const char *user) {
    return (address_is_word(user) && strlen(user) <= USER_LIMIT) ||
           fail_field(ctx, field, "A user name has up to %d letters, digits, dots, hyphens and underscores",
                      USER_LIMIT);
}

bool address_parse_port(Context *ctx, const char *field, const char *text, int *port) {
    // A spreadsheet may write a whole number as 22.0.
    const char *whole = text_ends_with(text, ".0") ? text_slice(ctx->arena, text, strlen(text) - 2) : text;
    int64_t number = 0;
    if (!text_to_int(whole, 1, UINT16_MAX, &number))
        return fail_field(ctx, field, "A port is a number from 1 to 65535, not %s", name_quote(ctx->arena, text));
    *port = (int)number;
    return true;
}

static bool parse_host(Context *ctx, const char *field, const char *host, MachineHop *hop) {
    if ((hop->address = address_as_ip(ctx->arena, host)))
        return true;
    // The resolver would read "10.1" or "010.0.0.1" as some other address.
    bool is_numeric = !host[strspn(host, DIGITS ".")];
    if (is_numeric || !address_is_word(host) || strlen(host) > ADDRESS_LIMIT || strstr(host, ".."))
        return fail_field(ctx, field, "An address is a host name or an IP address, not %s",
                          name_quote(ctx->arena, host));
    hop->address = text_lower(ctx->arena, host);
    return true;
}

bool address_parse(Context *ctx, const char *field, const char *text, MachineHop *hop) {
    Arena *arena = ctx->arena;
    text += text_starts_with(text, "ssh://") ? strlen("ssh://") : 0;
    const char *at_sign = strchr(text, '@');
    if (at_sign) {
        hop->user = text_slice(arena, text, (size_t)(at_sign - text));
        text = at_sign + 1;
    }
    const char *colon = strrchr(text, ':');
    bool has_port = colon && (colon == strchr(text, ':') || colon[-1] == ']');
    const char *host = has_port ? text_slice(arena, text, (size_t)(colon - text)) : text;
    if (*host == '[' && text_ends_with(host, "]"))
        host = text_slice(arena, host + 1, strlen(host) - 2);
    return parse_host(ctx, field, host, hop) && (!at_sign || address_check_user(ctx, field, hop->user)) &&
           (!has_port || address_parse_port(ctx, field, colon + 1, &hop->port));
}
