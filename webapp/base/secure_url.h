// Addresses to which a secret may be sent.
#pragma once

#include <stdbool.h>

// True for https, and for http to this host's loopback. Never with credentials or a fragment in it.
bool secure_url_is_valid(const char *url);
