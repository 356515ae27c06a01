#include "base/cidr.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <limits.h>
#include <string.h>

enum {
    IPV4_BITS = 32,
    IPV6_BITS = 128,
    HIGH_BIT = 0x80
};

const char *cidr_normalize(Arena *arena, const char *text) {
    TextList parts = text_split(arena, text, '/');
    if (!parts.count || parts.count > 2)
        return NULL;
    int family = strchr(text, ':') ? AF_INET6 : AF_INET;
    int64_t bits = family == AF_INET6 ? IPV6_BITS : IPV4_BITS;
    int64_t length = bits;
    const char *length_text = parts.count == 2 ? text_trim(arena, parts.items[1]) : NULL;
    unsigned char address[sizeof(struct in6_addr)];
    if (inet_pton(family, text_trim(arena, parts.items[0]), address) != 1 ||
        (length_text && !(isdigit((unsigned char)*length_text) && text_to_int(length_text, 0, bits, &length))))
        return NULL;
    for (int64_t bit = length; bit < bits; bit++)
        address[bit / CHAR_BIT] &= (unsigned char)~(HIGH_BIT >> bit % CHAR_BIT);
    char written[INET6_ADDRSTRLEN];
    return text_format(arena, "%s/%d", inet_ntop(family, address, written, sizeof written), (int)length);
}

const char *cidr_read_list(Arena *arena, const char *text, TextList *ranges) {
    TextList words = text_words(arena, text_join(arena, text_split(arena, text, ','), " "));
    *ranges = (TextList){0};
    FOR_EACH_TEXT (word, words) {
        const char *range = cidr_normalize(arena, word);
        if (!range)
            return word;
        text_list_add(arena, ranges, range);
    }
    return NULL;
}
