#include "base/mail_address.h"

#include <string.h>

#define HOST_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-"

enum {
    ADDRESS_LIMIT = 254
};

bool mail_address_is_valid(const char *address) {
    size_t name = strspn(address, HOST_CHARACTERS "_+='");
    if (!name || address[name] != '@' || strlen(address) > ADDRESS_LIMIT || strstr(address, ".."))
        return false;
    const char *host = address + name + 1;
    size_t length = strspn(host, HOST_CHARACTERS);
    return length && !host[length] && *host != '.' && host[length - 1] != '.';
}
