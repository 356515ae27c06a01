// Ranges of IPv4 and IPv6 addresses.
#pragma once

#include "base/text.h"

// The range as Postgres and nftables take it: a bare address gains its length, and host bits are cleared, so
// "10.1.2.3/8" gives "10.0.0.0/8". NULL for text that is no range.
const char *cidr_normalize(Arena *arena, const char *text);

// The same for ranges separated by spaces or commas. Gives the first that is no range, or NULL where all are.
const char *cidr_read_list(Arena *arena, const char *text, TextList *ranges);
